"""Reading the forecast."""

from datetime import date

from crossapp.steps import open_app, tap, tomorrow


def read_forecast(look, city):
    """Gives the weather by day and by night for each date from tomorrow on."""
    yield open_app("weather")
    yield "cities.open"
    yield tap(city)
    yield "forecast.daily.open"
    weather = look()["apps"]["weather"]
    days = weather["bundlesByCityId"][weather["selectedCityId"]]["bundle"]["daily"]
    forecast = {date.fromisoformat(day["fxDate"]): (day["textDay"], day["textNight"]) for day in days}
    first = tomorrow(look)
    return {day: skies for day, skies in forecast.items() if day >= first}


def is_wet(skies):
    return any("雨" in sky for sky in skies)
