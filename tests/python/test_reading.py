"""Which files are read, where findings point, and input that is broken or hostile."""

import json
import subprocess
import sys

import libcst
import pytest

from agentlint.model.facts import Unresolved
from agentlint.model.schemas import ReplyCheck
from tests.python.harnesses import fired
from tests.runtime.proof.harnesses import HARNESSES
from tests.support import check, cli, graph_of, text_at, write

ASK = "import anthropic\ndef ask():\n    return anthropic.Anthropic().messages.create(model='m').content[0].text\n"


@pytest.mark.parametrize("saved", [str.encode, lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()])
def test_a_finding_points_at_its_token(tmp_path, saved):
    source = ASK + "x = ('eval', # eval é\n  f'{1:#x} eval', (eval) (ask()))\n"
    [finding] = check(tmp_path, {"a.py": saved(source)})
    assert finding.at[1:] == (5, 20, 5, 24)
    assert [each.at.line for each in finding.flow] == [3, 5]


def test_importers_and_re_exports_are_followed(tmp_path):
    files = {
        "src/kit/__init__.py": "from .llm import *\n",
        "src/kit/llm.py": "from . import cycle\n" + ASK,
        "src/kit/cycle.py": "import kit.llm\n",
        "scripts/go.py": "import kit as k\nfrom os import system as run\nrun(k.ask())\n",
        "scripts/unrelated.py": "def broken(:\n",
        "tests/test_go.py": ASK + "eval(ask())\n",
    }
    [finding] = check(tmp_path, files)
    assert (finding.at.path, text_at(tmp_path, finding.at)) == ("scripts/go.py", "run")


def test_notebook_cells_share_their_variables(tmp_path):
    cells = ["%pip install anthropic\n!ls", ASK, "%%bash\nls -l |", 'print("é\\n"); exec(ask())']
    notebook = {"cells": [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in cells]}
    [finding] = check(tmp_path, {"a.ipynb": json.dumps(notebook, indent=1).encode()})
    assert text_at(tmp_path, finding.at) == "exec"


def test_a_syntax_error_is_reported_and_the_run_goes_on(tmp_path):
    findings = check(tmp_path, {"a.py": "import anthropic\n\ndef f(:\n", "b.py": ASK + "eval(ask())\n"})
    assert {(each.rule, each.at.line) for each in findings} == {("parse-error", 3), ("unsandboxed-execution", 4)}


@pytest.mark.parametrize(
    "code",
    [
        "type A[T: int = str, *Ts, **P] = list[T]\nclass B[T](C[T]): pass",
        """x = f"{"a" + f"{'\\n'.join(b)}"} {c # note\n}" """,
        "try: pass\nexcept A, B: pass",
        """x = t"{a!r} don't" Rt'b' """,
        "lazy import json\nlazy from os import path",
        "x = [*a for a in b], {**a for a in b}",
        '# %%\nx = """\n!important"""',
    ],
)
def test_newer_syntax_is_read(tmp_path, code):
    if ("lazy" in code or "*a for" in code) and not hasattr(libcst, "LazyImport"):
        pytest.skip("this libcst is older than Python 3.15")
    files = {"a.py": f"{ASK}{code}\neval(ask())\n"}
    [finding] = check(tmp_path, files)
    assert text_at(tmp_path, finding.at) == "eval"
    assert not graph_of(tmp_path, files).facts(Unresolved)


@pytest.mark.parametrize("code", ["(é): int = 1", "class A(*b, c=1, *d): pass"])
def test_a_statement_that_libcst_refuses_costs_only_itself(tmp_path, code):
    files = {"a.py": f"{ASK}@mark\ndef f():\n    {code}\n    eval(ask())\n"}
    [finding] = check(tmp_path, files)
    assert text_at(tmp_path, finding.at) == "eval"
    assert [text_at(tmp_path, each.at) for each in graph_of(tmp_path, files).facts(Unresolved)] == [code]


def test_newer_syntax_is_not_blamed_for_a_later_error(tmp_path):
    [finding] = check(tmp_path, {"a.py": "import anthropic\ntype A = int\n\n\nx = 1 2\n"})
    assert (finding.rule, finding.at.line) == ("parse-error", 5)


def test_a_cell_may_be_indented(tmp_path):
    notebook = {"cells": [{"cell_type": "code", "source": each} for each in (ASK, "  x = ask()\n  exec(x)\ny = 1")]}
    [finding] = check(tmp_path, {"a.ipynb": json.dumps(notebook).encode()})
    assert text_at(tmp_path, finding.at) == "exec"


@pytest.mark.parametrize(
    "code",
    [
        "(" * 9000 + ")" * 9000,
        "1" + "+1" * 90000,
        "not " * 90000 + "x",
        "x" + ".y()" * 90000,
        "f'{" + "-" * 90000 + "1}'",
    ],
    ids=range(5),
)
def test_nesting_that_would_overflow_the_parser(tmp_path, code):
    assert fired(tmp_path, f"import anthropic\nx = {code}\n") == {"parse-error"}


def test_recursion_and_fan_out_terminate(tmp_path):
    fan = "".join(f"def f{n}(x):\n    return f{n + 1}([x]) + f{n + 1}([x]) + f0(x)\n" for n in range(25))
    doubling = "s = ask()\n" + "s = [s, s] if s else s + s\n" * 60
    files = {"a.py": f"{ASK}{fan}def f25(x): eval(x)\nf0(ask())\n{doubling}print(s)\n"}
    assert fired(tmp_path, files) == {"unsandboxed-execution"}
    assert not graph_of(tmp_path, files).facts(Unresolved)


def test_libcst_is_not_loaded_for_ordinary_python(tmp_path):
    write(tmp_path, {"a.py": "import json\n"})
    code = "import sys, pathlib, tests.support as s; s.check(pathlib.Path(sys.argv[1]), {})"
    code += "; print('libcst' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "False\n"


@pytest.mark.parametrize(
    ("plan", "rules"),
    [
        ("P = [{'id': 'a', 'depends_on': ['b']}, {'id': 'b', 'depends_on': ['a']}]", {"cycle"}),
        ("P = {'a': {}, 'b': {'depends_on': ['c']}}", {"dangling-reference"}),
        ("g.add('a')\ng.add('b', depends_on=['a'])", set()),
        ("g.add('a', depends_on=['b'])\ng.add('b', depends_on=('a',))", {"cycle"}),
        ("A = [N('a', depends_on=[])]\nB = [N('b', depends_on=['a'])]\nP = A + B", set()),
        ("A = [N('a', depends_on=['b']), N('b')]\nB = [N('b', depends_on=['a']), N('a')]", set()),
        ("P = [*more(), N('b', depends_on=['a'])]", set()),
    ],
)
def test_plans(tmp_path, plan, rules):
    assert fired(tmp_path, f"from flow import N, g, more\n{plan}\n") == rules


def test_a_merge_conflict_is_named_at_its_first_marker(tmp_path):
    code = "import anthropic\n" + "<" * 7 + " HEAD\nx = 1\n=======\nx = 2\n" + ">" * 7 + " 1d1e\n"
    [finding] = check(tmp_path, {"app.py": code})
    assert (finding.rule, finding.at.line) == ("parse-error", 2)
    assert "merge conflict" in finding.message


PAINTER = "import openai\nclient = openai.OpenAI()\nclient.images.generate(prompt='a heron')\n"


def test_a_script_that_only_makes_pictures_is_recognised_without_libcst(tmp_path):
    write(tmp_path, {"paint.py": PAINTER})
    code = "import sys, pathlib, tests.support as s; s.check(pathlib.Path(sys.argv[1]), {})"
    code += "; print('libcst' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True) == "False\n"
    assert cli(tmp_path, "check", ".").exit_code == 0


@pytest.mark.parametrize(
    "files",
    [
        {"paint.py": PAINTER + "eval(client.responses.create(model='m').output_text)\n"},
        {"paint.py": PAINTER, "go.py": "from paint import client\neval(client.responses.create(model='m').text)\n"},
        {
            "paint.py": PAINTER + "import go\ngo.run(client)\n",
            "go.py": "def run(client):\n    eval(client.responses.create(model='m').output_text)\n",
        },
    ],
    ids=["itself", "an importer", "a helper"],
)
def test_a_client_that_makes_pictures_and_text_is_analysed(tmp_path, files):
    assert [each.rule for each in check(tmp_path, files)] == ["unsandboxed-execution"]


def test_a_large_value_is_searched_to_its_end(tmp_path):
    rows = ", ".join(f"[{n}, '{n}']" for n in range(1500))
    assert fired(tmp_path, f"{ASK}def f():\n    eval(str([{rows}, [ask()]]))\n") == {"unsandboxed-execution"}


def test_a_cache_that_every_caller_fills_does_not_multiply_the_work(tmp_path):
    cache = "import store\nstate = {'db': None}\ndef db():\n    if store.stale():\n        state['db'] = store.Db()\n"
    callers = "".join(f"def f{n}():\n    db()\n    state['db'].put(ask())\n" for n in range(200))
    graph = graph_of(tmp_path, {"a.py": ASK + cache + callers})
    assert not graph.facts(Unresolved)


@pytest.mark.parametrize(
    "head", ["\\\n", '"""a.ipynb\n\nAutomatically generated by Colab.\n"""\n!pip install anthropic\n']
)
def test_scripts_as_tools_write_them(tmp_path, head):
    [finding] = check(tmp_path, {"a.py": f"{head}{ASK}eval(ask())\n"})
    assert (finding.rule, text_at(tmp_path, finding.at)) == ("unsandboxed-execution", "eval")


@pytest.mark.parametrize("head", ["def f():", "if x:"])
def test_work_past_the_limit_for_hostile_files_is_said_aloud(tmp_path, monkeypatch, head):
    monkeypatch.setattr("agentlint.code.engine.interpreter._MOST_STEPS", 50)
    monkeypatch.setattr("agentlint.code.engine.interpreter._MOST_STEPS_A_CHARACTER", 0)
    [finding] = check(tmp_path, {"a.py": f"import anthropic\n{head}\n" + "    if y: print(1, 2, 3)\n" * 100})
    assert (finding.rule, finding.at.line) == ("parse-error", 2)
    assert "past the limits" in finding.message


def test_a_helper_whose_failure_the_caller_only_logs_enforces_no_schema(tmp_path):
    assert not graph_of(tmp_path, {"a.py": HARNESSES["failure only logged"].source}).facts(ReplyCheck)


@pytest.mark.parametrize(
    "load",
    [
        "importlib.import_module('kit.llm').ask",
        "getattr(importlib.import_module((parts := 'kit.llm.ask'.rsplit('.', 1))[0]), parts[1])",
        "importlib.import_module({'a': 'kit.llm', 'b': 'json'}[input()]).ask",
    ],
)
def test_a_module_is_imported_by_a_constant_name(tmp_path, load):
    files = {"kit/__init__.py": "", "kit/llm.py": ASK, "run.py": f"import importlib, openai\nexec({load}())\n"}
    assert fired(tmp_path, files) == {"unsandboxed-execution"}


@pytest.mark.parametrize(("name", "is_detail"), [("input()", True), ("ask()", False)])
def test_a_module_that_is_named_at_run_time_is_said_aloud(tmp_path, name, is_detail):
    graph = graph_of(tmp_path, {"run.py": f"{ASK}import importlib\nimportlib.import_module('tools.' + {name})\n"})
    assert [each[1:] for each in graph.facts(Unresolved)] == [("a module that is only named at run time", is_detail)]


def test_a_src_folder_is_a_root_even_with_an_init_file(tmp_path):
    files = {"a/src/__init__.py": "", "a/src/kit/__init__.py": ASK, "b/run.py": "import kit\nexec(kit.ask())\n"}
    assert fired(tmp_path, files) == {"unsandboxed-execution"}


@pytest.mark.parametrize(
    ("near", "far", "use", "path"),
    [
        ("helpers/other.py", "helpers/shell.py", "from helpers import shell\nshell.run(ask())", "helpers/shell.py"),
        ("helpers/shell.py", "helpers/shell.py", "from helpers import shell\nshell.run(ask())", "kit/helpers/shell.py"),
        ("helpers.py", "helpers.py", "from helpers import far\nfar(ask())", "helpers.py"),
        ("helpers.py", "helpers.py", "from .helpers import far\nfar(ask())", None),
    ],
)
def test_an_import_means_the_nearest_module_that_has_the_name(tmp_path, near, far, use, path):
    run = "import os\ndef run(line): os.system(line)\n"
    files = {f"kit/{near}": run, "kit/helpers/__init__.py" if "/" in near else "kit/x.py": "", far: run + "far = run\n"}
    findings = check(tmp_path, files | {"kit/tools/a.py" if path else "kit/a.py": ASK + use})
    assert [each.at.path for each in findings] == ([path] if path else [])
