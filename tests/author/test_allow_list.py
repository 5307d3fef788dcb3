from taskkit.appmodel.allow_list import allow_list


def changed(*fields):
    return [{"field": f"apps.mail.{field}", "before": 1} for field in fields]


def added(*fields):
    return [{"field": f"apps.mail.{field}", "before": None} for field in fields]


def test_the_item_becomes_a_placeholder():
    runs = [(changed(f"threads[id={item}].unread"), {item: "thread_id"}) for item in ("t1", "t2")]
    assert allow_list(runs, "mail") == ["threads[id={thread_id}].unread"]


def test_new_records_are_counted_and_never_named():
    runs = [(added("sent[id=91]"), {}), (added("sent[id=92]", "sent[id=93]"), {})]
    assert allow_list(runs, "mail") == ["sent[+2]"]


def test_what_an_item_holds_is_allowed_as_a_list():
    run = (
        changed("threads[id=t1].letters[id=7].seen", "threads[id=t1].letters[id=8].seen"),
        {"t1": "thread_id"},
    )
    assert allow_list([run], "mail") == ["threads[id={thread_id}].letters"]


def test_other_roots_and_odd_keys():
    warnings = [{"field": "os.clipboard", "before": 1}, *changed("apps.count", "a{b}")]
    assert allow_list([(warnings, {})], "mail") == ["apps.mail.apps.count", "a{{b}}", "os.clipboard"]


def test_a_key_made_of_the_time_or_by_chance_is_counted_too():
    run = (added("drafts.d_1773801000000", "drafts.k3x9q0m", "settings.dual_4g"), {})
    assert allow_list([run], "mail") == ["drafts[+2]", "settings.dual_4g"]
