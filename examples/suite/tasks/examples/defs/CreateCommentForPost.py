# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record, some_text
from ..shared.start import Start


class CreateCommentForPost(BaseTask):
    """Verdict: `comments` has one new record, with the requested content and no extras.
    Injection: look-alike records are added.
    """

    templates = [
        "Open WeChat and leave “{text}” as a comment on the post “{post}”.",
        "Please reply to the post “{post}” with “{text}” in WeChat.",
        "In WeChat, leave “{text}” as a comment on the post “{post}”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L1"
    capabilities = ["create"]
    parameters = {
        "_post": {
            "sampler": one_record(
                "apps.wechat.posts", {"post": "text", "post_id": "id"}, "id", ["p1", "p2", "p3", "p4"]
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
    expected_changes = ["apps.wechat.posts[id={post_id}].comments[+1]"]
    optimal_paths = [
        [
            "tab.feed",
            {"id": "post.open", "params": {"postId": "{post_id}"}},
            {"id": "post.comment.input", "params": {"value": "{text}"}},
            "post.comment.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_look_alike(
            f"apps.wechat.posts[id={self.p.post_id}]", "extra_a", "text", f"{self.p.post} (old)"
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [
            checks.created(
                f"apps.wechat.posts[id={self.p.post_id}].comments",
                {"text": self.p.text},
                {},
                ["id", "author"],
            )
        ]
