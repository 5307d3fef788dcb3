"""Its allow-list leaves out that a chat is marked as read when it is opened."""

from taskkit.sdk import BaseTask


class AnswerAnUnreadChat(BaseTask):
    templates = ['Send 陈思远 the message "See you there"']
    apps = ["wechat"]
    expected_changes = ["chats[id=c2].messages"]

    def check_goals(self, input):
        chat = next(each for each in input.apps["wechat"]["chats"] if each["id"] == "c2")
        last, wanted = chat["messages"][-1]["text"], "See you there"
        return [{"field": "message", "expected": wanted, "actual": last, "passed": last == wanted}]
