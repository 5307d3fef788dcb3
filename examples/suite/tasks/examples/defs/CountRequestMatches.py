# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.facts import Facts
from ..shared.start import Start


class CountRequestMatches(AnswerTask):
    """Verdict: the submitted answer is the number of records that have the word.
    Injection: the answer is seeded, and look-alike records are added.
    """

    templates = [
        "Count the requests on WeChat's “Friend requests” page that have “{word}” in their name.",
        "Tell me the number of requests on WeChat's “Friend requests” page with “{word}” in their name.",
        "How many requests on WeChat's “Friend requests” page have “{word}” in their name?",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "query"
    composition = "deep_dive"
    difficulty = "L1"
    capabilities = ["extract", "reasoning"]
    parameters = {
        "word": {"type": "enum", "values": ["Choir", "Rowing", "Office"], "default": "Choir"},
        "amount": {"type": "enum", "values": [6, 5, 4, 3, 2], "default": 6},
    }
    answer_fields = [{"type": "number", "label": "Number"}]
    optimal_paths = [["tab.contacts", "requests.open"]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_copies(
            "apps.wechat.requests[id=r1]",
            "name",
            {
                "extra_b": f"Sam Rivers ({self.p.word})",
                "extra_c": f"Kit Marlow ({self.p.word})",
                "extra_d": f"Jo Linden ({self.p.word})",
                "extra_e": f"Ari Okafor ({self.p.word})",
                "extra_f": f"Noor Marlow ({self.p.word})",
                "extra_g": f"Lee Linden ({self.p.word})",
            },
            self.p.amount,
        )
        start.add_copies(
            "apps.wechat.requests[id=r1]",
            "name",
            {"extra_h": "Sam Rivers (Campus)", "extra_i": "Kit Marlow (Campus)"},
        )
        await env.set_state(start.patch)

    def get_answer(self, input):
        return Facts(input).count("apps.wechat.requests", "name", self.p.word)
