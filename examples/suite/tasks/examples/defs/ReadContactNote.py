# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.draws import one_record, some_text
from ..shared.start import Start


class ReadContactNote(AnswerTask):
    """Verdict: the submitted answer is what the page shows.
    Injection: the answer is seeded, and look-alike records are added.
    """

    templates = [
        "In WeChat, what is the note of the contact “{contact}”?",
        "Look up the note of the contact “{contact}” in WeChat for me.",
        "Open WeChat and tell me the note of the contact “{contact}”.",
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
                ["c1", "c2", "c3", "c4"],
            ),
            "fields": {"contact": "contact", "contact_id": "contact_id"},
        },
        "contact": {"type": "string", "default": "Amara Okafor"},
        "contact_id": {"type": "string", "default": "c1"},
        "note": {
            "type": "string",
            "sampler": some_text(
                ["Remember to", "Ask them to", "Need to", "Try to"],
                [" call on Friday", " bring the keys", " ring the bell", " book a table", " pay the bill"],
            ),
            "default": "Try to ring the bell",
        },
    }
    answer = ".contacts[id={contact_id}].note"
    answer_fields = [{"type": "text", "label": "Note", "hint": "Exactly as the app shows it"}]
    optimal_paths = [["tab.contacts", {"id": "contact.open", "params": {"contactId": "{contact_id}"}}]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.add_look_alike(
            f"apps.wechat.contacts[id={self.p.contact_id}]", "extra_a", "name", f"{self.p.contact} (old)"
        )
        start.set(f"apps.wechat.contacts[id={self.p.contact_id}].note", self.p.note)
        await env.set_state(start.patch)
