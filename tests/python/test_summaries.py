"""Flows through calls, loops and shared objects, with exact summaries, general ones, and the fewest that will do."""

from textwrap import dedent

import pytest

from agentlint.code.engine import summaries, tables
from agentlint.model.facts import Unresolved
from tests.python.harnesses import fired
from tests.support import check, graph_of

ASK = "import anthropic, os, shlex\ndef ask():\n    return anthropic.Anthropic().messages.create(model='m').text\n"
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
        monkeypatch.setattr(tables.Table, "admits", lambda *_: False)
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
        (REGISTRY.format("Say"), set()),
        (REGISTRY.format("Run"), RUN),
        (BOX.format("code"), RUN),
        (BOX.format("label"), set()),
    ],
    ids=range(22),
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


def test_a_program_past_its_budget_says_so_once_and_keeps_its_flows(tmp_path, monkeypatch):
    monkeypatch.setattr("agentlint.code.engine.interpreter._PRECISE_STEPS", 0)
    monkeypatch.setattr("agentlint.code.engine.interpreter._PRECISE_STEPS_A_CHARACTER", 0)
    files = {"a.py": ASK + "def go(x):\n" + "  print(x)\n" * 150 + "  exec(x)\ndef main(): go(1), go(2), go(ask())\n"}
    assert fired(tmp_path, files) == RUN
    [notice] = graph_of(tmp_path, files).facts(Unresolved)
    assert "too large to follow" in notice.what
