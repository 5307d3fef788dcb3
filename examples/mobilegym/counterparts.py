"""The benchmark's task for each program, and how the program's parameters follow from that task's.

A parameter that has the same name and meaning in both needs no entry.
"""

import json
import re
from datetime import UTC, date, datetime, timedelta
from functools import reduce
from importlib import import_module
from operator import getitem
from pathlib import Path

SHANGHAI = timedelta(hours=8)


def days_until(day, state):
    today = (datetime.fromtimestamp(state["os"]["time"]["timestamp"] / 1000, UTC) + SHANGHAI).date()
    return (date.fromisoformat(day) - today).days


def in_city(p, state):
    cities = state["apps"]["weather"]["savedCities"]
    return {"city": next(each["name"] for each in cities if each["name"].startswith(p.city))}


def on_day(p, state):
    return {"days": days_until(p.date, state)}


COUNTERPARTS = {
    "alipay.CalculateMonthlyExpenseTrend": None,
    "alipay.CountLargeTransferIncomes": None,
    "alipay.FindLargestTransferPartner": None,
    "alipay.SearchTransferRecords": None,
    "alipay.SetFontSizeLevel": lambda p, _: {"level": p.font_size_level},
    "calendar.CreateEventWithAlarmAndConfirm": on_day,
    "calendar.CreateTimedEvent": on_day,
    "calendar.DateCalcThenCreate": lambda p, state: {**on_day(p, state), "ahead": p.days},
    "calendar.EditEventTime": None,
    "calendar.SearchDeleteAll": None,
    "clock.AddAlarmWithSettings": None,
    "clock.CountAlarms": None,
    "clock.EnableAllAlarms": None,
    "clock.SetupMorningAlarms": lambda p, _: {"time": p.time1, "repeat": p.repeat1},
    "crossapp_commerce.AlipayBalanceToWechat": None,
    "crossapp_commerce.AlipayLargestExpenseToMoments": None,
    "crossapp_commerce.AlipayLargestExpenseToNotes": None,
    "crossapp_commerce.AlipayYearCompareTopExpenseToWechat": None,
    "crossapp_commerce.FinancialReportToNotes": None,
    "crossapp_commerce.MonthCompareThenExplainToNote": None,
    "crossapp_commerce.Top3ExpenseSummaryToWechat": None,
    "crossapp_content.DailyLogToMoments": None,
    "crossapp_content.ReadingPlanToNotes": None,
    "crossapp_content.SpotifyNowPlayingToWechat": None,
    "crossapp_content.WechatReadingShareBookList": None,
    "crossapp_content.WechatReadingStatsToWechat": None,
    "crossapp_life.WeatherFirstNonRainyToCalendarAndSms": in_city,
    "crossapp_life.WeatherFirstSunnyDayCalendarAlarm": in_city,
    "crossapp_life.WeatherRainBranchNotify": in_city,
    "crossapp_work.CalendarEarliestToAlarm": None,
    "crossapp_work.ExistingMeetingToCalendar": None,
    "crossapp_work.FullMeetingConflictCheckBroadcast": None,
    "crossapp_work.MeetingFullFlowToWechat": None,
    "crossapp_work.MeetingMultiChannelNotify": None,
    "crossapp_work.MeetingReminderToNotes": None,
    "crossapp_work.ScheduleReleaseMeetingAndNotifyViaNotesWechatSms": None,
    "crossapp_work.SmsAndCalendarOnDate": lambda p, _: {"content": p.message, "title": p.event_title},
    "crossapp_work.TencentMeetingKeywordLongestParticipationToNotes": None,
    "crossapp_work.TencentMeetingLongestPlannedToWechat": None,
    "crossapp_work.WeatherConditionalCancelMeeting": in_city,
    "spotify.FindRecentArtistSongs": None,
    "tencent_meeting.CountFriendMeetings": None,
    "tencent_meeting.FindLongestMeeting": None,
    "tencent_meeting.ScheduleMeeting": lambda p, _: {"title": p.topic, "password": p.pin},
    "weather.ColdestDayIn14": in_city,
    "weather.NightLowTemp": in_city,
    "weather.WarmestDayInWeek": in_city,
    "wechat.DisableWechatSportsLeaderboard": None,
    "wechat.PostMomentFromChat": None,
    "wechat.ReadStepsLeaderboardTop": None,
    "wechat.ToggleDiscoverEntry": lambda p, _: {"on": p.toggle},
    "wechat_reading.CheckHotSearchRank": None,
    "wechat_reading.SetDarkMode": None,
}


def doer_of(built, task, state):
    """The program's class with the parameters of the benchmark's task."""
    name = type(task).__name__
    translate = next(each for task_id, each in COUNTERPARTS.items() if task_id.endswith(f".{name}"))
    params = {name: value for name, value in task.params.items() if name in built.parameters}
    params |= translate(task.p, state) if translate else {}
    for group in built.parameters.values():
        if "source" in group and (named := params.keys() & group.get("fields", {})):
            fields, records = group["fields"], read(state, group["source"])
            own = next(each for each in records if all(each[fields[key]] == params[key] for key in named))
            params |= {key: own[field] for key, field in fields.items()}
    return built(**params)


def steps_of(doer, look):
    """With the program's own parameters filled in, since the benchmark's task lacks some."""
    for step in doer.solution(look):
        yield json.loads(re.sub(r"\{(\w+)}", lambda found: str(doer.params[found[1]]), json.dumps(step)))


def read(state, path):
    return reduce(getitem, path.split("."), state)


def by_program(task, look):
    """The solution of the class that `new-task --program` has built for this task."""
    name, folder = type(task).__name__, Path(import_module("bench_env").__path__[0], "generated_task")
    for file in folder.glob(f"*/defs/{name}.py"):
        built = getattr(import_module(f"bench_env.generated_task.{file.parents[1].name}.defs.{name}"), name)
        return steps_of(doer_of(built, task, look()), look)
    raise LookupError(f"programs/{name}.task has not been built in this checkout")
