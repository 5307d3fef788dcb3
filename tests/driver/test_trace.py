from taskkit.phone.steps import Step

BUTTONS = """<button data-action=ring onclick="log('rung'); this.textContent = 'Rung'">Ring</button>
    <button data-action=nothing></button>"""


def test_a_trace_gives_the_phone_after_each_step_until_one_fails(bench):
    bench.show(BUTTONS)
    replay, moments = bench.trace([Step(id) for id in ("nothing", "ring", "ring", "absent")], rows=True)
    assert replay.failure.index == 3
    assert [moment.state["apps"]["bench"]["log"] for moment in moments] == [[], ["rung"], ["rung", "rung"]]
    assert [moment.rows for moment in moments] == [[["Ring"]], [["Rung"]], [["Rung"]]]
    assert (moments[-1].state, moments[-1].route) == (bench.get_state(), bench.route())


def test_only_sections_that_changed_are_new_objects(bench):
    bench.show(BUTTONS)
    before = bench.peek_state()["apps"]["bench"]
    _, (idle, rung) = bench.trace([Step("nothing"), Step("ring")])
    assert idle.state["apps"]["bench"] is before
    assert rung.state["apps"]["bench"] is bench.peek_state()["apps"]["bench"] is not before
    assert bench.get_state()["apps"]["bench"] is not rung.state["apps"]["bench"]
    assert (before["log"], rung.rows) == ([], [])


def test_a_trace_that_takes_no_step_leaves_the_state_readable(bench):
    bench.peek_state()
    bench.show(BUTTONS)
    assert bench.trace([Step("absent")])[1] == []
    assert bench.peek_state()["apps"]["bench"]["html"] == BUTTONS
