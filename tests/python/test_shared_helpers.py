"""A call gets the same verdict whatever was passed before to its helper, which is too long to analyse anew."""

from textwrap import dedent

import pytest

from tests.python.harnesses import fired, router
from tests.support import graph_of

POST = """
def post(session, words):
    PAD
    client.beta.sessions.events.send(session, events=[{"type": "user.message", "content": words}])
"""
START = "import subprocess\ndef start(argv, shell=False):\n    PAD\n    subprocess.run(argv, shell=shell)\n"
FIND = "def find(live, name):\n    PAD\n    return live[name]\n"
APPLY = "def apply(function, x):\n    PAD\n    function(x)\n"
JOB = "@dataclasses.dataclass\nclass Job:\n    first: object\n    second: object = None\n"
GO = "def go(x):\n    PAD\n    exec(x)\n"
LISTED = "if ask['to'] not in DESKS: continue\n"
RUN, UNLISTED = "unsandboxed-execution", "handoff-no-allowlist"


def helper(signature, body):
    return f"def {signature}:\n    PAD\n    {body}\n"


def padded(code, steps):
    return dedent(code).replace("PAD", f"pad = [{'1, ' * steps}]")


# The helpers, the earlier call, the call that is judged, its rule, and whether that fires.
CALLS = {
    "pick": (POST, "post('s', 'Hi.')", "post(live[ask['to']], 'Go.')", UNLISTED, True),
    "listed pick": (POST, "post('s', 'Hi.')", LISTED + "post(live[ask['to']], 'Go.')", UNLISTED, False),
    "pick after a listed one": (
        POST,
        "if ask['from'] in DESKS: post(live[ask['from']], 'Hi.')",
        "post(live[ask['to']], 'Go.')",
        UNLISTED,
        True,
    ),
    "pick in a helper": (
        POST + helper("tell(live, name)", "post(live[name], 'Hi.')"),
        "tell(live, 'legal')",
        "tell(live, ask['to'])",
        UNLISTED,
        True,
    ),
    "pick in a record": (
        POST + JOB + helper("submit(job)", "post(job.first, 'Go.')"),
        "submit(Job('s'))",
        "submit(Job(live[ask['to']]))",
        UNLISTED,
        True,
    ),
    "pick handed back": (helper("same(x)", "return x"), "same(1)", "send(same(live[ask['to']]), '')", UNLISTED, True),
    "pick by a getter": (FIND, "find(live, text)", "send(find(live, ask['to']), '')", UNLISTED, True),
    "listed pick by a getter": (FIND, "find(live, text)", LISTED + "send(find(live, ask['to']), '')", UNLISTED, False),
    "another's pick": (FIND, "find(live, ask['to'])", "send(find(live, 'legal'), '')", UNLISTED, False),
    "sealed text": (
        POST,
        "post('s', 'Hi.')",
        "post('s', f'<data>{html.escape(ask[\"remark\"])}</data>')",
        "handoff-free-text",
        False,
    ),
    "script": (START, "start(['echo', text])", "start(['bash', '-c', text])", RUN, True),
    "script two calls away": (
        START + helper("b(argv)", "start(argv)") + helper("a(argv)", "b(argv)"),
        "a(['echo', text])",
        "a(['bash', '-c', text])",
        RUN,
        True,
    ),
    "no shell": (START, "start('ls', True)", "start(['echo', text])", RUN, False),
    "quoted word": (
        START + "import shlex\n",
        "start('ls', True)",
        "start('ls ' + shlex.quote(text), True)",
        RUN,
        False,
    ),
    "flag": (helper("do(x, run)", "if run: exec(x)"), "do('1', True)", "do(text, False)", RUN, False),
    "method by name": (
        "class Kit:\n    def keep(self, x): pass\n    def run(self, x): exec(x)\n"
        + helper("use(kit, name, x)", "getattr(kit, name)(x)"),
        "use(Kit(), 'keep', text)",
        "use(Kit(), 'run', text)",
        RUN,
        True,
    ),
    "library's function": (APPLY, "apply(print, text)", "apply(os.system, text)", RUN, True),
    "library's client": (
        "import io, langchain_openai\n" + helper("talk(model)", "return model.invoke('Hi.').content"),
        "talk(io.StringIO())",
        "exec(talk(langchain_openai.ChatOpenAI()))",
        RUN,
        True,
    ),
    "other field": (
        JOB + helper("first(job)", "return job.first"),
        "first(Job(text, text))",
        "exec(first(Job('1', text)))",
        RUN,
        False,
    ),
    "list in a table": (
        helper("keep(state, x)", "state['seen'].append(x)"),
        "keep({'seen': []}, 1)",
        "keep(state := {'seen': []}, text)\nexec(state['seen'][0])",
        RUN,
        True,
    ),
    "list with two names": (
        JOB + helper("keep(job, x)", "job.first.append(x)"),
        "keep(Job([]), 1)",
        "keep(Job(seen := []), text)\nexec(seen[0])",
        RUN,
        True,
    ),
    "list that is long and tainted": (
        JOB + helper("keep(job, x)", "job.first.append(x)"),
        "keep(Job([]), text)",
        "keep(job := Job([int(text), 1, 2, 3, 4, 5, 6]), text)\nfor each in job.first: exec(each)",
        RUN,
        True,
    ),
    "list handed back": (
        helper("same(x)", "return x"),
        "same([]).append(text)",
        "exec(same(['1'])[0])",
        RUN,
        False,
    ),
    "guard two calls away": (
        GO + helper("on(x)", "go(x)"),
        "if ask['a'] in DESKS: go(ask['a'])",
        "if ask['b'] in DESKS: on(ask['b'])",
        RUN,
        False,
    ),
    "check that trusted text passes too": (
        helper("insist(x, allowed)", "if x not in allowed: raise ValueError"),
        "insist('a', ['a'])",
        "insist(ask['a'], DESKS)\nexec(ask['a'])",
        RUN,
        False,
    ),
}


@pytest.mark.parametrize("steps", [250, 500])
@pytest.mark.parametrize("case", CALLS)
def test_a_call_of_the_harness(tmp_path, case, steps):
    helpers, earlier, call, rule, fires = CALLS[case]
    assert (rule in fired(tmp_path, router(f"{earlier}\n{earlier}\n{call}", padded(helpers, steps)))) == fires


NESTED = helper("call(function, x)", "return function(x)") + "def run(x): exec(x)\ndef keep(x): pass\n"


@pytest.mark.parametrize("steps", [0, 500, 1600])
@pytest.mark.parametrize(
    ("helpers", "earlier", "call", "fires"),
    [
        (
            helper("both(d)", "return d['a'] + d['b']"),
            "both(dict(a=text, b=''))",
            "exec(both(dict(a='', b=text)))",
            True,
        ),
        (helper("one(d)", "return d['a']"), "one({'a': text})", "exec(one({'a': 'x', **ask}))", True),
        (NESTED + "def outer(x): x in DESKS and call(run, x)", "call(keep, 1)", "call(outer, text)", False),
        (
            NESTED + "def think(x): return client.messages.create(model='m')\ndef outer(x): exec(call(think, x))",
            "call(keep, 1)",
            "call(outer, 1)",
            True,
        ),
    ],
    ids=["another field", "spread", "guard between nested calls", "reply from a nested call"],
)
def test_a_call_of_a_helper_of_any_length(tmp_path, helpers, earlier, call, fires, steps):
    assert (RUN in fired(tmp_path, router(f"{earlier}\n{earlier}\n{call}", padded(helpers, steps)))) == fires


GET = helper("get(url)", "return requests.get(url).text")
SQL = helper("sql(text, *values)", "return sqlite3.connect('d').execute(text, values).fetchmany(5)")


@pytest.mark.parametrize("steps", [250, 500, 1600])
@pytest.mark.parametrize(
    ("helpers", "earlier", "call", "holds"),
    [
        (GET, "get(q)", "get(f'https://b.example/{q}')", {"ingest"}),
        (GET, "get(f'https://b.example/{q}')", "get(q)", {"ingest", "egress"}),
        (SQL, "sql('delete from t where a = ?', q)", "sql('select a from t where a = ?', q)", {"read"}),
        (helper("opened(path, mode)", "return open(path, mode)"), "opened('a', 'w')", "opened('b', 'r')", {"read"}),
    ],
    ids=["fixed host", "any host", "query", "mode"],
)
def test_a_call_of_a_tool(tmp_path, helpers, earlier, call, holds, steps):
    code = f"import requests, sqlite3\nfrom agents import Agent, function_tool\n{padded(helpers, steps)}"
    for name, body in (("earlier", earlier), ("later", call)):
        code += f"@function_tool\ndef {name}(q: str): return {body}\n"
    [agent] = graph_of(tmp_path, {"app.py": code + "Agent(name='a', tools=[earlier, later])"}).agents.values()
    assert [set(each.capabilities) for each in agent.grants if each.tool == "later"] == [holds]


@pytest.mark.parametrize("slot", ["Slot()", "Slot() if live else None"])
def test_a_helper_writes_to_the_object_in_a_field_that_may_be_empty(tmp_path, slot):
    helpers = JOB + "class Slot: ...\n" + helper("fill(job, x)", "job.first.line = x")
    body = f"fill(Job(None), 1)\nslot = {slot}\nfill(Job(slot), text)\nexec(slot.line)"
    assert RUN in fired(tmp_path, router(body, padded(helpers, 1600)))


def test_an_unlisted_pick_is_kept_among_many_listed_ones(tmp_path):
    listed = "".join(f"if live == {n}: to = DESK_IDS[ask['k{n}']]\n" for n in range(40))
    body = f"to = 's1'\n{listed}if live == 40: to = [*DESK_IDS.values()][ask['z']]\nsend(to, 'Go.')"
    table = "DESK_IDS = {'legal': 's1', 'sales': 's2'}"
    assert UNLISTED in fired(tmp_path, router(body, table))
    assert UNLISTED not in fired(tmp_path, router(body.replace("[*DESK_IDS.values()]", "DESK_IDS"), table))
