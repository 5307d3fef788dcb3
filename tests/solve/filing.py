"""Tasks whose checks name paths, in an app that has no tags and no model."""

from taskkit.sdk import BaseTask, CriteriaTask

DRAFTS = "/vault/Work/Drafts"


def ids_by_path(apps):
    return {each["path"]: each["id"] for each in apps["cabinet"]["entries"]}


def moved(input, places):
    before, after = ids_by_path(input.apps_init), ids_by_path(input.apps)
    astray = [old for old, new in places.items() if after.get(new) != before[old]]
    return {"field": "moved", "expected": places, "actual": astray, "passed": not astray}


class Filing(BaseTask):
    apps = ["cabinet"]
    expected_changes = ["entries"]


class TidyDrafts(Filing):
    templates = ["In Work/Drafts, throw the outdated plan away and call the other one final.txt."]

    def check_goals(self, input):
        there, old, kept = ids_by_path(input.apps), f"{DRAFTS}/old plan.txt", f"{DRAFTS}/offer.txt"
        return [
            {"field": "kept", "expected": [kept], "actual": kept in there, "passed": kept in there},
            {"field": "gone", "expected": [old], "actual": old in there, "passed": old not in there},
            moved(input, {f"{DRAFTS}/plan.txt": f"{DRAFTS}/final.txt"}),
        ]


class FileTheOffer(Filing):
    templates = ["Put the offer into a new folder Sent, beside the drafts' folder."]

    def check_goals(self, input):
        return [moved(input, {f"{DRAFTS}/offer.txt": "/vault/Work/Sent/offer.txt"})]


class OrangeInk(CriteriaTask):
    templates = ["Make the ink orange."]
    apps = ["cabinet"]
    criteria = {"ink": "orange"}
