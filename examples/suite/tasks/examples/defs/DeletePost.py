# Built from programs/DeletePost.task. Digests: 73930dc4 40d9034e
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record
from ..shared.start import Start
from ..shared.steps import allow_list


class DeletePost(BaseTask):
    """Verdict: `posts` has lost the item.
    Injection: the goals start unmet.
    """

    templates = [
        "In WeChat, get rid of the post “{post}”.",
        "Open WeChat and remove the post “{post}”.",
        "Please delete the post “{post}” in WeChat.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["delete"]
    parameters = {
        "_post": {
            "sampler": one_record("apps.wechat.posts", {"post": "text", "post_id": "id"}, "id", ["p1"]),
            "fields": {"post": "post", "post_id": "post_id"},
        },
        "post": {"type": "string", "default": "First ride of the spring"},
        "post_id": {"type": "string", "default": "p1"},
    }
    optimal_paths = [
        [
            "tab.feed",
            {"id": "post.open", "params": {"postId": "{post_id}"}},
            "post.delete.open",
            "post.delete.submit",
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
        goals = [checks.member("apps.wechat.posts", self.p.post_id, present=False)]
        return checks.only(goals, "apps.wechat.posts")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = ["apps.wechat.chats[id=*].unread", f"apps.wechat.posts[id={self.p.post_id}]"]
        return allow_list(state, changes)
