"""A question whose answer stands on no page, and turns on the pages of two records."""

from taskkit.sdk import AnswerTask


class NearerTheFront(AnswerTask):
    templates = ["Whose region comes first in the alphabet, Bruno Teixeira's or Clara Lindqvist's?"]
    apps = ["wechat"]
    objective = "query"
    answer_fields = [{"type": "choice", "label": "Who", "options": ["Bruno Teixeira", "Clara Lindqvist"]}]

    def get_answer(self, input):
        both = [each for each in input.apps_init["wechat"]["contacts"] if each["id"] in ("c3", "c5")]
        return min(both, key=lambda each: each["region"])["name"]
