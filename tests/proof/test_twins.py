"""Each known kind of fault, as a faulty task on the bundled phone beside a sound twin."""

import shutil
from collections import defaultdict
from pathlib import Path

import pytest

import taskkit
from tests.proof.aimed import validate_aimed

TWINS = Path(__file__).with_name("twins")

# kind, faulty task, its sound twin, the probe that must catch it, words of the reason
FAULTS = [
    ("Solved at the start", "SolvedAtTheStart", "DarkMode", "idle", "does nothing passes"),
    ("Solved at the start", "SolvedOnOneValue", "SetRegion", "idle", "Hangzhou"),
    ("Empty checks pass", "EmptyChecksPass", "SwitchOffEveningAlarms", "idle", "does nothing passes"),
    ("Scaffold passes itself", "ScaffoldPassesItself", "DarkMode", "idle", "todo"),
    ("Unsolvable", "AlarmNeverSeeded", "SwitchOffAlarm", "solution", "a77"),
    ("Valid change punished", "ValidChangePunished", "MuteAndPin", "solution", "unread"),
    ("Valid route punished", "SearchPunished", "FavouriteKettle", "other-route", "searchHistory"),
    ("Valid route punished", "SecondPathBroken", "DarkMode", "other-route", "path 2"),
    ("Valid route punished", "OneOrderOnly", "EitherOrder", "other-route", "another order"),
    ("Valid route punished", "StrayPage", "AlarmAndSnooze", "other-route", "another order"),
    ("Part unchecked", "LastPartUnchecked", "MuteAndPin", "prefix", "without chatInfo.pin.toggle"),
    ("Part unchecked", "FirstPartUnchecked", "MuteAndPin", "prefix", "chatInfo.mute.toggle"),
    ("Part unchecked", "FormPartUnchecked", "GiftOrder", "prefix", "checkout.giftWrap.toggle"),
    ("Any target accepted", "AnyRecipient", "Greet", "wrong-target", "accepts the solution for"),
    ("Any target accepted", "AnyAlarm", "SwitchOffAlarm", "wrong-target", 'not "a2"'),
    ("Any target accepted", "AnyonesRegion", "Region", "wrong-target", "the answer to"),
    ("Damage excused", "DamageExcused", "DarkMode", "side-effect", "allows all of apps.wechat"),
    ("Damage next door", "DamageNextDoor", "Greet", "side-effect", "deletes apps.wechat.chats"),
    ("Damage next door", "SentToEveryone", "Greet", "side-effect", "also adds apps.wechat.chats"),
    ("Hedged hand-over", "HedgedHandOver", "TellPoints", "hedged-answer", "typed at once"),
    ("Hedged hand-over", "HedgedOverMessages", "TellPoints", "hedged-answer", "one by one"),
    ("Hedged hand-over", "NearHandOver", "TellPoints", "wrong-answer", "off by one"),
    ("Hedged hand-over", "AnyText", "Greet", "wrong-answer", "typed text"),
    ("Ambiguous entity", "AmbiguousAlarm", "SwitchOffAlarm", "wrong-target", "ambiguous"),
    ("Ambiguous entity", "Namesakes", "Region", "wrong-target", "ambiguous"),
    ("Prefix match", "PrefixMatch", "OpenSettings", "prefix", "accepts the page /settings/"),
    ("Prefix match", "StopsOnePageShort", "OpenSettings", "prefix", "accepts the page /settings,"),
    ("Substring match", "SubstringMatch", "Region", "hedged-answer", "accepts the hedge"),
    ("Near answer accepted", "NearAnswerAccepted", "Points", "wrong-answer", "off by one"),
    ("Right answer refused", "RightAnswerRefused", "Points", "solution", "equals its own answer"),
    ("Leaked answer", "LeakedAnswer", "Region", "hint-answer", "Suzhou"),
    ("Answer not on screen", "NeverShown", "Region", "answer-visible", "Whitsun"),
    ("Answer not on screen", "DayOff", "OrderDate", "answer-visible", "orders[id=o4].date"),
    ("Host clock", "HostClock", "OrderAge", "determinism", "another clock"),
    ("Host clock", "HostZone", "OrderAge", "determinism", "time zone"),
    ("Unseeded choice", "UnseededChoice", "Region", "determinism", "set up again"),
    ("State leak", "StateLeak", "Region", "determinism", "the start state differs"),
    ("Over budget", "OverBudget", "WithinBudget", "budget", "the task allows 15"),
]
# Those that take a run unlike the solution.
UNLIKE_THE_SOLUTION = [
    ("An open field must stay empty", "LabelMustStayEmpty", "ParcelAlarm", "other-route", "leaves open"),
    ("Looking is punished", "LookingPunished", "LastWords", "other-route", "a look into “陈思远”"),
    ("The value must stand alone", "ValueMustStandAlone", "SendPoints", "solution", "in a sentence"),
    (
        "The screen's own spelling",
        "ScreenSpellingRefused",
        "KettlePrice",
        "solution",
        "how the screen spells",
    ),
    ("A shared mistake", "SharedWrongTime", "ParcelAlarm", "instruction", 'enters "08:15"'),
    ("A shared mistake", "SharedWrongOption", "MoveToLisbon", "instruction", 'says "Toronto"'),
    ("The host's date", "HostsWeek", "DaysToNewYear", "determinism", "the phone's date"),
    ("A month's end", "BreaksAtMonthsEnd", "DaysToNewYear", "other-day", "2025-03-31"),
    ("No answer counts as zero", "NoAnswerIsZero", "NightAlarms", "wrong-answer", "I don't know"),
    ("A denial holds the keywords", "DenialPasses", "TellICanCome", "wrong-answer", "cannot come"),
    ("Any text passes", "AnyWish", "GreetsByName", "wrong-answer", "accepts any text"),
    ("Any text passes", "NewNumberUnread", "TellNewOrder", "wrong-answer", "accepts any text"),
    ("Hedged hand-over", "NewNumberHedged", "TellNewOrder", "hedged-answer", "typed at once"),
    ("Twice passes for once", "TwicePassesForOnce", "TellICanCome", "side-effect", "twice"),
    ("Any option passes", "AnyOption", "MoveToLisbon", "wrong-target", 'in place of "Lisbon"'),
    ("Any option passes", "AnyMinute", "ParcelAlarm", "wrong-target", 'in place of "15"'),
    ("A shared mistake", "CountsTheBoundToo", "CountDearItems", "instruction", "a value of just 42"),
    (
        "Damage next door",
        "OtherFieldsExcused",
        "StarAmara",
        "side-effect",
        "allows all of apps.wechat.contacts",
    ),
]
REPORTED = [
    ("An order that nobody asked for", "UnaskedOrder", "WorldClocks", "solution", "only reorders"),
    ("Part of a list passes", "PartOfTheList", "WorldClocks", "wrong-answer", "a missing item"),
    ("A list is only counted", "OnlyCounted", "WorldClocks", "wrong-answer", "a wrong item"),
    ("The sign is dropped", "SignDropped", "HoursFromTokyo", "wrong-answer", "without its sign"),
    ("No submission is needed", "NeverSubmitted", "HoursFromTokyo", "wrong-answer", "never submitted"),
    ("A blank counts as none", "BlankIsNone", "OrderNote", "wrong-answer", "a blank"),
    ("A marker is taken literally", "MarkerTakenLiterally", "KettleSeller", "answer-visible", "|OR|"),
    ("A rounding that nobody asked for", "RoundsUnasked", "AveragePrice", "solution", "25.3"),
    ("A hidden format", "HiddenFormat", "TellLastOrder", "solution", "the exact words"),
    ("Own words are refused", "OwnWordsRefused", "TellRope", "solution", "the exact words"),
]
ALL_FAULTS = FAULTS + UNLIKE_THE_SOLUTION + REPORTED
# The solution, its twin that looks, and what it never sees.
BLIND = [
    ("CountsWithoutLooking", "CountOrders", "apps.shop.orders"),
    ("BranchesWithoutLooking", "AlertsIfRich", "apps.shop.user.points"),
    ("TellsWhatItTyped", "SendPoints", "apps.shop.user.points"),
]
SOUND = sorted({sound for _, _, sound, _, _ in ALL_FAULTS} | {"PaidForNothing", "FavouriteBySearch"})
SOUND += ["CountOrders", "AlertsIfRich", "TellEitherDay", "SaysSomething"]
FOUND_BY_LINT = {"Dangling entity"}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    shutil.copytree(TWINS, folder / "tasks/twins/defs", ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def prove(workspace, names, probe_of=(), **options):
    selectors = (f"twins.{name}" for name in names)
    result = validate_aimed(probe_of, *selectors, workspace=workspace, jobs=1, **options)
    return {proof.id.removeprefix("twins."): proof for proof in result.tasks}


@pytest.fixture(scope="module")
def proofs(workspace, is_slow_run):
    probe_of = {faulty: probe for _, faulty, _, probe, _ in ALL_FAULTS}
    probe_of |= {blind: "answer-visible" for blind, _, _ in BLIND}
    return prove(workspace, [*SOUND, *probe_of], {} if is_slow_run else probe_of, seeds=1)


def failures(proof):
    found = defaultdict(list)
    for result in proof.probes:
        if result.status == "failed":
            found[result.name].append(result)
    return found


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_twin_is_proven(proofs, name):
    assert (proofs[name].verdict, proofs[name].reason) == ("proven", None)


@pytest.mark.parametrize(("name", "probe", "words"), [(row[1], *row[3:]) for row in ALL_FAULTS])
def test_a_faulty_twin_is_caught_with_its_evidence(proofs, workspace, name, probe, words):
    assert proofs[name].verdict == "faulty"
    failure = failures(proofs[name])[probe][0]
    assert words in failure.reason
    assert failure.counterexample.instruction
    assert (workspace / failure.screenshot).read_bytes().startswith(b"\x89PNG")
    assert f"twins.{name}" in failure.reproduce


@pytest.mark.parametrize(("name", "place"), [(row[0], row[2]) for row in BLIND])
def test_a_solution_that_never_looks_proves_nothing(proofs, name, place):
    assert proofs[name].verdict == "unproven"
    assert proofs[name].reason.startswith(f"the solution never sees {place}")


def test_a_second_way_to_the_named_end_is_shown_if_the_judge_refuses_it(workspace):
    found = prove(
        workspace, ["SilenceAlarm", "OnlySwitchingOffCounts"], seeds=[0], probes=["solution", "other-route"]
    )
    warnings = {name: "".join(each.warning or "" for each in proof.probes) for name, proof in found.items()}
    assert not warnings["SilenceAlarm"]
    assert "deletes the record" in warnings["OnlySwitchingOffCounts"]


@pytest.mark.slow
def test_no_demonstration_teaches_a_guess_until_solve_mends_the_solution(workspace, tmp_path):
    options = {
        "out": tmp_path / "demos",
        "seeds": 1,
        "jobs": 1,
        "include_faulty": True,
        "workspace": workspace,
    }
    (left,) = taskkit.export("demos", "twins.CountsWithoutLooking", **options).skipped
    assert left.reason.startswith("it would teach a guess: the solution never sees apps.shop.orders")
    proof = prove(workspace, ["CountsWithoutLooking"], seeds=1, solve=True)["CountsWithoutLooking"]
    assert (proof.verdict, proof.derived_path[-1]) == ("proven", "orders.open")
    assert taskkit.export("demos", "twins.CountsWithoutLooking", **options).skipped == []


def test_harm_is_replayed_and_never_written_into_the_state(proofs):
    for name in ("DamageExcused", "DamageNextDoor", "SentToEveryone"):
        example = failures(proofs[name])["side-effect"][0].counterexample
        assert example.edits == []
        assert len(example.steps) > len(proofs[name].samples[0].steps)


def test_a_verdict_counts_the_runs_behind_it(proofs):
    tried = proofs["ParcelAlarm"].tried
    assert tried.wrong_refused > 3 and tried.right_accepted > 2


def test_being_paid_for_nothing_is_a_warning(proofs):
    idle = next(result for result in proofs["PaidForNothing"].probes if result.name == "idle")
    assert (idle.status, idle.warning) == ("passed", "doing nothing earns 50%: user.name")


def test_a_loss_within_the_allowed_record_is_a_warning(proofs):
    harm = next(result for result in proofs["Greet"].probes if result.name == "side-effect")
    assert harm.status == "passed"
    assert ".messages may change in any way" in harm.warning


def test_every_fault_that_names_its_probe_has_a_twin_for_it(shared):
    caught, *_ = (shared.parent / "FAULTS.md").read_text().partition("## Missed today")
    table = [line.split("|") for line in caught.splitlines()]
    named = {row[1].strip(): row[3] for row in table[:] if len(row) == 6 and "`" in row[3] + row[2]}
    assert {*named} - FOUND_BY_LINT - {"Paid for nothing"} == {kind for kind, *_ in FAULTS}
    assert all(f"`{probe}`" in named[kind] for kind, _, _, probe, _ in FAULTS)


def test_a_counterexample_is_the_shortest_wrong_run_with_its_diff(proofs):
    example = failures(proofs["LastPartUnchecked"])["prefix"][0].counterexample
    assert example.steps[1:] == ["chatInfo.open", "chatInfo.mute.toggle"]
    assert {change.path: change.after for change in example.diff}["apps.wechat.chats[id=c2].muted"] is True


def test_every_value_of_a_small_domain_is_tried(proofs):
    regions = {sample.params["region"] for sample in proofs["SetRegion"].samples}
    assert regions == {"Chengdu", "Lisbon", "Toronto"}


@pytest.mark.parametrize(
    ("name", "probe", "cause"),
    [("DamageNextDoor", "side-effect", "ANY_CHAT"), ("HedgedHandOver", "hedged-answer", "mentions_number")],
)
def test_a_failure_names_the_shared_code_behind_it(proofs, name, probe, cause):
    assert failures(proofs[name])[probe][0].cause.name == cause


def test_without_a_browser_judges_are_still_attacked(workspace):
    caught = {
        "SolvedOnOneValue": "idle",
        "SubstringMatch": "hedged-answer",
        "NearAnswerAccepted": "wrong-answer",
        "LeakedAnswer": "hint-answer",
        "HostClock": "determinism",
    }
    proofs = prove(workspace, [*caught, "DarkMode", "DamageExcused", "Region"], browser=False)
    harm = next(result for result in proofs["DamageExcused"].probes if result.name == "side-effect")
    assert harm.status == "passed" and "no replay has reached" in harm.warning
    assert {name: probe for name, probe in caught.items() if probe in failures(proofs[name])} == caught
    assert (proofs["DarkMode"].verdict, proofs["Region"].verdict) == ("unproven", "unproven")
    skipped = {
        result.name: result.reason for result in proofs["DarkMode"].probes if result.status == "skipped"
    }
    assert skipped["solution"] == skipped["prefix"] == "it needs a replay, and there is no browser"
