# Built from programs/MarkPostLikedForAllMatches.task. Digests: d27a15cb f525822c
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks, is_same
from ..shared.places import read
from ..shared.start import fair_start
from ..shared.steps import allow_list, step
from ..shared.values import records


class MarkPostLikedForAllMatches(BaseTask):
    """Verdict: `liked` is as requested, each where the program calls for it and nowhere else.
    Injection: the goals start unmet, and what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Open WeChat and like every post with “{word}” in its text. Don't touch the others.",
        "In WeChat, please give every post with “{word}” in its text a like. Nothing else should change.",
        "In WeChat, like every post with “{word}” in its text, and leave the rest alone.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["social", "reasoning"]
    parameters = {
        "word": {
            "type": "enum",
            "values": ["garden", "rowing", "piano", "studio"],
            "default": "garden",
        }
    }

    def find_matching_posts(self, state):
        return [
            each
            for each in records(state, "apps.wechat.posts")
            if self.p.word.casefold() in each["text"].casefold()
        ]

    def arrange(self, start):
        start.scatter(
            "apps.wechat.posts",
            "text",
            [
                f"Who is up for {self.p.word} later?",
                f"Back at {self.p.word} after a month",
                f"Best {self.p.word} day so far",
                f"Any {self.p.word} tips?",
                f"Missed {self.p.word} again",
                f"Photos from {self.p.word} are up",
                f"Running late for {self.p.word}",
                f"The {self.p.word} group meets at six",
                f"Sore after {self.p.word}",
                f"Found my old {self.p.word} notes",
                f"Thanks for the {self.p.word} lift",
                f"No {self.p.word} this week",
            ],
            range(2, 4),
            like=["p1", "p8", "p4", "p2", "p3", "p5"],
            apart=["otherLikes"],
        )
        start.scatter(
            "apps.wechat.posts",
            "text",
            [
                "No tennis this week",
                "Thanks for the tennis lift",
                "Found my old tennis notes",
            ],
            range(1, 4),
            like=["p1", "p8", "p4", "p2", "p3", "p5"],
            apart=["otherLikes"],
        )
        start.vary("apps.wechat.posts[*].liked")
        state = start.state
        matching_posts = self.find_matching_posts(state)
        start.prefer(len(matching_posts) > 1, "several matches")
        start.prefer(
            len(records(state, "apps.wechat.posts")) > len(matching_posts),
            "a record that one condition leaves out",
        )
        start.require(
            len(
                [
                    post
                    for post in matching_posts
                    if not is_same(
                        True, read(state, f"apps.wechat.posts[id={post['id']}].liked")
                    )
                ]
            )
            > 0,
            "a record to act on",
        )

    async def _post_sample(self, env):
        start = fair_start(self, await env.get_state())
        await env.set_state(start.patch)

    def check_goals(self, input):
        state = input.init_obs.state
        matching_posts = self.find_matching_posts(state)
        checks = Checks(input, self.description)
        goals = []
        for post in matching_posts:
            goals.append(
                checks.value(f"apps.wechat.posts[id={post['id']}].liked", True)
            )
        return checks.only(goals, "apps.wechat.posts[id=*].liked")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        matching_posts = self.find_matching_posts(state)
        changes = ["apps.wechat.chats[id=*].unread"]
        for post in matching_posts:
            changes += [f"apps.wechat.posts[id={post['id']}].liked"]
        return allow_list(state, changes)

    def solution(self, look):
        state = look()
        matching_posts = self.find_matching_posts(state)
        yield "tab.feed"
        yield "system.skim"
        for post in matching_posts:
            if not is_same(
                True, read(state, f"apps.wechat.posts[id={post['id']}].liked")
            ):
                yield {"id": "system.back", "params": {"page": "/feed"}}
                yield step("feed.item.like", postId=post["id"])
