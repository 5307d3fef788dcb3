"""crossapp_life: plans that depend on the weather."""

from crossapp.messages import send_wechat
from crossapp.steps import tomorrow
from crossapp.weather import is_wet, read_forecast


def warn_of_rain(task, look):
    forecast = yield from read_forecast(look, task.p.city)
    text = "明天有雨，记得带伞" if is_wet(forecast[tomorrow(look)]) else "明天天气不错"
    yield from send_wechat(look, task.p.contact, text)
