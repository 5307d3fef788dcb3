# Built from programs/ReadAboutVersionAndStorageUsedAndSupportEmail.task. Digests: fe4674e6 d5d09806
# ruff: noqa: N999, RUF012
from taskkit.sdk import AnswerTask

from ..shared.draws import some_digits, some_text
from ..shared.start import Start


class ReadAboutVersionAndStorageUsedAndSupportEmail(AnswerTask):
    """Verdict: the submitted answer is right.
    Injection: what the task reads is drawn by seed, without ties.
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
    answer = {
        "Version": ".about.version",
        "Storage used": ".about.storageUsed",
        "Support email": ".about.supportEmail",
    }
    answer_fields = [
        {"type": "text", "label": "Version", "hint": "As the app shows it"},
        {"type": "text", "label": "Storage used", "hint": "As the app shows it"},
        {"type": "text", "label": "Support email", "hint": "As the app shows it"},
    ]
    optimal_paths = [["tab.me", "settings.open", "about.open", "system.skim"]]

    async def _post_sample(self, env):
        start = Start.of(self, await env.get_state())
        start.draw("apps.wechat.about.version", some_digits("#.#.#"))
        start.draw("apps.wechat.about.storageUsed", some_digits("### MB"))
        start.draw(
            "apps.wechat.about.supportEmail",
            some_text(
                ["sam", "kit", "jo", "ari", "noor", "lee"],
                ["17", "42", "88", "306"],
                ["@example.com", "@example.org"],
            ),
        )
        await env.set_state(start.patch)
