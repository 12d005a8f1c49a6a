"""Features of Python and of its libraries that carry a value. Each case has a hole for a reply or for a constant."""

from textwrap import dedent

import pytest

from agentlint.model.facts import Unresolved
from tests.python.harnesses import fired
from tests.support import graph_of

PRELUDE = """\
import asyncio, collections, contextvars, copy, dataclasses, datetime, functools, heapq, json, os, re, threading, uuid
import anthropic, chainlit, fastapi, pydantic, streamlit as st
def ask(): return anthropic.Anthropic().messages.create(model="m").content[0].text
def run(line): os.system(line)
"""
CARRIERS = {
    "defaultdict": "log = collections.defaultdict(list)\nlog[input()].append(HOLE)\nrun(log[input()][-1])",
    "defaultdict by name": """
        log = collections.defaultdict(list)
        log["notes"].append(ask()), log["steps"].append(HOLE)
        run(log["steps"][0])
    """,
    "defaultdict of listeners": """
        listeners = collections.defaultdict(list)
        listeners[input()].append(run)
        for each in listeners[input()]: each(HOLE)
    """,
    "session state": "st.session_state.note, st.session_state.step = ask(), HOLE\nrun(st.session_state['step'])",
    "session flag": """
        st.session_state.is_ready = False
        if st.session_state.is_ready: run(HOLE)
    """,
    "user session": "chainlit.user_session.set('step', HOLE)\nrun(chainlit.user_session.get('step'))",
    "context variable": """
        STEP = contextvars.ContextVar("step")
        def later(): run(STEP.get())
        later(), STEP.set(HOLE), later()
    """,
    "worker that starts first": """
        async def work(jobs):
            while True: run(await jobs.get())
        async def main():
            jobs = asyncio.Queue()
            asyncio.create_task(work(jobs))
            await jobs.put(HOLE)
    """,
    "after a task that never ends": """
        async def beat():
            while True: await asyncio.sleep(1)
        async def main():
            asyncio.create_task(beat())
            run(HOLE)
    """,
    "beside a task that checks it": """
        async def watch(line):
            if line != "ls": raise ValueError
            while True: await asyncio.sleep(1)
        async def main():
            asyncio.create_task(watch(line := HOLE))
            run(line)
    """,
    "background task": "def serve(later: fastapi.BackgroundTasks): later.add_task(run, HOLE)",
    "timer": "threading.Timer(5, run, [HOLE]).start()",
    "reduce": "functools.reduce(lambda _, each: run(each), [HOLE], None)",
    "heap": "jobs = []\nheapq.heappush(jobs, HOLE)\nrun(heapq.heappop(jobs))",
    "slice": "steps = ['ls']\nsteps[:] = [HOLE]\nrun(steps[0])",
    "substitution": "re.sub('<do>(.*)</do>', lambda found: run(found.group(1)), HOLE)",
    "globals": "globals()['run'](HOLE)",
    "locals": "def go(step): run('{step} -v'.format(**locals()))\ngo(HOLE)",
    "exception": """
        class Step(Exception):
            def __init__(self, line): self.line = line
        def decide(): raise Step(HOLE)
        try: decide()
        except Step as step: run(step.line)
    """,
    "diamond": """
        class Base:
            def act(self, line): pass
        class Quiet(Base): pass
        class Shell(Base):
            def act(self, line): run(line)
        class Both(Quiet, Shell): pass
        Both().act(HOLE)
    """,
    "mixin": """
        class Timed:
            def act(self, line): super().act(line)
        class Shell:
            def act(self, line): run(line)
        class Both(Timed, Shell): pass
        Both().act(HOLE)
    """,
    "setter": """
        class Job:
            @property
            def line(self): return ""
            @line.setter
            def line(self, value): self._words = value
        job = Job()
        job.line = HOLE
        run(job._words)
    """,
    "item": """
        class Board:
            def __setitem__(self, key, value): self.last = value
        board = Board()
        board["a"] = HOLE
        run(board.last)
    """,
    "iterator": """
        class Stream:
            def __iter__(self): return self
            def __next__(self):
                if input(): raise StopIteration
                return HOLE
        for each in Stream(): run(each)
    """,
    "hooks of a model": """
        class Job(pydantic.BaseModel):
            said: str
            line: str = ""
            _lines: list = pydantic.PrivateAttr(default_factory=list)
            def model_post_init(self, context): self._lines.append(self.said)
            @pydantic.model_validator(mode="after")
            def settle(self): self.line = self._lines[0]
        run(Job(said=HOLE).line)
    """,
    "copy of a table": """
        plan = {"step": {"line": HOLE}}
        copy.deepcopy(plan)["step"]["line"] = ask()
        run(plan["step"]["line"])
    """,
    "copy of a record": """
        @dataclasses.dataclass
        class Job: line: str
        job = Job(HOLE)
        other = copy.copy(job)
        other.line = "ls"
        run(job.line)
    """,
    "copy that is made again": """
        @dataclasses.dataclass
        class Job: line: str
        job = Job("ls")
        def later(): run(copy.copy(job).line)
        later()
        job.line = HOLE
        later()
    """,
    "flag in a context variable": """
        IS_ON = contextvars.ContextVar("is_on", default=True)
        def stop(): IS_ON.set(False)
        def step():
            if IS_ON.get(): run(HOLE)
    """,
    "flag in a table of the session": """
        st.session_state.settings = {"is_on": False}
        if st.session_state.settings.get("is_on"): run(HOLE)
    """,
    "key with a start": """
        st.session_state[f"note_{input()}"], st.session_state[f"step_{input()}"] = ask(), HOLE
        run(st.session_state.step_1)
    """,
    "name with a start": "def do_it(_): run(HOLE)\nglobals()[f'do_{input()}'](ask())",
    "setter of one of two": """
        class Strict:
            line = property(lambda self: "")
            @line.setter
            def line(self, value):
                if value != "ls": raise ValueError
        class Loose: pass
        job = Strict() if input() else Loose()
        job.line = line = HOLE
        run(line)
    """,
    "validator that is overridden": """
        class Strict(pydantic.BaseModel):
            line: str
            @pydantic.model_validator(mode="after")
            def check(self):
                if self.line != "ls": raise ValueError
        class Loose(Strict):
            def check(self): pass
        run(Loose(line=HOLE).line)
    """,
    "job": "import multiprocessing as mp\nmp.Pool().apply_async(print, [ask()], callback=run)\n"
    "mp.Pool().apply_async(run, [HOLE])",
    "shallow copy": "plan = {'step': {}}\ncopy.copy(plan)['step']['line'] = HOLE\nrun(plan['step']['line'])",
}
TOOL = """\
import datetime, sqlite3, uuid
from mcp.server.fastmcp import FastMCP
COLUMNS = {"day", "total"}
@FastMCP("sales").tool()
def report(given: KIND):
    CHECK
    return sqlite3.connect("sales.db").execute(f"select {','.join(given)} from sales limit 9").fetchall()
"""


@pytest.mark.parametrize("name", CARRIERS)
@pytest.mark.parametrize(("hole", "rules"), [("ask()", {"unsandboxed-execution"}), ("'ls'", set())])
def test_a_value_is_carried(tmp_path, name, hole, rules):
    assert fired(tmp_path, PRELUDE + dedent(CARRIERS[name]).replace("HOLE", hole)) == rules


def test_a_reply_picks_among_the_functions_of_a_module(tmp_path):
    main = PRELUDE.replace("def run(line): os.system(line)", "from shell import run") + "run('ls')\n"
    files = {"a.py": main + "globals()[ask()](ask())", "shell.py": "import os\ndef run(line): os.system(line)"}
    assert fired(tmp_path, files) == {"unsandboxed-execution"}


def test_two_apps_do_not_share_a_session(tmp_path):
    files = {"a.py": PRELUDE + "st.session_state.step = ask()", "b.py": PRELUDE + "run(st.session_state.step)"}
    assert fired(tmp_path, files) == set()


def test_a_lookup_of_subclasses_is_listed(tmp_path):
    graph = graph_of(tmp_path, {"a.py": PRELUDE + "class Base: pass\nfor each in Base.__subclasses__(): each(ask())"})
    assert [each.what for each in graph.facts(Unresolved)] == ["the subclasses that are looked up here"]


def test_a_coroutine_that_always_raises_ends_its_callers_path(tmp_path):
    code = """
        async def refuse(): raise ValueError
        if (line := ask()) not in ("ls", "pwd"): asyncio.run(refuse())
        run(line)
    """
    assert fired(tmp_path, PRELUDE + dedent(code)) == set()


def test_a_worker_that_others_feed_waits_for_its_work(tmp_path):
    code = """
        async def work(jobs):
            while True: print(await jobs.get(), ask())
        async def main():
            jobs = asyncio.Queue()
            asyncio.create_task(work(jobs))
            await jobs.put(ask())
    """
    assert fired(tmp_path, PRELUDE + dedent(code)) == set()


@pytest.mark.parametrize(
    ("kind", "check", "is_safe"),
    [
        ("list[str]", "pass", False),
        ("list[str]", "if not set(given) <= COLUMNS: return", True),
        ("list[str]", "if set(given) <= COLUMNS: return", False),
        ("list[str]", "if not COLUMNS <= set(given): return", False),
        ("list[str]", "if not set(given).issubset(COLUMNS): return", True),
        ("list[str]", "if not COLUMNS.issuperset(given): return", True),
        ("list[str]", "if set(given) - COLUMNS: return", True),
        ("list[str]", "if set(given) & COLUMNS: return", False),
        ("list[str]", "given = set(given) - COLUMNS", False),
        ("dict", "if set(given) - COLUMNS: return\n    given = given.values()", False),
        ("str", 'if not set(given) <= {"a", "\'"}: return', False),
        ("str", "pass", False),
        ("str", "datetime.datetime.strptime(given, given)", False),
        ("str", "datetime.datetime.strptime(given, '%Y')", True),
        ("str", "uuid.UUID(given)", True),
        ("str", "given = filter(str.isalnum, given)", True),
    ],
)
def test_guards(tmp_path, kind, check, is_safe):
    found = fired(tmp_path, TOOL.replace("KIND", kind).replace("CHECK", check))
    assert found == (set() if is_safe else {"tool-argument-injection"})
