# Built from programs/SearchAndUnmarkContactStarred.task. Digests: 1ed1d4e7 6c72f535
# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record
from ..shared.start import Start
from ..shared.steps import allow_list


class SearchAndUnmarkContactStarred(BaseTask):
    """Verdict: `starred` is as requested.
    Injection: the goals start unmet.
    """

    templates = [
        "In WeChat, use the search to find the contact “{contact}”, then unstar that contact.",
        "Open WeChat and search for the contact “{contact}”, then take the star off that contact.",
        "On WeChat, please use the search to find the contact “{contact}”, then unstar that contact.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "operate"
    composition = "sequential"
    difficulty = "L1"
    capabilities = ["search", "edit"]
    parameters = {
        "_contact": {
            "sampler": one_record(
                "apps.wechat.contacts",
                {"contact": "name", "contact_id": "id"},
                "id",
                ["c1", "c2", "c3", "c4", "c8", "c16"],
            ),
            "fields": {"contact": "contact", "contact_id": "contact_id"},
        },
        "contact": {"type": "string", "default": "Amara Okafor"},
        "contact_id": {"type": "string", "default": "c1"},
    }
    optimal_paths = [
        [
            "search.open",
            {"id": "system.type", "params": {"value": "{contact}"}},
            {"id": "contact.open", "params": {"contactId": "{contact_id}"}},
            "contact.star.toggle",
        ],
        [
            "tab.contacts",
            {"id": "contact.open", "params": {"contactId": "{contact_id}"}},
            "contact.star.toggle",
        ],
    ]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.set(f"apps.wechat.contacts[id={self.p.contact_id}].starred", True)
        start.add_look_alike(
            f"apps.wechat.contacts[name={self.p.contact}]",
            "extra_u",
            "name",
            [
                f"{self.p.contact} (old)",
                f"{self.p.contact} 2",
                f"{self.p.contact} (spare)",
                f"Old {self.p.contact}",
                f"{self.p.contact} II",
            ],
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input, self.description)
        goals = [checks.value(f"apps.wechat.contacts[id={self.p.contact_id}].starred", False)]
        return checks.only(goals, "apps.wechat.contacts[id=*].starred")

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = ["apps.wechat.chats[id=*].unread", f"apps.wechat.contacts[id={self.p.contact_id}].starred"]
        return allow_list(state, changes)
