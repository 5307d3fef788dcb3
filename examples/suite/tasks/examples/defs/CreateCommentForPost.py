# Built from programs/CreateCommentForPost.task. Digests: 0e69d6c5 7e7fdf78
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record, some_text
from ..shared.start import Start
from ..shared.steps import allow_list


class CreateCommentForPost(BaseTask):
    """Verdict: `comments` has a new record with the requested content.
    Injection: the goals start unmet.
    """

    templates = [
        "In WeChat, reply to the post “{post}” with “{text}”.",
        "Open WeChat and leave “{text}” as a comment on the post “{post}”.",
        "Please reply to the post “{post}” with “{text}” in WeChat.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L2"
    capabilities = ["create"]
    parameters = {
        "_post": {
            "sampler": one_record(
                "apps.wechat.posts",
                {"post": "text", "post_id": "id"},
                "id",
                ["p1", "p2", "p3", "p4", "p5", "p8"],
            ),
            "fields": {"post": "post", "post_id": "post_id"},
        },
        "post": {"type": "string", "default": "First ride of the spring"},
        "post_id": {"type": "string", "default": "p1"},
        "text": {
            "type": "string",
            "sampler": some_text(
                [
                    "Going hiking",
                    "Seeing a film",
                    "Cooking dinner",
                    "Visiting the library",
                    "Meeting the team",
                ],
                [" tomorrow", " on Friday", " this weekend", " next Tuesday"],
            ),
            "default": "Cooking dinner tomorrow",
        },
    }
    optimal_paths = [
        [
            "tab.feed",
            {"id": "post.open", "params": {"postId": "{post_id}"}},
            {"id": "post.comment.input", "params": {"value": "{text}"}},
            "post.comment.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.add_look_alike(
            f"apps.wechat.posts[text={self.p.post}]",
            "extra_u",
            "text",
            [
                f"{self.p.post} (old)",
                f"{self.p.post} 2",
                f"{self.p.post} (spare)",
                f"Old {self.p.post}",
                f"{self.p.post} II",
            ],
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input, self.description)
        goals = [checks.added(f"apps.wechat.posts[id={self.p.post_id}].comments", {"text": self.p.text})]
        return checks.only(goals, "apps.wechat.posts[id=*].comments")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = ["apps.wechat.chats[id=*].unread", f"apps.wechat.posts[id={self.p.post_id}].comments[+1]"]
        return allow_list(state, changes)
