"""Short ways to write a step, and to read the phone."""

from datetime import datetime, timedelta, timezone

PHONE_ZONE = timezone(timedelta(hours=8))
BACK = "system.back"


def step(step_id, /, **params):
    """Values come from the phone, so their braces are no placeholders."""
    return {"id": step_id, "params": {name: _literal(value) for name, value in params.items()}}


def _literal(value):
    return value.replace("{", "{{").replace("}", "}}") if isinstance(value, str) else value


def open_app(app):
    return step("system.open", app=app)


def tap(text, **how):
    return step("system.tap", text=text, **how)


def write(value, **where):
    return step("system.type", value=value, **where)


def moment(milliseconds):
    return datetime.fromtimestamp(milliseconds / 1000, PHONE_ZONE)


def now(look):
    return moment(look()["os"]["time"]["timestamp"])
