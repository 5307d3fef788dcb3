# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.draws import one_record
from ..shared.start import Start


class OpenPostPage(CriteriaTask):
    """Verdict: the agent ends on the page.
    Injection: look-alike records are added.
    """

    templates = [
        "Open WeChat and go to the page of the post “{post}”.",
        "In WeChat, open the page of the post “{post}”.",
        "Take me to the page of the post “{post}” in WeChat.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["nav"]
    parameters = {
        "_post": {
            "sampler": one_record(
                "apps.wechat.posts", {"post": "text", "post_id": "id"}, "id", ["p1", "p2", "p3", "p4"]
            ),
            "fields": {"post": "post", "post_id": "post_id"},
        },
        "post": {"type": "string", "default": "First ride of the spring"},
        "post_id": {"type": "string", "default": "p1"},
    }
    criteria = {"route": "/post/{post_id}"}
    optimal_paths = [["tab.feed", {"id": "post.open", "params": {"postId": "{post_id}"}}]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_look_alike(
            f"apps.wechat.posts[id={self.p.post_id}]", "extra_a", "text", f"{self.p.post} (old)"
        )
        await env.set_state(start.patch)
