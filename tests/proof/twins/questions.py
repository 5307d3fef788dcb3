"""Judges of answers. Each faulty task follows the sound twin that it differs from."""

import random
from datetime import UTC, date, datetime, timedelta

from taskkit.sdk import AnswerTask

SEEN = []


def check(expected, actual, passed):
    return [{"field": "answer", "expected": expected, "actual": actual, "passed": passed}]


def three_contacts(state, rng):
    contact = rng.choice(state["apps"]["wechat"]["contacts"][:3])
    return {"name": contact["name"], "contact": contact["id"]}


class Region(AnswerTask):
    templates = ["Where does {name} live?"]
    apps = ["wechat"]
    objective = "query"
    parameters = {
        "_contact": {"sampler": three_contacts, "fields": {"name": "name", "contact": "id"}},
        "name": {"type": "string", "default": "Amara Okafor"},
        "contact": {"type": "string", "default": "c1"},
    }
    answer = ".contacts[id={contact}].region"
    answer_fields = [{"type": "text", "label": "Region", "hint": "e.g. Oslo"}]
    optimal_paths = [["tab.contacts", {"id": "contact.open", "params": {"contactId": "{contact}"}}]]


class LeakedAnswer(Region):
    answer_fields = [{"type": "text", "label": "Region", "hint": "A city, e.g. Suzhou"}]


class SubstringMatch(Region):
    def check_goals(self, input):
        region = self.get_answer(input)
        return check(region, input.answer, region in (input.answer or ""))


class AnyonesRegion(Region):
    def check_goals(self, input):
        regions = {contact["region"] for contact in input.apps_init["wechat"]["contacts"]}
        return check(self.get_answer(input), input.answer, input.answer in regions)


class Namesakes(Region):
    async def _prepare(self, env):
        await env.set_state({"apps": {"wechat": {"contacts[id=c9]": {"name": "Amara Okafor"}}}})


class NeverShown(Region):
    templates = ["When is {name}'s name day?"]
    answer = ".contacts[id={contact}].nameDay"

    async def _post_sample(self, env):
        await env.set_state({"apps": {"wechat": {f"contacts[id={self.p.contact}]": {"nameDay": "Whitsun"}}}})


class UnseededChoice(Region):
    async def _post_sample(self, env):
        self.params.update(three_contacts(await env.get_state(), random.Random()))


class StateLeak(Region):
    async def _post_sample(self, env):
        SEEN.append(self.p.contact)
        starred = {f"contacts[id={contact}]": {"starred": True} for contact in SEEN}
        await env.set_state({"apps": {"wechat": starred}})


class Points(AnswerTask):
    templates = ["How many points do I have?"]
    apps = ["shop"]
    objective = "query"
    answer = ".user.points"
    answer_fields = [{"type": "number", "label": "Points", "hint": "A whole number, 0 to 9999"}]
    optimal_paths = [["tab.account"]]


class RightAnswerRefused(Points):
    def check_goals(self, input):
        return check(self.get_answer(input), input.answer, input.answer == str(self.get_answer(input)))


class NearAnswerAccepted(Points):
    def check_goals(self, input):
        points = self.get_answer(input)
        try:
            return check(points, input.answer, abs(float(input.answer) - points) <= 1)
        except (TypeError, ValueError):
            return check(points, input.answer, False)


class OrderDate(AnswerTask):
    templates = ["On what day did I place order SO-1044?"]
    apps = ["shop"]
    objective = "query"
    answer = ".orders[id=o4].date"
    answer_fields = [{"type": "text", "label": "Date", "matcher": "date"}]
    optimal_paths = [["tab.account", "orders.open", {"id": "order.open", "params": {"orderId": "o4"}}]]

    def placed(self, input):
        return date.fromisoformat(input.apps_init["shop"]["orders"][0]["date"])


class DayOff(OrderDate):
    def get_answer(self, input):
        return str(self.placed(input) + timedelta(days=1))


class OrderAge(OrderDate):
    templates = ["How many days ago did I place order SO-1044?"]
    answer_fields = [{"type": "number", "label": "Days"}]

    def today(self, input):
        return datetime.fromtimestamp(input.os_init["time"]["timestamp"] / 1000, UTC).date()

    def get_answer(self, input):
        return (self.today(input) - self.placed(input)).days


class HostClock(OrderAge):
    def today(self, input):
        return date.today()


class HostZone(OrderAge):
    def today(self, input):
        return datetime.fromtimestamp(input.os_init["time"]["timestamp"] / 1000).date()
