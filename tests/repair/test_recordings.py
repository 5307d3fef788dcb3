"""Runs that `fix` judges from their record."""

from taskkit.phone.steps import Step
from taskkit.proof.episode import open_episode
from taskkit.proof.recordings import Recordings, key_of_solution, key_of_steps
from taskkit.proof.rehearsal import rehearse
from taskkit.proof.runs import follow, take
from taskkit.proof.solution import Solution
from taskkit.proof.true_answer import Answer
from taskkit.workspace.catalog import Catalog
from taskkit.workspace.layout import find_layout
from taskkit.workspace.pool.worker import Worker

TASKS = """from taskkit.sdk import AnswerTask


class Snooze(AnswerTask):
    templates = ["How long is a snooze?"]
    apps = ["clock"]
    answer = ".settings.snoozeMinutes"
    answer_fields = [{"type": "number", "label": "Minutes"}]
"""
STEPS = [Step("tab.settings"), Step("settings.risingVolume.toggle")]


def seen(run):
    changes = [[(each.path, each.after) for each in run.changes_of(at)] for at in range(len(run.steps))]
    sheet = run.final.state["apps"]["answer_sheet"]
    return run.steps, changes, run.pages, run.end.route, sheet, run.judgement.success, run.judgement.clean


def in_a_worker(folder, job):
    (folder / "tasks" / "own").mkdir(parents=True)
    (folder / "tasks" / "own" / "tasks.py").write_text(TASKS)
    layout = find_layout(folder)
    with Worker(layout) as worker:
        return worker.run(job, next(each for each in Catalog(layout).tasks() if each.id == "own.Snooze"))


async def replayed_and_recalled(session, task):
    pairs = []
    for answer in (None, Answer(["99"])):
        async with open_episode(session, task, 0) as episode:
            run = await take(episode, STEPS, answer)
        Recordings(episode).keep(key_of_steps(STEPS, answer), run)
        pairs += [
            (seen(run), seen(await Recordings(await rehearse(session, task, 0)).of_steps(STEPS, answer)))
        ]
    return pairs, await Recordings(episode).of_steps(STEPS[:1], None)


def test_a_recorded_run_is_judged_as_its_replay_was(tmp_path):
    (right, wrong), unknown = in_a_worker(tmp_path, replayed_and_recalled)
    assert right[0] == right[1]
    assert wrong[0] == wrong[1]
    assert (right[0][-2], wrong[0][-2], unknown) == (True, False, None)


def looking(task, look):
    yield "tab.settings"
    if "Rising volume" in look.texts() and not look()["apps"]["clock"]["settings"]["risingVolume"]:
        yield "settings.risingVolume.toggle"


async def what_is_recalled(session, task):
    async with open_episode(session, task, 0) as episode:
        run = await follow(episode, Solution("own", generator=looking))
    recordings = Recordings(episode)
    recordings.keep(key_of_solution(), run)
    generators = {
        "the same": looking,
        "shorter": lambda *_: ["tab.settings"],
        "longer": lambda *_: [*(each.id for each in STEPS), "tab.alarms"],
    }
    found = {
        name: await recordings.of_solution(Solution("own", generator=g)) for name, g in generators.items()
    }
    type(episode.task).answer = ".settings.risingVolume"
    found["another answer"] = await recordings.of_solution(Solution("own", generator=looking))
    return {name: run and len(run.steps) for name, run in found.items()}


def test_a_record_serves_only_a_solution_that_would_do_the_same(tmp_path):
    found = in_a_worker(tmp_path, what_is_recalled)
    assert found == {"the same": 2, "shorter": None, "longer": None, "another answer": None}
