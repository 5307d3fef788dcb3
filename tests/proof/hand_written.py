"""A suite for the bundled phone, with a task for each way in which a proof can end."""

import itertools
import os
import re
import socket
import time

from taskkit.sdk import AnswerTask, BaseTask, CriteriaTask

TO_GENERAL = ["tab.me", "settings.open", "general.open"]
TO_CONTACT = ["tab.contacts", {"id": "contact.open", "params": {"contactId": "c1"}}]


class Sound(CriteriaTask):
    templates = ["Turn {dark} dark mode"]
    apps = ["wechat"]
    parameters = {"dark": {"type": "bool", "values": {"on": True, "off": False}, "default": True}}
    criteria = {"settings.general.darkMode": "{dark}"}
    optimal_paths = [[*TO_GENERAL, "general.darkMode.toggle"]]

    async def _post_sample(self, env):
        print("task code may print")
        await self._invert_criteria(env)


class SolvedAtTheStart(Sound):
    async def _post_sample(self, env):
        await env.set_state({"apps": {"wechat": {"settings": {"general": {"darkMode": self.p.dark}}}}})


class Waived(SolvedAtTheStart):
    optimal_paths = [TO_GENERAL]
    waivers = {"idle": "doing nothing is the point"}


class WrongJudge(Sound):
    criteria = {"settings.general.autoDownload": "{dark}"}


class UnknownStep(Sound):
    optimal_paths = [["tab.me", "setings.open"]]


class FlatPath(Sound):
    optimal_paths = TO_GENERAL


class OnlyWalks(Sound):
    optimal_paths = [TO_GENERAL]


class NoSolution(Sound):
    optimal_paths = []


class Flaky(Sound):
    """Its first set-up in a browser leaves the goal met."""

    waivers = {"determinism": "the other probes must not blame it either"}
    set_ups = itertools.count()

    async def _post_sample(self, env):
        await self._invert_criteria(env)
        if hasattr(env.phone, "screenshot") and next(self.set_ups) == 0:
            await env.set_state({"apps": {"wechat": {"settings": {"general": {"darkMode": self.p.dark}}}}})


class Branching(CriteriaTask):
    templates = ["Turn on dark mode, then the 24-hour clock"]
    apps = ["wechat", "clock"]
    criteria = {"wechat:settings.general.darkMode": True, "clock:settings.use24Hours": True}

    async def _post_sample(self, env):
        await self._invert_criteria(env)

    def solution(self, look):
        yield {"id": "system.open", "params": {"app": "wechat"}}
        yield from TO_GENERAL
        while not look()["apps"]["wechat"]["settings"]["general"]["darkMode"]:
            yield "general.darkMode.toggle"
        yield {"id": "system.open", "params": {"app": "clock"}}
        yield {"id": "system.tap", "params": {"text": "Settings"}}
        yield {"id": "system.tap", "params": {"text": "24-hour time"}}


class Question(AnswerTask):
    templates = ["How many contacts and chats do I have?"]
    apps = ["wechat"]
    objective = "query"
    answer_fields = [{"type": "number", "label": "Contacts"}, {"type": "number", "label": "Chats"}]
    optimal_paths = [["tab.contacts"]]

    def get_answer(self, input):
        return {name: len(input.apps_init["wechat"][name]) for name in ("contacts", "chats")}


class FieldsSwapped(Question):
    def check_goals(self, input):
        given = re.findall(r"\d+", input.answer or "")
        return [
            {"field": f"answer.{name}", "expected": count, "actual": given, "passed": str(count) in given}
            for name, count in self.get_answer(input).items()
        ]


class NeverSubmitted(Question):
    def check_goals(self, input):
        given = list(input.apps["answer_sheet"]["answers"].values())
        true = [str(count) for count in self.get_answer(input).values()]
        return [{"field": "answer", "expected": true, "actual": given, "passed": given == true}]


class RightAnswerRefused(Question):
    def check_goals(self, input):
        return [{"field": "answer", "expected": "a count", "actual": input.answer, "passed": False}]


class Spoken(AnswerTask):
    templates = ["Where does Amara live?"]
    apps = ["wechat"]
    objective = "query"
    answer = ".contacts[id=c1].region"
    optimal_paths = [TO_CONTACT]


class PatternAnswer(Spoken):
    answer = re.compile("Lagos|Eko")


class OpenPattern(Spoken):
    answer = re.compile("La.os")


class AnswerOnlyInChecks(BaseTask):
    templates = ["Where does Amara live?"]
    apps = ["wechat"]
    objective = "query"
    answer_fields = [{"type": "text", "label": "Region"}]
    optimal_paths = [TO_CONTACT]

    def check_goals(self, input):
        return [
            {
                "field": "answer",
                "expected": "Lagos",
                "actual": input.answer,
                "passed": input.answer == "Lagos",
            }
        ]


class AnyOption(Spoken):
    answer_fields = [{"type": "choice", "label": "Region", "options": ["Lagos", "Eko", "Graz"]}]

    def check_goals(self, input):
        passed = input.answer in ("Lagos", "Eko")
        return [{"field": "answer", "expected": "Lagos", "actual": input.answer, "passed": passed}]


class DeclaredTie(AnyOption):
    def check_goals(self, input):
        return [check | {"expected": ["Lagos", "Eko"]} for check in super().check_goals(input)]


class JudgeRaises(Sound):
    def check_goals(self, input):
        return input.apps["wechat"]["no such key"]


class SetUpRaises(Sound):
    async def _prepare(self, env):
        raise LookupError("the fixture is missing")


class Exits(Sound):
    async def _prepare(self, env):
        os._exit(3)


class Hangs(Sound):
    async def _prepare(self, env):
        while True:
            time.sleep(1)


class ClosesThePage(Sound):
    async def _prepare(self, env):
        await env.page.close()


class Downloads(Sound):
    async def _prepare(self, env):
        socket.create_connection(("127.0.0.1", int(os.environ["OWN_SERVER_PORT"])), timeout=5).close()
