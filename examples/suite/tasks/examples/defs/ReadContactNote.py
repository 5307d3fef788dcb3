# Built from programs/ReadContactNote.task. Digests: a05bab98 e3ac760b
# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.draws import one_record, some_text
from ..shared.start import Start
from ..shared.steps import allow_list


class ReadContactNote(AnswerTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
    """

    templates = [
        "Look up the note of the contact “{contact}” in WeChat for me.",
        "Open WeChat and tell me the note of the contact “{contact}”.",
        "In WeChat, what is the note of the contact “{contact}”?",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "query"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["extract"]
    parameters = {
        "_contact": {
            "sampler": one_record(
                "apps.wechat.contacts",
                {"contact": "name", "contact_id": "id"},
                "id",
                ["c1", "c2", "c3", "c4", "c5", "c6"],
            ),
            "fields": {"contact": "contact", "contact_id": "contact_id"},
        },
        "contact": {"type": "string", "default": "Amara Okafor"},
        "contact_id": {"type": "string", "default": "c1"},
    }
    answer = ".contacts[id={contact_id}].note"
    answer_fields = [{"type": "text", "label": "Note", "hint": "As the app shows it"}]
    optimal_paths = [
        ["tab.contacts", {"id": "contact.open", "params": {"contactId": "{contact_id}"}}, "system.skim"]
    ]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.draw(
            "apps.wechat.contacts[*].note",
            some_text(
                ["Remember to", "Ask them to", "Need to", "Try to"],
                [" call on Friday", " bring the keys", " ring the bell", " book a table", " pay the bill"],
            ),
        )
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

    def get_expected_changes(self, input):
        state = input.init_obs.state
        changes = ["apps.wechat.chats[id=*].unread"]
        return allow_list(state, changes)
