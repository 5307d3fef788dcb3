"""A suite for the bundled phone whose solutions are lacking, short or stale."""

from taskkit.sdk import AnswerTask, BaseTask, CriteriaTask


class DarkMode(CriteriaTask):
    templates = ["Turn on dark mode"]
    apps = ["wechat"]
    criteria = {"settings.general.darkMode": True}


class OnlyWalks(CriteriaTask):
    templates = ["Stop downloading pictures by themselves"]
    apps = ["wechat"]
    criteria = {"settings.general.autoDownload": False}
    optimal_paths = [["tab.me", "settings.open", "general.open"]]


class Stale(CriteriaTask):
    templates = ["Turn off read receipts"]
    apps = ["wechat"]
    criteria = {"settings.privacy.readReceipts": False}
    optimal_paths = [["tab.me", "preferences.open", "receipts.toggle"]]


class Sound(CriteriaTask):
    templates = ["Turn on dark mode"]
    apps = ["wechat"]
    criteria = {"settings.general.darkMode": True}
    optimal_paths = [["tab.me", "settings.open", "general.open", "general.darkMode.toggle"]]


class StarContact(CriteriaTask):
    templates = ["Star the contact {name}"]
    apps = ["wechat"]
    parameters = {"name": {"type": "enum", "values": ["Amara Okafor", "林晓雨"], "default": "林晓雨"}}
    criteria = {"contacts[name={name}].starred": True}


class Region(AnswerTask):
    templates = ["Where does Bruno Teixeira live?"]
    apps = ["wechat"]
    objective = "query"
    answer = ".contacts[name=Bruno Teixeira].region"
    answer_fields = [{"type": "text", "label": "Region"}]


class Coincidence(AnswerTask):
    """The first page shows this name, and no page shows the place that it is read from."""

    templates = ["Who is my emergency contact?"]
    apps = ["wechat"]
    objective = "query"
    answer = ".user.emergency"
    answer_fields = [{"type": "text", "label": "Name"}]

    async def _prepare(self, env):
        await env.set_state({"apps": {"wechat": {"user": {"emergency": "Amara Okafor"}}}})


class Impossible(CriteriaTask):
    templates = ["Upgrade to version 9"]
    apps = ["clock"]
    criteria = {"settings.version": 9}


class Louder(CriteriaTask):
    templates = ["Wake me gently"]
    apps = ["clock"]
    criteria = {"settings.risingVolume": True}


class SendAlarmLabel(BaseTask):
    templates = ["Send Amara Okafor a message with the label of my 17:20 alarm"]
    apps = ["clock", "wechat"]
    difficulty = "L3"
    expected_changes = ["wechat.chats"]

    def check_goals(self, input):
        label = next(each["label"] for each in input.apps_init["clock"]["alarms"] if each["time"] == "17:20")
        chat = next(each for each in input.apps["wechat"]["chats"] if each["id"] == "c1")
        last = chat["messages"][-1]["text"]
        return [{"field": "message", "expected": label, "actual": last, "passed": last == label}]
