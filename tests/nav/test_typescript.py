import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskkit.base.errors import TaskkitError
from taskkit.source.ts_constants import read_constant
from tests.nav.samples import write

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\u2028\u2029"), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e9, 1e9) | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=4),
    max_leaves=15,
)


def read(folder, source, **options):
    return read_constant(write(folder / "data.ts", source), ["X", "default"], **options)


@given(VALUES, st.booleans())
def test_json_is_read_as_itself(tmp_path_factory, value, escaped):
    source = f"export const X = {json.dumps(value, ensure_ascii=escaped)};"
    assert read(tmp_path_factory.getbasetemp(), source).value == value


@given(st.lists(st.sampled_from([*"[]{}(),:.+-`'1AX", "...", " as ", "a:", "${", "\\", "/**/"])).map("".join))
def test_any_source_gives_plain_data_or_an_error_with_a_line(tmp_path_factory, source):
    try:
        value = read(tmp_path_factory.getbasetemp(), f"const A = [1];\nconst X = {source};").value
    except TaskkitError as error:
        assert error.line >= 1
    else:
        assert json.loads(json.dumps(value)) == value


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("const A = [1, 2]; export const X = [0, ...A, /* c */ 3,] as const;", [0, 1, 2, 3]),
        ("const A = {a: 1, b: 2}; const X: T = {...A, b: 3} satisfies T;", {"a": 1, "b": 3}),
        ("const a = 'k'; const X = {a, [a]: 1, 'x-y': 2, 3: 4};", {"a": "k", "k": 1, "x-y": 2, "3": 4}),
        (
            "const P = {home: '/', all: ['/a']}; const X = [P.home, P['all'][0], (<T>P)!.home];",
            ["/", "/a", "/"],
        ),
        ("const B = '/a'; const X = B + `/b` + \"/c\";", "/a/b/c"),
        (r"const X = ['it\'s', '\x41\u{1F331}\n', `\${}`];", ["it's", "A🌱\n", "${}"]),
        ("const X = [-1, +2, 0x1f, 1_000, .5, 1e3];", [-1, 2, 31, 1000, 0.5, 1000]),
        ("const X = {a: undefined, b: [undefined], c: /* why */ null};", {"b": [None], "c": None}),
        ("const A = 1; export default {a: A};", {"a": 1}),
        ("const A = 1; export {A as X};", 1),
        ("const X = 1; export {X};", 1),
        ("const A = 'a'; const X = `${A}\\t${1}!`;", "a\t1!"),
        (
            "const f = (a: T, b: 'v' | 'h' = 'v') => ({a, b}) as const; const X = [f('x'), f('y', 'h')];",
            [{"a": "x", "b": "v"}, {"a": "y", "b": "h"}],
        ),
        (
            "function f(id, more?) { return {id, ...(more ? {more} : {}), n: more ?? 0}; } const X = f(1);",
            {"id": 1, "n": 0},
        ),
        ("const f = (a, ...b) => [b, a]; const X = f(...[1, 2], 3);", [[2, 3], 1]),
        ("const f = (p) => ['a', 'b'].map((n, i) => `${p}.${n}${i}`); const X = f('x');", ["x.a0", "x.b1"]),
        ("const twice = n => [n, n]; const X = [1, 2].flatMap(twice);", [1, 1, 2, 2]),
        ("import {f} from './f'; const B = f(); const X = 1; export type T = typeof X; f();", 1),
    ],
)
def test_static_syntax(tmp_path, source, value):
    assert read(tmp_path, source).value == value


@pytest.mark.parametrize(
    ("source", "line", "message"),
    [
        ("const X = {\n a: make(),\n};", 2, "a call cannot be read"),
        ("import {A} from './a';\nconst X = [\n...A];", 3, "A is imported"),
        ("\nexport {X} from './a';", 2, "X is imported"),
        ("const A = [1];\nconst X = `a\n${A}`;", 3, "template substitution"),
        ("function f() { count++; return 1; }\nconst X = f();", 2, "a call cannot be read"),
        ("const f = async () => 1;\nconst X = f();", 2, "a call cannot be read"),
        ("const f = () =>\n Date.now();\nconst X = f();", 2, "a call cannot be read"),
        ("const f = () => A;\nconst g = (A) => f();\nconst X = g(1);", 1, "A is not a constant"),
        ("const f = (a) =>\nf(a);\nconst X = f(1);", 2, "nested deeper"),
        ("const A = [X];\nconst X = [A];", 2, "A -> X -> A"),
        ("let A = 1;\nconst X = A;", 2, "not a constant"),
        ("const ROUTES = 1;\nconst X = ROUTE;", 2, "Nearest: ROUTES"),
        ("const X = [];\nX.push(1);", 2, "may change the data"),
        ("const X = [];\nfunction add() { X.push(1); }\nadd();", 3, "may change the data"),
        ("const X = {\n get a() { return 1; } };", 2, "a method"),
        ("const X = {a: 1,\n a: 2};", 2, "appears twice"),
        ("const X = 1;\nconst X = 2;", 2, "declared twice"),
        ("const X = [1,\n, 2];", 2, "empty place"),
        ("const A = {};\nconst X = [...A];", 2, "only a list"),
        ("const A = {};\nconst X = A.b;", 2, "has no 'b'"),
        ("const X = 2 * 3;", 1, "this expression"),
        ("const X = {\n a: 1,\n b: = 2 };", 3, "syntax error"),
        ("const Y = 1;", 1, "no constant X"),
    ],
)
def test_what_cannot_be_read_names_its_line(tmp_path, source, line, message):
    with pytest.raises(TaskkitError, match=message) as caught:
        read(tmp_path, source)
    assert (caught.value.file, caught.value.line) == (tmp_path / "data.ts", line)


@pytest.mark.parametrize(
    ("first", "double"),
    [("[1]", "[...{0}, ...{0}]"), ("[1]", "[{0}, {0}]"), ("1", "{{a: {0}, b: {0}}}"), ("'ab'", "{0} + {0}")],
)
def test_constants_that_double_are_refused(tmp_path, first, double):
    lines = [f"const A{n + 1} = {double.format(f'A{n}')};" for n in range(40)]
    with pytest.raises(TaskkitError, match="expands past the limit") as caught:
        read(tmp_path, "\n".join([f"const A0 = {first};", *lines, "const X = A40;"]))
    assert 1 < caught.value.line < 42


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(TaskkitError, match="nested deeper"):
        read(tmp_path, f"const X = {'[' * 5000}{']' * 5000};")


def test_chosen_keys_are_read_beside_code(tmp_path):
    source = "import {Icon} from './i'; const B = {id: 'a', icon: Icon}; const X = {...B, run() {}, n: f()};"
    assert read(tmp_path, source, keys=["id"]).value == {"id": "a"}


def test_a_line_is_followed_through_constants(tmp_path):
    document = read(tmp_path, "const A = [{\n b: 1 }];\n" + "\n" * 400 + "const X = {\n a: [...A] };")
    assert [document.line_of(keys) for keys in [("a",), ("a", 0, "b"), ("a", 0, "absent")]] == [404, 2, 1]


def test_functions_that_double_their_calls_are_refused(tmp_path):
    lines = [f"const f{n + 1} = () => f{n}() ?? f{n}();" for n in range(22)]
    with pytest.raises(TaskkitError, match="past the limit"):
        read(tmp_path, "\n".join(["const f0 = () => null;", *lines, "const X = f22();"]))
