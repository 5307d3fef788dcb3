# Built from programs/CountRequestMatches.task. Digests: efa80edd b550f408
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.mentions import mentions, written
from ..shared.start import fair_start
from ..shared.steps import allow_list
from ..shared.values import records


class CountRequestMatches(BaseTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
    """

    templates = [
        "How many requests on WeChat's “Friend requests” page have “{word}” in their name?",
        "Count the requests on WeChat's “Friend requests” page that have “{word}” in their name.",
        "Tell me the number of requests on WeChat's “Friend requests” page with “{word}” in their name.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "query"
    composition = "deep_dive"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {"word": {"type": "enum", "values": ["Choir", "Rowing", "Office"], "default": "Choir"}}
    answer_fields = [{"type": "number", "label": "Number"}]
    optimal_paths = [["tab.contacts", "requests.open", "system.skim"]]

    def find_matching_requests(self, state):
        return [
            each
            for each in records(state, "apps.wechat.requests")
            if self.p.word.casefold() in each["name"].casefold()
        ]

    def arrange(self, start):
        start.scatter(
            "apps.wechat.requests",
            "name",
            [
                f"Sam Rivers ({self.p.word})",
                f"Kit Marlow ({self.p.word})",
                f"Jo Linden ({self.p.word})",
                f"Ari Okafor ({self.p.word})",
                f"Noor Marlow ({self.p.word})",
                f"Lee Linden ({self.p.word})",
                f"Kit Okafor ({self.p.word})",
                f"Jo Rivers ({self.p.word})",
                f"Ari Linden ({self.p.word})",
                f"Noor Okafor ({self.p.word})",
                f"Lee Rivers ({self.p.word})",
                f"Sam Marlow ({self.p.word})",
            ],
            range(2, 13),
            like=["r1", "r2", "r3", "r4"],
        )
        start.scatter(
            "apps.wechat.requests",
            "name",
            ["Sam Marlow (Campus)", "Lee Rivers (Campus)", "Noor Okafor (Campus)"],
            range(1, 4),
            like=["r1", "r2", "r3", "r4"],
        )
        state = start.state
        matching_requests = self.find_matching_requests(state)
        start.prefer(len(matching_requests) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.wechat.requests")) > len(matching_requests),
            "a record that one condition leaves out",
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        matching_requests = self.find_matching_requests(state)
        checks = Checks(input, self.description)
        return [checks.answer(0, mentions(len(matching_requests)))]

    def get_expected_response(self, input):
        state = input.init_obs.state
        matching_requests = self.find_matching_requests(state)
        return [written(len(matching_requests))]

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = ["apps.wechat.chats[id=*].unread"]
        return allow_list(state, changes)
