# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.draws import some_digits, some_text
from ..shared.start import Start


class ReadAboutVersionAndStorageUsedAndSupportEmail(AnswerTask):
    """Verdict: the submitted answer is what the page shows.
    Injection: the answer is seeded.
    """

    templates = [
        "Open WeChat and tell me the version, storage used and support email under “About”.",
        "In WeChat, what are the version, storage used and support email under “About”?",
        "Look up the version, storage used and support email under “About” in WeChat for me.",
    ]
    apps = ["wechat"]
    scope = "S1"
    objective = "query"
    composition = "atomic"
    difficulty = "L1"
    capabilities = ["extract"]
    parameters = {
        "version": {"type": "string", "sampler": some_digits("#.#.#"), "default": "6.2.1"},
        "storage_used": {"type": "string", "sampler": some_digits("### MB"), "default": "213 MB"},
        "support_email": {
            "type": "string",
            "sampler": some_text(
                ["sam", "kit", "jo", "ari", "noor", "lee"],
                ["17", "42", "88", "306"],
                ["@example.com", "@example.org"],
            ),
            "default": "lee42@example.org",
        },
    }
    answer = {
        "Version": ".about.version",
        "Storage used": ".about.storageUsed",
        "Support email": ".about.supportEmail",
    }
    answer_fields = [
        {"type": "text", "label": "Version", "hint": "Exactly as the app shows it"},
        {"type": "text", "label": "Storage used", "hint": "Exactly as the app shows it"},
        {"type": "text", "label": "Support email", "hint": "Exactly as the app shows it"},
    ]
    optimal_paths = [["tab.me", "settings.open", "about.open"]]

    async def _post_sample(self, env):
        start = Start(await env.get_state())
        start.set("apps.wechat.about.version", self.p.version)
        start.set("apps.wechat.about.storageUsed", self.p.storage_used)
        start.set("apps.wechat.about.supportEmail", self.p.support_email)
        await env.set_state(start.patch)
