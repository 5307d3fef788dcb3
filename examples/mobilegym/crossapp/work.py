"""crossapp_work: files, whose text is in no state."""

import re
from datetime import timedelta

from crossapp.files import STORAGE, make_folder, move_file, open_folder, read_file, walk
from crossapp.messages import send_from_chat_list, send_wechat
from crossapp.steps import BACK, now

BOSS = "Boss"


def count_log_errors(task, look):
    folder = STORAGE / "Download/排障包"
    logs = []

    def read_log(path):
        if path.suffix == ".log":
            logs.append((yield from read_file(look, path)))

    yield from open_folder(folder)
    yield from walk(look, folder, read_log, skipping="archive")
    yield from send_wechat(look, BOSS, f"一共{sum(log.count('ERROR') for log in logs)}次")


def gather_reports(task, look):
    target = STORAGE / "Documents/final_reports"
    moved = []

    def move_report(path):
        if path.name.endswith("报告.pdf"):
            yield from move_file(path, target)
            moved.append(path.name)

    yield from open_folder(target.parent)
    yield from make_folder(target.name)
    yield from walk(look, target.parent, move_report, skipping=target.name)
    yield from send_wechat(look, BOSS, "、".join(moved))


def report_open_faults(task, look):
    folder = STORAGE / "Download/巡检记录"
    today = now(look).date()
    yield from open_folder(folder)
    log = yield from read_file(look, folder / "巡检记录.txt")
    roster = yield from read_file(look, folder / "值班表.txt")
    inspector = re.findall(r"：(\S+)", roster)[today.weekday()]
    records = re.findall(r"日期：(\S+).*?设备编号：(\S+) 状态：(\S+) 异常项：(\S+)", log)
    # A device's last record of the day is the one that counts.
    latest = {device: rest for day, device, *rest in records if day == str(today - timedelta(days=1))}
    faults = "；".join(f"{device} {fault}" for device, (status, fault) in latest.items() if status == "异常")
    if not faults:
        yield from send_wechat(look, inspector, "昨天巡检正常")
        return
    yield from send_wechat(look, BOSS, faults)
    yield BACK  # closes the keyboard
    yield BACK
    yield from send_from_chat_list(look, inspector, faults)
