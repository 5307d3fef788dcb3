"""The calendar, alarms and meetings."""

from crossapp.steps import ENTER, moment, open_app, shown_after, step, tap, tap_icon, turn_wheels, write


def open_day(look, day):
    """Show a day that is still to come, and give its events."""
    yield open_app("calendar")
    while moment(look()["apps"]["calendar"]["selectedDateTs"]).date() < day.replace(day=1):
        yield step("system.swipe", direction="left")
    # The grid begins with the end of the month before, and ends with the start of the next.
    yield tap(str(day.day), index=0 if day.day < 15 else -1)
    events = look()["apps"]["calendar"]["events"]
    return [e for e in events if moment(e["startTs"]).date() <= day <= moment(e["endTs"] - 1).date()]


def add_event(title, ringing_at=None):
    """On the day that the calendar shows. Its reminder comes 15 minutes ahead by default."""
    yield tap("新建")
    yield write(title, field=0)
    if ringing_at:
        yield write(f"{ringing_at:%H:%M}", field="09:00")
        yield ENTER
        yield tap("闹钟提醒")
    yield tap_icon("done")


def add_alarm(hour, minute):
    yield open_app("clock")
    yield tap_icon("plus")
    yield from turn_wheels(hour, minute)
    yield tap_icon("check")


def book_meeting_tomorrow(look, topic, start, minutes=None, password=None):
    """Gives the new meeting's number."""
    yield open_app("tencent_meeting")
    yield "home.schedule.open"
    yield "schedule.regular.open"
    yield write(topic)
    yield tap("开始时间")
    yield from turn_wheels("明天", start.hour, start.minute)
    yield tap_icon("check")
    if minutes:
        yield tap("会议时长")
        yield from turn_wheels(*divmod(minutes, 60))
        yield tap_icon("check")
    if password:
        yield tap("入会密码")
        yield write(password, field="密码")
    yield "schedule.complete"
    return shown_after(look, "会议号").replace(" ", "")
