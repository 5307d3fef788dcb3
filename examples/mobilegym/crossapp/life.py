"""crossapp_life: plans that depend on the weather."""

from crossapp.messages import send_sms, send_wechat
from crossapp.planning import add_alarm, add_event, open_day
from crossapp.steps import tomorrow
from crossapp.weather import is_wet, read_forecast


def first_dry_day(forecast):
    return min(day for day, skies in forecast.items() if not is_wet(skies))


def warn_of_rain(task, look):
    forecast = yield from read_forecast(look, task.p.city)
    text = "明天有雨，记得带伞" if is_wet(forecast[tomorrow(look)]) else "明天天气不错"
    yield from send_wechat(look, task.p.contact, text)


def plan_exercise(task, look):
    forecast = yield from read_forecast(look, task.p.city)
    yield from open_day(look, first_dry_day(forecast))
    yield from add_event("户外运动")
    yield from add_alarm(8, 0)


def invite_to_run(task, look):
    forecast = yield from read_forecast(look, task.p.city)
    day = first_dry_day(forecast)
    yield from open_day(look, day)
    yield from add_event("户外跑步")
    yield from send_sms(task.p.contact, f"{day.month}月{day.day}日{forecast[day][0]}，一起跑步吧")
