"""Using a recorder as a person would: by pointing at what the screen shows."""

from taskkit.author.recording.draft import Choices
from taskkit.phone.gestures import Gesture


async def place_of(session, name):
    controls = [each for each in await (await session.phone()).controls() if not each.covered]
    return next(each.point for each in controls if name in (each.id, *each.label.split("\n")))


def use(recorder, app, *script):
    """A name is tapped, `!name` is held, and `=text` is typed. Gives the steps of the solution."""
    recorder.start(app)
    for line in script:
        if isinstance(line, Gesture):
            gesture = line
        elif line.startswith("="):
            gesture = Gesture(kind="type", text=line[1:])
        else:
            point = recorder.worker.run(place_of, line.lstrip("!"))
            gesture = Gesture(kind="touch", point=point, gesture="longPress" if line[0] == "!" else "tap")
        live = recorder.act(gesture)
    return [(step.id, step.params) for step in live.steps]


def prove(recorder, **parameters):
    recorder.stop()
    proven = recorder.prove(Choices(parameters=parameters), [0])
    assert proven.proof.verdict == "proven", proven.proof.reason
    return proven
