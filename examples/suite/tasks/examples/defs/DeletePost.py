# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.start import Start


class DeletePost(BaseTask):
    """Verdict: the named record is deleted, and no other.
    Injection: look-alike records are added.
    """

    templates = [
        "Open WeChat and get rid of the post “First ride of the spring”.",
        "Please remove the post “First ride of the spring” in WeChat.",
        "In WeChat, delete the post “First ride of the spring”.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["delete"]
    expected_changes = ["apps.wechat.posts[id=p1]"]
    optimal_paths = [
        [
            "tab.feed",
            {"id": "post.open", "params": {"postId": "p1"}},
            "post.delete.open",
            "post.delete.submit",
        ]
    ]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_look_alike("apps.wechat.posts[id=p1]", "extra_a", "text", "First ride of the spring (old)")
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [checks.holds("apps.wechat.posts", "p1", False, "id")]
