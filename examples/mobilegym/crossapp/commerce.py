"""crossapp_commerce: figures from Alipay."""

from crossapp.messages import send_wechat, write_note
from crossapp.steps import BACK, open_app, step


def open_bills(tab):
    yield open_app("alipay")
    yield "tab.my"
    yield "bill.open"
    yield f"bill.tab.{tab}"


def bills(look):
    """Newest first, as the list shows them."""
    return sorted(look()["apps"]["alipay"]["transferRecords"], key=lambda bill: -bill["timestamp"])


def read_down_to(bill):
    """Reaching a bill scrolls past all the newer ones."""
    return step("bill.detail.open", id=bill["id"])


def amount(bill):
    return abs(bill["delta"])


def thank_for_largest_transfer(task, look):
    yield from open_bills("transfer")
    received = [bill for bill in bills(look) if bill.get("kind") == "transfer" and bill["delta"] > 0]
    yield read_down_to(received[-1])
    largest = max(received, key=amount)
    yield BACK
    yield step("bill.detail.open", id=largest["id"])  # shows the sender's full name
    yield from write_note("收到的转账", f"共{len(received)}笔\n最高{amount(largest):.2f}元")
    contacts = look()["apps"]["wechat"]["contacts"]
    sender = next(contact for contact in contacts if contact["name"] in largest["targetAccount"])
    yield from send_wechat(look, sender["name"], "谢谢你的转账")
