# ruff: noqa: N999, RUF012
from taskkit.sdk import BaseTask

from ..shared.checks import Checks
from ..shared.draws import one_record
from ..shared.start import Start


class SearchAndUnmarkContactStarred(BaseTask):
    """Verdict: the named item has lost the mark `starred`.
    Injection: look-alike records are added.
    """

    templates = [
        "In WeChat, search for the contact “{contact}”, then take the star off that contact.",
        "Open WeChat and use the search to find the contact “{contact}”, then unstar that contact.",
        "On WeChat, please search for the contact “{contact}”, then take the star off that contact.",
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
                ["c1", "c2", "c3", "c4"],
            ),
            "fields": {"contact": "contact", "contact_id": "contact_id"},
        },
        "contact": {"type": "string", "default": "Amara Okafor"},
        "contact_id": {"type": "string", "default": "c1"},
    }
    expected_changes = ["apps.wechat.contacts[id={contact_id}].starred"]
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
        start = Start(await env.get_state())
        start.set(f"apps.wechat.contacts[id={self.p.contact_id}].starred", True)
        start.add_look_alike(
            f"apps.wechat.contacts[id={self.p.contact_id}]", "extra_a", "name", f"{self.p.contact} (old)"
        )
        await env.set_state(start.patch)

    def check_goals(self, input):
        checks = Checks(input)
        return [checks.value(f"apps.wechat.contacts[id={self.p.contact_id}].starred", False)]
