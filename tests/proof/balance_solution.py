"""A solutions file for one hand-over of MobileGym's benchmark."""

VERSION = 1


def send_balance(task, look):
    apps = look()["apps"]
    friend = next(each for each in apps["wechat"]["contacts"] if each["name"] == task.p.contact)
    yield {"id": "system.open", "params": {"app": "alipay"}}
    yield "tab.finance"
    yield {"id": "system.open", "params": {"app": "wechat"}}
    yield "tab.contacts"
    yield {"id": "userProfile.open", "params": {"id": friend["wxid"]}}
    yield {"id": "chat.open", "params": {"id": friend["wxid"]}}
    yield {"id": "system.type", "params": {"value": f"我的余额是{apps['alipay']['balance']['total']}元"}}
    yield {"id": "system.tap", "params": {"text": "发送"}}


SOLUTIONS = {"crossapp_commerce.AlipayBalanceToWechat": send_balance}
