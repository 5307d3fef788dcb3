# Built from programs/OpenPostPage.task. Digests: ab40a008 d7422084
# ruff: noqa: N999, RUF012
from taskkit.sdk import CriteriaTask

from ..shared.draws import one_record
from ..shared.start import Start
from ..shared.steps import allow_list


class OpenPostPage(CriteriaTask):
    """Verdict: the agent ends on the page."""

    templates = [
        "In WeChat, open the page of the post “{post}”.",
        "Take me to the page of the post “{post}” in WeChat.",
        "Open WeChat and go to the page of the post “{post}”.",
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
                "apps.wechat.posts",
                {"post": "text", "post_id": "id"},
                "id",
                ["p1", "p2", "p3", "p4", "p5", "p6"],
            ),
            "fields": {"post": "post", "post_id": "post_id"},
        },
        "post": {"type": "string", "default": "First ride of the spring"},
        "post_id": {"type": "string", "default": "p1"},
    }
    criteria = {"route": "/post/{post_id}"}
    optimal_paths = [["tab.feed", {"id": "post.open", "params": {"postId": "{post_id}"}}]]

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

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = ["apps.wechat.chats[id=*].unread"]
        return allow_list(state, changes)
