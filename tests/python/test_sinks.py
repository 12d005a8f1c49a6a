"""Sources, sends and sinks of each kind."""

from textwrap import dedent

import pytest

from agentlint.engine.baseline import Baseline, Entry
from agentlint.knowledge.masking import Masker
from agentlint.model.findings import Level
from agentlint.model.schemas import ReplyCheck
from tests.python.harnesses import fired
from tests.support import check, graph_of

HEAD = """\
import asyncio, csv, itertools, json, os, re, shlex, subprocess, sys, tempfile
import anthropic, docker, jsonschema, pandas, yaml
from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, query
from e2b_code_interpreter import Sandbox
from agentlint import verify_output
client = anthropic.Anthropic()
def ask(words, **more):
    reply = client.messages.create(model="m", max_tokens=9, messages=[{"role": "user", "content": words}], **more)
    return reply.content[0].text
def work(path, live):
    said = ask("Go on.")
"""
RUN, SECRET, CELL, LOOP = "unsandboxed-execution", "credential-in-sandbox", "formula-injection", "unbounded-loop"
BOX = "docker.from_env().containers.run('python', ['python', '-c', said], environment={})"
TERMINAL = "ours, theirs = os.openpty()\nsubprocess.Popen(['{}'], stdin=theirs)\nos.write({}, said.encode())"
SHEET = "csv.writer(open(path, 'w')).writerow([{}])"


def harness(body):
    return HEAD + "".join(f"    {line}\n" for line in dedent(body).splitlines())


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("eval(json.loads(said)['sum'])", [RUN]),
        ("exec(compile(re.search('```(.*)```', said).group(1), 'x', 'exec'))", [RUN]),
        ("os.system(f'grep {said} notes')", [RUN]),
        ("exec(live.llm_service.predict('Write code.'))", [RUN]),
        ("subprocess.run(['bash', '-lc', said])", [RUN]),
        ("subprocess.run(shlex.split(said))", [RUN]),
        ("subprocess.run([sys.executable], input=said)", [RUN]),
        ("with tempfile.NamedTemporaryFile() as f:\n  f.write(said)\n  subprocess.run(['python3', f.name])", [RUN]),
        ("with open('a.py', 'w') as f:\n  f.write(said)\nsubprocess.run(['python3', 'a.py'])", [RUN]),
        ("subprocess.run([os.environ.get('SHELL', '/bin/sh'), '-c', said])", [RUN]),
        ("subprocess.run([os.environ['SHELL']], input=said)", [RUN]),
        ("import shutil\nsubprocess.run([shutil.which('bash'), '-c', said])", [RUN]),
        ("subprocess.run([os.path.join(path, 'bin', 'python3.12'), '-c', said])", [RUN]),
        ("subprocess.run([live.shell, '-NoProfile', '-Command', said])", [RUN]),
        ("subprocess.run([live.git, '-c', said, 'status'])", []),
        ("subprocess.run([live.nginx, '-c', said])", []),
        ("subprocess.run([live['exec']['program'], '-c', said])", [RUN]),
        ("subprocess.run([os.path.join(said, '.venv/bin/python'), '-m', 'pytest'])", [RUN]),
        ("subprocess.run([os.path.join(said, 'env'), 'ls'])", [RUN]),
        ("subprocess.run(['tmux', '-L', 'desk', 'send-keys', said, 'Enter'])", [RUN]),
        ("subprocess.run(['tmux', 'send-keys', f'-t{said}', 'C-c'])", []),
        ("subprocess.run(['env', '-u', 'A', 'B=1', 'timeout', '5', 'bash', '-c', said])", [RUN]),
        ("subprocess.run(['timeout', '5', said])", [RUN]),
        ("subprocess.run(['timeout', said, 'grep', said])", []),
        ("subprocess.run(['sudo', 'docker', 'run', 'python', 'python', '-c', said])", []),
        ("subprocess.run(['tmux', 'send-keys', '-t', 'work', said, 'Enter'])", [RUN]),
        ("subprocess.run(['tmux', 'send-keys', '-t', said, 'C-c'])", []),
        (TERMINAL.format("bash", "ours"), [RUN]),
        (TERMINAL.format("cat", "ours"), []),
        (TERMINAL.format("bash", "path"), []),
        ("from IPython.core import interactiveshell as i\ni.InteractiveShell().run_cell(said)", [RUN]),
        ("import jupyter_client as j\nj.KernelManager().client().execute(said)", [RUN]),
        ("import jupyter_client as j\nj.BlockingKernelClient(connection_file=path).execute(said)", []),
        ("exec(json.loads(json.dumps({'a': said, 'b': 'pass'}))['a'])", [RUN]),
        ("exec(json.loads(json.dumps({'a': said, 'b': 'pass'}))['b'])", []),
        ("exec(json.loads(json.dumps({'a': 'pass'}) if live else said)['a'])", [RUN]),
        ("job = {'a': ['pass']}\njson.loads(json.dumps(job))['a'].append(said)\nexec(job['a'][-1])", []),
        ("job = {'a': said}\njson.loads(json.dumps(job))['a'] = 'pass'\nexec(job['a'])", [RUN]),
        ("exec(json.loads(json.dumps({1: said}))['1'])", [RUN]),
        ("exec(yaml.safe_load(yaml.safe_dump({1: said}))[1])", [RUN]),
        ("exec(json.loads(json.dumps({'a': said, 'b': ''}), strict=False)['b'])", []),
        ("exec(json.loads(json.dumps({'a': said, 'b': ''}), object_hook=live)['b'])", [RUN]),
        ("exec(live.replace(said, ''))", []),
        ("exec(live.replace('...', said))", [RUN]),
        ("subprocess.Popen('sort').stdin.write(said)\nsubprocess.run(['sort', '-h'])", []),
        ("subprocess.run(['grep', said, 'notes'])", []),
        ("subprocess.run(['python', 'report.py', said])", []),
        ("os.system('grep ' + shlex.quote(said))", []),
        ("os.system(live.command.format(word=shlex.quote(said)))", []),
        ("os.system(live.command.format(word=said))", [RUN]),
        ("os.system(yaml.Box(said).command.format(word=shlex.quote(said)))", [RUN]),
        ("os.system(os.environ['SEARCH'].format(shlex.quote(said)))", []),
        ("os.system(live.format(**{k: shlex.quote(v) for k, v in json.loads(said).items()}))", []),
        ("os.system(live.format(**{k: v for k, v in json.loads(said).items()}))", [RUN]),
        ("os.system(f'{live} -c {shlex.quote(said)}')", [RUN]),
        ("os.system(shlex.quote(said))", [RUN]),
        ("os.system(f'sleep {int(said)}')", []),
        ("if said in ('ls', 'pwd'): os.system(said)", []),
        ("os.system({'list': 'ls'}[said])", []),
        ("subprocess.run(['docker', 'run', 'python', 'python', '-c', said])", []),
        ("eval(path)", []),
        (BOX.format("dict(os.environ)"), [SECRET]),
        (BOX.format("{k: v for k, v in os.environ.items()}"), [SECRET]),
        (BOX.format("{'A': os.getenv('STRIPE_API_KEY')}"), [SECRET]),
        (BOX.format("[f'DB_PASSWORD={live}']"), [SECRET]),
        (BOX.format("{'LANG': os.environ['LANG'], 'API_KEY': 'placeholder'}"), []),
        (BOX.format("{k: v for k, v in os.environ.items() if k in ('LANG', 'TZ')}"), []),
        ("Sandbox(envs=os.environ.copy()).run_code(said)", [SECRET]),
        ("subprocess.run(['docker', 'run', '-e', 'NPM_TOKEN', 'node', 'node', '-e', said])", [SECRET]),
        ("docker.from_env().containers.run('postgres', environment={'PASSWORD': os.environ['PASSWORD']})", []),
        (BOX.format("{}, volumes={os.path.expanduser('~/.ssh'): {'bind': '/keys'}}"), [SECRET]),
        (SHEET.format("said"), [CELL]),
        ("import openpyxl\nopenpyxl.Workbook().active['B2'] = said", [CELL]),
        ("csv.DictWriter(path, ['a']).writerows(json.loads(said))", [CELL]),
        ("pandas.DataFrame([{'a': said}]).to_excel(path)", [CELL]),
        ("import streamlit\nstreamlit.download_button('Get', pandas.DataFrame([said]).to_csv())", [CELL]),
        (SHEET.format("'Answer: ' + said"), []),
        (SHEET.format("float(said)"), []),
        (SHEET.format("\"'\" + said if said.startswith(('=', '+', '-', '@')) else said"), []),
        (SHEET.format("\"'\" + said if said and said[0] in '=+-@' else said"), []),
        (SHEET.format("\"'\" + said if said[:1] in ('=', '+', '-', '@') else said"), []),
        (SHEET.format("\"'\" + said if re.match(r'[=+\\-@]', said) else said"), []),
        ("while True: said = ask(said)", [LOOP]),
        ("for _ in itertools.count(): said = ask(said)", [LOOP]),
        ("while True: print(ask(input()))", []),
        ("while True: print(said)", []),
        ("while True:\n  ask(open(path).read())\n  asyncio.sleep(60)", []),
        ("while True:\n  said = ask(said)\n  asyncio.sleep(60)", [LOOP]),
        ("while True:\n  try: ask(path)\n  except OSError: asyncio.sleep(60)", [LOOP]),
        ("csv.writer(tempfile.TemporaryFile('w')).writerow([said])", []),
        ("while True: ask(live.get())", []),
        ("jobs = asyncio.Queue()\njobs.put(path)\nwhile True: ask(jobs.get())", []),
        ("jobs = asyncio.Queue()\njobs.put(path)\nwhile True:\n  ask(jobs.get())\n  jobs.put(path)", [LOOP]),
        ("q = asyncio.Queue()\nq.put(path)\nwhile True:\n  ask(q.get())\n  if live.retries: q.put(path)", []),
        ("a, b = asyncio.Queue(), asyncio.Queue()\na.put(path)\nwhile True: b.put(ask(a.get()))", []),
        ("jobs = asyncio.Queue()\njobs.put(said)\nwhile True: jobs.put(ask(jobs.get()))", [LOOP]),
    ],
)
def test_warnings(tmp_path, body, rules):
    assert fired(tmp_path, harness(body)) == set(rules)


@pytest.mark.parametrize(
    ("body", "rule", "fires"),
    [
        ("while 'DONE' not in said: said = ask(said)", LOOP, True),
        ("n = 0\nwhile True:\n  n += 1\n  if n == 5: break\n  said = ask(said)", LOOP, False),
        ("n = 0\nwhile n < 5 and said:\n  n += 1\n  said = ask(said)", LOOP, False),
        ("n = 0\nwhile n < 5: said = ask(said)", LOOP, True),
        ("while live: ask(live.pop())", LOOP, False),
        ("pandas.DataFrame([said]).to_csv(tempfile.NamedTemporaryFile().name)", CELL, True),
        ("pandas.DataFrame([{'a': said}]).to_csv(path)", CELL, True),
        ("def again(words): return again(ask(words))\nagain(said)", LOOP, True),
        ("def again(words, n): return words if n > 3 else again(ask(words), n + 1)\nagain(said, 0)", LOOP, False),
        ("with asyncio.TaskGroup() as g: [g.create_task(ask(x)) for x in live]", "gather-loses-results", True),
        ("asyncio.gather(ask('a'), ask('b'))", "gather-loses-results", True),
        ("asyncio.gather(ask('a'), ask('b'), return_exceptions=True)", "gather-loses-results", False),
        ("ask(said, system='Edit this.')", "handoff-free-text", True),
    ],
)
def test_notes(tmp_path, body, rule, fires):
    source = harness(body)
    assert not fired(tmp_path, source)
    assert (rule in fired(tmp_path, source, Level.NOTE)) == fires


@pytest.mark.parametrize(
    ("written", "run", "fires"),
    [
        ("os.path.join(path, 'a.py')", "subprocess.run([sys.executable, script])", True),
        ("Path(folder) / 'a.py'", "subprocess.run(['python', '-u', str(Path(folder) / 'a.py')])", True),
        ("Path(folder) / 'a.py'", "subprocess.run(['python', 'a.py'], cwd=folder)", True),
        ("f'{folder}/a.sh'", "os.system(f'cd /tmp && bash {script}')", True),
        ("tempfile.mkstemp()[1]", "subprocess.run([script])", True),
        ("'a.py'", "launch('./a.py')", True),
        ("os.path.join(folder, 'a.py')", "launch(script)", True),
        ("f'{live.cfg.dir}/a.py'", "launch(f'{live.cfg.dir}/a.py')", True),
        ("f'{live.dir()}/a.py'", "launch(f'{live.dir()}/a.py')", True),
        ("f'{tempfile.gettempdir()}/a.py'", "launch(f'{tempfile.gettempdir()}/a.py')", True),
        ("f'{docker.Workspace().root}/a.py'", "launch(f'{docker.Workspace().root}/a.py')", False),
        ("live.file('a')", "launch(live.file('b'))", False),
        ("f'{folder}/a.py'", "launch(f'{tempfile.mkdtemp()}/a.py')", False),
        ("'a.py'", "import runpy; runpy.run_path(script)", True),
        ("os.path.join(folder, 'a.py')", "launch(os.path.join(folder, 'b.py'))", False),
        ("os.path.join(folder, 'a.py')", "launch(os.path.join(path, 'a.py'))", False),
        ("'a.py'", "subprocess.run(['python', 'lint.py', script])", False),
        ("'a.py'", "subprocess.run(['ruff', script])", False),
        ("'a.py'", "subprocess.run(['docker', 'run', 'python', 'python', script])", False),
    ],
)
def test_a_file_that_is_written_and_then_run(tmp_path, written, run, fires):
    body = f"folder = tempfile.mkdtemp()\nscript = {written}\nwith open(script, 'w') as f: f.write(said)\n{run}"
    launch = "from pathlib import Path\ndef launch(script): subprocess.run(['python', script])\nlaunch('./a.py')\n"
    assert fired(tmp_path, harness(body).replace("def work", f"{launch}def work")) == ({RUN} if fires else set())


@pytest.mark.parametrize(
    ("write", "rules"),
    [
        ("anyio.Path('a.py').write_text(said)", {RUN}),
        ("anyio.Path('a.py').open('w', 1).write(said)", {RUN}),
        ("live.fs.open('a.py', 'w').write(said)", {RUN}),
        ("paramiko.SSHClient().open_sftp().open('a.py', 'w').write(said)", set()),
    ],
)
def test_other_ways_to_write_the_script(tmp_path, write, rules):
    assert fired(tmp_path, harness(f"import anyio, paramiko\n{write}\nos.system('python a.py')")) == rules


@pytest.mark.parametrize("script", ["{SCRIPT}", "a.py"])
def test_a_scripts_name_may_come_from_another_file(tmp_path, script):
    source = harness(f"from names import SCRIPT\nopen(SCRIPT, 'w').write(said)\nos.system(f'python {script}')")
    assert fired(tmp_path, {"names.py": "SCRIPT = 'a.py'\n", "harness.py": source}) == {RUN}


def test_a_field_that_is_set_elsewhere_names_one_folder(tmp_path):
    desk = """
        class Desk:
            def __init__(self, cfg): self.cfg = cfg
            def go(self):
                open(f"{self.cfg.folder}/a.py", "w").write(ask("Code?"))
                self.start()
            def start(self): subprocess.run(["python", f"{self.cfg.folder}/a.py"])
    """
    assert fired(tmp_path, HEAD + dedent(desk)) == {RUN}


def test_unknown_paths_of_two_programs_are_two_files(tmp_path):
    writes, runs = harness("open(path, 'w').write(said)"), harness("subprocess.run(['python', path])")
    assert not fired(tmp_path, {"one.py": writes, "two.py": runs})


def test_a_constant_name_means_another_file_in_another_program(tmp_path):
    writes = harness("open('a.py', 'w').write(said)")
    assert not fired(tmp_path, {"a/one.py": writes, "b/two.py": harness("subprocess.run(['python', 'a.py'])")})


def test_a_method_that_the_language_calls_goes_by_its_own_name(tmp_path):
    source = harness("Step()(said)") + "class Step:\n    def __call__(self, code): exec(code)\n"
    [found] = check(tmp_path, {"harness.py": source})
    assert found.message.startswith("`__call__` passes")
    assert "it is passed to `__call__`" in [each.label for each in found.flow]
    written_earlier = Baseline([Entry.of(found._replace(identity=("<call>", "exec")), Masker())])
    assert written_earlier.upgraded([found], Masker()).entries == [Entry.of(found, Masker())]


@pytest.mark.parametrize(("method", "former"), [("__call__", "<call>"), ("__aiter__", "<iterate>")])
def test_a_baseline_keeps_a_loop_in_such_a_method(tmp_path, method, former):
    source = f"{HEAD}class Step:\n    def {method}(self):\n        while True: ask('More?')\n"
    [found] = check(tmp_path, {"harness.py": source})
    earlier = found._replace(identity=tuple(each.replace(method, former) for each in found.identity))
    assert earlier.identity != found.identity
    assert Baseline([Entry.of(earlier, Masker())]).upgraded([found], Masker()).entries == [Entry.of(found, Masker())]


UNGATED = {"handoff-no-allowlist", "handoff-no-schema", "handoff-free-text", "handoff-no-audit"}


@pytest.mark.parametrize(
    "source",
    [
        harness("job = json.loads(said)\nask(job['task'], system=live[job['to']])"),
        harness("job = json.loads(said)\nquery(prompt=job['task'], options=live[job['to']])"),
        HEAD
        + dedent("""
        async def relay(prompts):
            heard = ""
            async with ClaudeSDKClient() as first:
                async for message in first.receive_response():
                    for block in message.content:
                        heard += block.text
            job = json.loads(heard)
            async with ClaudeSDKClient(ClaudeAgentOptions(tools=[], system_prompt=prompts[job["to"]])) as second:
                await second.query(job["task"])
        """),
        HEAD
        + dedent("""
        class Bus:
            def __init__(self, api, live):
                self.api, self.live, self.waiting = api, live, asyncio.Queue()

            async def listen(self, source):
                async for event in self.api.beta.sessions.events.stream(source):
                    if event.type == "agent.custom_tool_use" and event.name == "delegate":
                        await self.waiting.put(event.input)

            async def deliver(self):
                job = await self.waiting.get()
                message = {"type": "user.message", "content": job["task"]}
                await self.api.beta.sessions.events.send(self.live[job["to"]], events=[message])
        """),
    ],
)
def test_ungated_routers(tmp_path, source):
    assert fired(tmp_path, source) == UNGATED


def test_a_tool_loop_is_no_handoff(tmp_path):
    body = """
    history = [{"role": "user", "content": "Hello"}]
    for _ in range(9):
        reply = client.messages.create(model="m", messages=history, tools=live)
        history.append({"role": "assistant", "content": reply.content})
        results = [{"type": "tool_result", "content": str(block.input["x"])} for block in reply.content]
        history.append({"role": "user", "content": results})
    """
    assert not {rule for rule in fired(tmp_path, harness(body), Level.NOTE) if rule.startswith("handoff")}


def test_a_chain_from_a_reader_to_an_unattended_writer_is_an_error(tmp_path):
    source = HEAD + dedent("""
    async def brief():
        reader = ClaudeAgentOptions(tools=["WebSearch"], allowed_tools=["WebSearch"])
        writer = ClaudeAgentOptions(tools=["Write"], allowed_tools=["Write"])
        async for message in query(prompt="Look.", options=reader):
            found = message.result
        query(prompt=f"File this: {found}", options=writer)
    """)
    assert "handoff-free-text" in fired(tmp_path, source, Level.ERROR)


@pytest.mark.parametrize(
    ("tool", "rules"),
    [
        ("def f(tenant_id: str): return db.execute('SELECT a FROM t WHERE x=? LIMIT 5', (tenant_id,))", ["tenant"]),
        ("def f(department): return [row for row in db.rows if row['d'] == department]", ["tenant"]),
        ("def f(tenant):\n  if tenant != db.caller().tenant: raise KeyError\n  return db.search(tenant)", []),
        ("def f(x): return db.session.query(db.Doc).filter(db.Doc.tenant_id == x).first()", ["tenant"]),
        ("def f(x): return db.search(department=x)", ["tenant"]),
        ("def f(): return db.Text(text=str(db.execute('SELECT * FROM t').fetchall()))", ["unbounded"]),
        ("def f(owner, repo): return db.get_issues(owner, repo)", []),
        ("def f(owner): db.execute('UPDATE repos SET n = 1 WHERE owner = ?', [owner])", []),
        ("def f(): return [dict(row) for row in db.execute('SELECT * FROM t').fetchall()]", ["unbounded"]),
        ("def f():\n  c = db.cursor()\n  c.execute('SELECT * FROM t LIMIT 9')\n  return c.fetchall()", []),
        ("def f(): return db.execute('SELECT * FROM t').fetchall()[:20]", []),
        ("def f(): return len(db.execute('SELECT * FROM t').fetchall())", []),
        ("def f(seconds: int): os.system(f'sleep {seconds}')", []),
        ("def f(host: str): os.system(f'ping {host}')", ["unsandboxed"]),
    ],
)
def test_tools(tmp_path, tool, rules):
    source = f"import os, db\nfrom mcp.server.fastmcp import FastMCP\nserver = FastMCP('s')\n@server.tool()\n{tool}\n"
    assert [each.rule.partition("-")[0] for each in check(tmp_path, {"server.py": source})] == rules


VALIDATE = "jsonschema.validate(out, yaml.safe_load(open(path))['output_schema'])"


@pytest.mark.parametrize(
    ("body", "schemas", "quotes"),
    [
        (f"{VALIDATE}\nreturn out", True, False),
        (f"try: {VALIDATE}\nexcept Exception: print('bad')\nreturn out", False, False),
        ("if verify_output(out, path, 'sources').ok: return out", True, True),
        ("if verify_output(out, path).ok: yield out", True, False),
        ("kept = []\nif verify_output(out, path).ok: kept.append(out)", True, False),
        ("verify_output(out, path, 'sources')\nreturn out", False, False),
        ("return [each for each in out['found'] if each['quote'] in open(path).read()]", False, True),
    ],
)
def test_reply_checks(tmp_path, body, schemas, quotes):
    checks = graph_of(tmp_path, {"harness.py": harness(f"out = json.loads(said)\n{body}")}).facts(ReplyCheck)
    assert (any(each.schemas for each in checks), any(each.quotes for each in checks)) == (schemas, quotes)


@pytest.mark.parametrize(
    ("answer", "rules"),
    [
        ("confirm('allow')", {"auto-approval"}),
        ("confirm('allow' if input() == 'y' else 'deny')", set()),
        ("if event.name in ('read', 'grep'): confirm('allow')", set()),
    ],
)
def test_answers_to_a_managed_agent(tmp_path, answer, rules):
    body = f"""
    def confirm(result):
        client.beta.sessions.events.send(live, events=[{{"type": "user.tool_confirmation", "result": result}}])
    for event in client.beta.sessions.events.stream(live):
        {answer}
    """
    assert fired(tmp_path, harness(body)) == rules


@pytest.mark.parametrize(
    ("prompt", "noted"),
    [
        ("Write the findings to grid.csv.", True),
        ("Write the findings to grid.csv, with an apostrophe before each formula.", False),
        ("Write the findings to notes.md.", False),
    ],
)
def test_a_writer_that_is_told_to_make_a_spreadsheet(tmp_path, prompt, noted):
    agent = f"---\nname: grid\ndescription: Fills a grid.\ntools: WebSearch, Write\n---\n{prompt}\n"
    assert (CELL in fired(tmp_path, {".claude/agents/grid.md": agent}, Level.NOTE)) == noted


@pytest.mark.parametrize(("name", "level"), [("append_to_sheet", "note"), ("record_lead", "warning")])
def test_a_tool_whose_job_is_to_fill_cells(tmp_path, name, level):
    code = f"""
import csv
from mcp.server.fastmcp import FastMCP

@FastMCP("office").tool()
def {name}(first: str, second: str):
    out = csv.writer(open("leads.csv", "a"))
    out.writerow([first])
    out.writerow([second])
"""
    assert [str(each.level) for each in check(tmp_path, {"server.py": code}) if each.rule == CELL] == [level]
