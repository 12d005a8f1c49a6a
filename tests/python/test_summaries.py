"""Flows through calls, loops and shared objects, with exact summaries, general ones, and the fewest that will do."""

from textwrap import dedent, indent

import pytest

from agentlint.code.engine import summaries, tables
from agentlint.code.engine.choices import pickers
from agentlint.code.engine.values import Data, Origin, Picked
from agentlint.code.ir import NOWHERE
from agentlint.model.facts import Unresolved
from tests.python.harnesses import fired
from tests.support import check, graph_of

ASK = (
    "import anthropic, os, json, shlex\ndef ask():\n    return anthropic.Anthropic().messages.create(model='m').text\n"
)
RUN = {"unsandboxed-execution"}
CHAIN = "".join(f"def s{n}(code): s{n + 1}(code)\n" for n in range(200)) + "def s200(code): exec(code)\n"
BOX = """
class Box:
    def __init__(self, code, label):
        self.code, self.label = code, label
def box(code): return Box(code, "pass")
def main():
    for _ in range(2): box("1"), box("2"), box("3")
    exec(box(ask()).{})
"""
JOB = "import dataclasses\n@dataclasses.dataclass\nclass Job:\n  code: str = 'pass'\n"
PIPE = """
def same(x): return x
def fixed(x): return 'ls'
def show(x): print(x)
def shell(x): os.system(x)
def pipe(first, then, x): then(first(x))
"""
REGISTRY = """
class Step:
    def go(self, text): pass
class Say(Step): pass
class Wait(Step): pass
class Stop(Step): pass
class Run(Step):
    def go(self, text): exec(text)
def take(step: {}, text): step.go(text)
def main(name): take(dict(a=Say(), b=Wait(), c=Stop(), d=Run())[name], ask())
"""


@pytest.fixture(params=["exact", "general", "spent"], autouse=True)
def tier(request, monkeypatch):
    if request.param == "general":
        monkeypatch.setattr(tables.Table, "admits", lambda *_, **__: False)
        monkeypatch.setattr(tables.Table, "admits_form", lambda *_, **__: False)
    elif request.param == "spent":
        monkeypatch.setattr(summaries, "SPENT_STEPS", -1)


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        (CHAIN + "s0(ask())", RUN),
        ("def same(x): return x\ndef main():\n  same(ask())\n  exec(same('pass'))", set()),
        ("def same(x): return x\ndef main():\n  same('pass')\n  exec(same(ask()))", RUN),
        ("def word(x): return shlex.quote(x)\ndef main(): word('a'), os.system('ls ' + word(ask()))", set()),
        ("def go(x): exec(x)\ndef main():\n  go('pass')\n  if (a := ask()) in ('x', 'y'): go(a)", set()),
        ("def go(x): exec(x)\ndef main():\n  if (a := ask()) in ('x', 'y'): go(a)\n  go(a)", RUN),
        ("def ok(x): return x in ('x', 'y')\ndef main():\n  ok(ask())\n  if ok(a := ask()): exec(a)", set()),
        ("def add(xs, x): xs.append(x)\ndef main():\n  add([], 1)\n  add(ys := [], ask())\n  exec(ys[0])", RUN),
        ("def down(x, n):\n  if n: return down(ask(), n - 1)\n  exec(x)\ndef main(n): down('pass', n)", RUN),
        ("def last(n): return ask() if n < 1 else str(last(n - 1))\ndef main(n): exec(last(n))", RUN),
        ("def main(jobs):\n  a = b = c = ''\n  for _ in jobs:\n    exec(a)\n    a = b\n    b = c\n    c = ask()", RUN),
        ("S = {1: ''}\ndef go():\n  if S[1]: exec(S[1])\ndef main():\n  go(), go()\n  S[1] = ask()\n  go()", RUN),
        ("class A:\n  code = ''\n  def go(self): exec(self.code)\n  def think(self): self.code = ask()", RUN),
        (
            "def on(f, x): f(x)\ndef a(x): pass\ndef b(x): exec(x)\ndef main(): on(a, 1), on(a, ask()), on(b, ask())",
            RUN,
        ),
        ("def go(a, b): exec(b)\ndef main(): go(1, 2), go(ask(), 2), go([ask()], 3), go(4, ask())", RUN),
        ("def go(**more): exec(more['c'])\ndef main(): go(a=1), go(b=ask()), go(c=ask())", RUN),
        ("def put(d, x): d['k'] = x\ndef main():\n  put({}, 1)\n  put(t := {'j': 1}, ask())\n  exec(t['k'])", RUN),
        ("def main(n): dict(a=os.stat, b=os.chdir, c=abs, d=len, e=min, f=os.system)[n](ask())", RUN),
        (JOB + "def fill(job): job.code = ask()\ndef main(): fill(Job()), fill(job := Job()), exec(job.code)", RUN),
        (
            JOB + "def go(job, x):\n  exec(job.code)\n  job.code = ask()\ndef main(): go(Job(), 1), go(Job(), ask())",
            set(),
        ),
        ("def main(x):\n  if (code := str(json.loads(ask()) or {})) in ('a', 'b'): exec(code)", set()),
        ("def go(x): exec(x)\ndef main(): go(int(ask())), go(ask())", RUN),
        ("def go(x): os.system('ls ' + x)\ndef main(): go(shlex.quote(ask())), go(shlex.quote(ask()))", set()),
        (REGISTRY.format("Say"), set()),
        (REGISTRY.format("Run"), RUN),
        (BOX.format("code"), RUN),
        (BOX.format("label"), set()),
    ],
    ids=range(27),
)
def test_flows(tmp_path, code, rules):
    assert fired(tmp_path, ASK + dedent(code)) == rules


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": ASK.replace("import anthropic, os", "import os, \\\n  anthropic") + "eval(ask())"},
        {"a.py": ASK + "\uff45\uff56\uff41\uff4c(ask())"},
        {"a.py": b"# coding: latin-1\n# \xe9\n" + (ASK + "eval(ask())").encode()},
        {"main.py": "import test_a", "test_a.py": ASK + "eval(ask())"},
        {"tools/anthropic.py": "", "tools/sums/a.py": ASK + "eval(ask())"},
    ],
    ids=["backslash", "full-width", "latin-1", "imported test", "namesake"],
)
def test_code_is_found_and_read_as_python_reads_it(tmp_path, files):
    assert [each.rule for each in check(tmp_path, files)] == [*RUN]


def test_an_object_that_a_constructor_only_keeps_is_the_callers_own(tmp_path):
    code = """
    class Safe: pass
    class Loose: pass
    class Runner:
        def __init__(self, mode): self.mode = mode
    def main():
        for _ in range(2): Runner(Safe()), Runner(Safe()), Runner(Safe())
        if isinstance(Runner({}()).mode, Loose): exec(ask())
    """
    assert fired(tmp_path, ASK + dedent(code).format("Loose")) == RUN
    assert fired(tmp_path, ASK + dedent(code).format("Safe")) == set()


@pytest.mark.parametrize("others", [2, 12])
@pytest.mark.parametrize(
    ("take", "quiet", "last"),
    [
        ("self.use(text)", "pass", "exec(text)"),
        ("self.pass_on(text)", "pass", "exec(text)"),
        ("exec(self.use(text))", "return 'pass'", "return text"),
        ("self.text = text; self.use(1)", "pass", "exec(self.text)"),
    ],
    ids=["called", "called further down", "returns", "reads a field"],
)
def test_the_override_of_one_of_many_subclasses_is_followed(tmp_path, others, take, quiet, last):
    code = f"{ASK}class Base:\n  def __init__(self): pass\n  def take(self, text): {take}\n"
    code += "  def pass_on(self, text): self.use(text)\n"
    code += "".join(f"class C{n}(Base):\n  def use(self, text): {quiet}\n" for n in range(others))
    code += f"class Last(Base):\n  def use(self, text): {last}\ndef main():\n"
    code += "".join(f"  C{n}().take(ask())\n" for n in range(others))
    assert fired(tmp_path, code) == set()
    assert fired(tmp_path, f"{code}  Last().take(ask())") == RUN
    assert not graph_of(tmp_path, {}).facts(Unresolved)


@pytest.mark.parametrize(("last", "rules"), [("exec", RUN), ("print", set())])
def test_a_shared_method_reaches_the_override_of_each_object_in_a_choice(tmp_path, last, rules):
    code = f"{ASK}class Base:\n  def __init__(self): pass\n  def take(self, text): getattr(self, 'use')(text)\n"
    code += "".join(
        f"class C{n}(Base):\n  def use(self, text): {last if n == 9 else 'print'}(text)\n" for n in range(10)
    )
    made = ", ".join(f"c{n}=C{n}()" for n in range(10))
    assert fired(tmp_path, f"{code}def main(name): dict({made})[name].take(ask())") == rules


@pytest.mark.parametrize(
    ("declared", "rules"),
    [
        ("Say", set()),
        ("Say | None", set()),
        ("typing.Optional[Say]", set()),
        ("typing.Union[Say, Run]", RUN),
        ("Any", RUN),
    ],
)
def test_a_costly_result_is_one_of_the_classes_that_its_annotation_admits(tmp_path, monkeypatch, declared, rules):
    monkeypatch.setattr(summaries, "SPENT_STEPS", -1)
    pick = f"def pick(name) -> {declared}: return dict(a=Say(), b=Wait(), c=Stop(), d=Run())[name]\n"
    steps = REGISTRY.partition("def take")[0]
    assert fired(tmp_path, f"import typing\n{ASK}{steps}{pick}def main(name): pick(name).go(ask())") == rules


@pytest.mark.parametrize("others", [2, 8])
def test_an_annotation_that_is_wrong_loses_no_taint(tmp_path, others):
    texts = "".join(f"t{n}='{n}', " for n in range(others))
    code = f"def go(code: str): exec(code[0])\ndef main(n): go(dict({texts}a=int(ask()), b=[ask()])[n])"
    assert fired(tmp_path, ASK + code) == RUN


def test_what_a_main_block_sets_does_not_hold_for_those_that_import_the_module(tmp_path):
    code = "DRY = False\ndef act():\n  if not DRY: exec(ask())\nif __name__ == '__main__':\n  DRY = True\n"
    assert fired(tmp_path, ASK + code) == RUN


def test_a_program_runs_once_every_module_has_been_loaded(tmp_path):
    files = {
        "app.py": "import kinds\nif __name__ == '__main__':\n  exec(kinds.KINDS['remote']())\n",
        "kinds.py": "import anthropic\nKINDS = {}\n",
        "remote.py": f"import kinds\n{ASK}kinds.KINDS['remote'] = ask\n",
    }
    assert {each.rule for each in check(tmp_path, files)} == RUN


def test_a_part_of_a_reply_whose_shape_was_lost_picks_no_agent(tmp_path, monkeypatch):
    monkeypatch.setattr(summaries, "SPENT_STEPS", -1)
    send = "def send(job): anthropic.Anthropic().messages.create(model='m', system=os.environ[job['kind']], tools=[])\n"
    calls = "".join(f"send(dict(kind='s', {name}=ask()))\n" for name in "abc")
    assert fired(tmp_path, f"{ASK}{send}def main():\n{indent(calls, '  ')}") == set()


def test_a_record_that_widening_drops_may_have_had_any_constant(tmp_path):
    record = "import dataclasses\n@dataclasses.dataclass\nclass Act:\n  kind: str\n  text: str\n"
    parse = "def parse(n):\n" + "".join(f"  if n == {n}: return Act('k{n}', ask())\n" for n in range(6))
    assert fired(tmp_path, f"{ASK}{record}{parse}def main(n):\n  if (x := parse(n)).kind == 'k5': exec(x.text)") == RUN


def test_a_completion_by_a_client_that_cannot_be_seen_is_a_reply(tmp_path):
    code = "def main(llm): exec(llm.completion(model='m', {}=[]).choices[0].message.content)"
    assert fired(tmp_path, ASK + code.format("messages")) == RUN
    assert fired(tmp_path, ASK + code.format("words")) == set()


@pytest.mark.parametrize(
    ("code", "rules"),
    [
        (PIPE + "def main(): pipe(same, show, ask()), pipe(fixed, shell, ask()), pipe(same, shell, ask())", RUN),
        (
            "def fill(xs, a, b): xs.append(b)\n"
            "def main():\n  fill([], ask(), 1), fill([], ask(), 2)\n  fill(ys := [], 1, ask())\n  exec(ys[0])",
            RUN,
        ),
        (
            "def plan(a, b): return {'title': a, 'code': 'pass'}\n"
            "def main(): plan(ask(), 1), plan(ask(), 2), exec(plan(1, ask())['code'])",
            set(),
        ),
        (
            "import dataclasses\n@dataclasses.dataclass\nclass Job:\n  label: str = ''\n  code: str = ''\n"
            "def go(job): exec(job.code)\ndef main(): go(Job(ask())), go(Job(ask())), go(Job(code=ask()))",
            RUN,
        ),
        (
            "def parse(n):\n"
            + "".join(f"  if n == {n}: return {{'kind': 'k{n}', 'text': ask()}}\n" for n in range(14))
            + "def main(n):\n  if (x := parse(n))['kind'] == 'k13': exec(x['text'])",
            RUN,
        ),
        (
            "class Desk:\n  def __init__(self): self.code = 'pass'\n"
            "  def plan(self, t): return {'title': t, 'code': self.code}\n"
            "def main():\n  d = Desk()\n  d.plan(ask()), d.plan(ask())\n  d.code = ask()\n"
            "  exec(d.plan(ask())['code'])",
            RUN,
        ),
    ],
    ids=["new pair", "list filled", "unused", "other field", "many kinds", "field in a result"],
)
def test_a_later_call_is_not_taken_for_an_earlier_one(tmp_path, code, rules):
    assert fired(tmp_path, ASK + code) == rules


def test_a_summary_that_waits_is_computed_for_taint_that_came_later(tmp_path):
    code = """
    class Desk:
        def __init__(self): self.note = ''
        def go(self, text):
            print(text)
            if self.note: exec(self.note)
    def main():
        desk = Desk()
        desk.go(ask()), desk.go([ask()])
        desk.note = ask()
        desk.go(ask())
    """
    assert fired(tmp_path, ASK + dedent(code)) == RUN


def test_every_field_of_many_records_of_one_class_keeps_its_taint(tmp_path):
    names = "abcdefghijklm"
    record = "import dataclasses\n@dataclasses.dataclass\nclass R:\n" + "".join(f"  {n}: str = ''\n" for n in names)
    made = ", ".join(f"{n}=R({n}=ask())" for n in names)
    assert fired(tmp_path, f"{ASK}{record}def main(k): exec(dict({made})[k].m)") == RUN


def test_taint_goes_round_the_innermost_of_many_loops(tmp_path):
    loops = "".join(f"{' ' * n}for _ in jobs:\n{' ' * n} a{n} = ''\n" for n in range(1, 25))
    body = "".join(f"{' ' * 25}{line}\n" for line in ("for _ in jobs:", " exec(a24)", " a24 = ask()"))
    assert fired(tmp_path, f"{ASK}def main(jobs):\n{loops}{body}") == RUN


def test_a_large_program_is_analysed_with_no_notice(tmp_path):
    step = "def s{0}(x, y):\n" + "  if y: x = x + y\n" * 20 + "  return s{1}(x, 1), s{1}(y, x), s{1}([x], ask())\n"
    files = {"a.py": ASK + "".join(step.format(n, n + 1) for n in range(40)) + "def s40(x, y): exec(y)\n"}
    assert fired(tmp_path, files) == RUN
    assert not graph_of(tmp_path, files).facts(Unresolved)


@pytest.mark.parametrize(("own", "added", "rules"), [("exec", "print", set()), ("print", "exec", RUN)])
def test_a_large_base_class_looks_up_the_methods_of_its_subclasses(tmp_path, own, added, rules):
    base = "class Base:\n" + "".join(f"  def m{n}(self): pass\n" for n in range(40))
    base += f"  def inner(self, text): {own}(text)\n  def take(self): getattr(self, ask())(ask())\n"
    code = f"{ASK}{base}class Desk(Base):\n  def tool(self, text): {added}(text)\nDesk().take()\n"
    assert fired(tmp_path, code) == rules


def test_a_recursive_call_with_another_callback_is_followed(tmp_path):
    walk = "def walk(node, visit, x):\n  visit(x)\n  for each in node: walk(each, run if each else show, ask())\n"
    callbacks = "def show(x): print(x)\ndef run(x): exec(x)\n"
    assert fired(tmp_path, f"{ASK}{callbacks}{walk}def main(tree): walk(tree, show, 'x')") == RUN


def test_data_from_one_place_that_picks_a_value_has_one_order():
    origin = Origin(NOWHERE)
    found = [Data(NOWHERE, origin, (number,)) for number in range(50)]
    assert pickers(frozenset(map(Picked, found))) == found


def test_two_paths_from_one_shared_helper_are_not_one_file(tmp_path):
    code = """
    import subprocess
    def place(name): return os.path.join("/srv", name)
    def keep(text): open(place("notes.txt"), "w").write(text)
    def start(): subprocess.run(["python", place("setup.py")])
    def main(): keep(ask()), start()
    """
    assert not fired(tmp_path, ASK + dedent(code))
