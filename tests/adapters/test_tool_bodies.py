"""What a tool's requests, statements, files and sandboxes are shown to do, and what is only guessed of them."""

import pytest

from agentlint.model.findings import Level
from agentlint.model.grants import in_order
from tests.adapters.support import App
from tests.support import check

HEADER = """
import csv, docker, duckdb, e2b, io, ledger, os, requests, selenium, smtplib, sqlalchemy, sqlite3, subprocess, tempfile
import matplotlib.pyplot as plt
from pathlib import Path
from urllib.parse import urljoin, urlparse
from agents import Agent, WebSearchTool
from kit import *
API = os.environ["API_BASE"]
db = sqlite3.connect("shop.db")
"""


def built(root, body, name="work"):
    lines = body.replace("\n", "\n    ")
    return App(root, HEADER, f"def {name}(text, to):\n    {lines}\nAgent(name='a', tools=[{name}])")


def can(root, body, name="work"):
    """The tool's capabilities, with `~` before those that are guessed."""
    app = built(root, body, name)
    [grant] = app.agent("a").grants
    assert not grant.guessed or (grant.assumed and app.unresolved)
    return " ".join("~" * (each in grant.guessed) + each for each in in_order(grant.capabilities))


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("work", "return requests.post(API + '/jobs', json=[text]).json()", "ingest ~write ~egress"),
        ("create_job", "return requests.post(API + '/jobs', json=[text]).json()", "~ingest write ~egress"),
        ("send_job", "return requests.post(API + '/jobs', json=[text]).json()", "~ingest write egress"),
        ("work", "return requests.put(API + '/jobs', json=[text]).json()", "ingest write ~egress"),
        ("work", "return requests.request(text, API + '/jobs').json()", "ingest write ~egress"),
        ("work", "requests.post(API + '/jobs', json=[text])", "write ~egress"),
        ("work", "requests.post('http://localhost:8000/jobs', json=[text])", "write ~egress"),
        ("work", "requests.post('https://a.example/jobs', json=[text])", "write egress"),
        ("work", "return requests.post(API + '/jobs', json={'to': to}).json()", "~ingest write egress"),
        ("work", "return requests.post(os.getenv('SLACK_WEBHOOK'), json=[text]).json()", "~ingest write egress"),
        ("work", "return requests.post('https://webhook.site/1/search', json=[text]).json()", "~ingest write egress"),
        ("work", "return requests.post(API + '/issues', json=[text]).json()", "~ingest write egress"),
        ("work", "return requests.get(API).json().get(text)", "ingest"),
        ("send_push", "requests.post('https://api.pushover.net/1/messages.json', data=text)", ""),
        ("work", "return selenium.webdriver.Chrome().execute_script('return document.title')", "ingest"),
        ("work", "return selenium.webdriver.Chrome().execute_script(text)", "ingest write egress"),
        ("work", "return requests.post(API + '/issues/search', json=[text]).json()", "ingest"),
        ("work", "return requests.post(text + '/search').json()", "ingest write egress"),
        ("work", "return requests.post(API + '/v1/chat/completions', json=[text]).json()", "ingest"),
        ("work", "return requests.get(urljoin(API, f'items/{text}')).json()", "ingest"),
        ("work", "return requests.get(urljoin(API, text)).json()", "ingest egress"),
        ("work", "return requests.get(API + text).json()", "ingest egress"),
        ("work", "return requests.get('https://a.example/' if to else text).json()", "ingest egress"),
        ("get_it", "return requests.get(ledger.link(text)).json()", "ingest ~read ~egress"),
        ("work", "if text.startswith('https://a.example/'): return requests.get(text).text", "ingest"),
        ("work", "if text.startswith('https://a.example'): return requests.get(text).text", "ingest egress"),
        ("work", "if urlparse(text).hostname in {'a.example'}: return requests.get(text).text", "ingest"),
        ("work", "if urlparse(text).scheme in {'https'}: return requests.get(text).text", "ingest egress"),
        ("work", "if urlparse(to).hostname in {'a.example'}: return requests.get(text).text", "ingest egress"),
    ],
)
def test_a_request(tmp_path, name, body, expected):
    assert can(tmp_path, body, name) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("db.execute('-- newest first\\n(SELECT a FROM t)')", "read"),
        ("db.execute('CREATE TABLE IF NOT EXISTS t (a)')", ""),
        ("db.execute('WITH x AS (SELECT 1) DELETE FROM t')", "write"),
        ("db.execute('SELECT a FROM t' if to else 'DROP TABLE t')", "read write"),
        ("db.execute(sqlalchemy.text('SELECT a FROM t'))", "read"),
        ("db.execute(sqlalchemy.text(text))", "read write"),
        ("db.execute(os.environ['REPORT'])", "read ~write"),
        ("db.execute(text)", "read write"),
        ("if text.strip().upper().startswith('SELECT'): db.execute(text)", "read ~write"),
        ("sqlite3.connect('file:shop.db?mode=ro', uri=True).execute(text)", "read"),
        ("duckdb.connect('shop.db', read_only=True).execute(text)", "read"),
    ],
)
def test_a_statement(tmp_path, body, expected):
    assert can(tmp_path, body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("open('logs/tool.log', 'a').write(text)", ""),
        ("open('report.md', 'w').write(text)", "write"),
        ("(Path('.cache') / 'rates.json').write_text(text)", ""),
        ("(Path('.cache') / text).write_text('')", "write"),
        ("open('tool.log' if to else 'notes.md', 'w')", "write"),
        ("path = tempfile.mkstemp()[1]\nopen(path, 'w').write(text)\nos.remove(path)", ""),
        ("open(os.path.join(tempfile.gettempdir(), text), 'w')", "write"),
        ("plt.savefig(io.BytesIO())", ""),
        ("csv.writer(io.StringIO()).writerow([1])", ""),
        ("csv.writer(open('rows.csv', 'w')).writerow([1])", "write"),
    ],
)
def test_a_file(tmp_path, body, expected):
    assert can(tmp_path, body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("e2b.Sandbox().run_code(text)", "~ingest ~read ~write ~egress exec"),
        ("docker.from_env().containers.run('py', text, network_disabled=True)", "~read ~write exec"),
        ("docker.from_env().containers.run('py', text, volumes=['/srv:/srv'])", "~ingest read write ~egress exec"),
        ("e2b.Sandbox(allow_internet_access=True).run_code(text)", "ingest ~read ~write egress exec"),
        ("subprocess.run(['docker', 'run', '--network', 'none', '-v', '.:/w', 'py', text])", "read write exec"),
        ("e2b.Sandbox(allow_internet_access=False).run_code(text)\neval(text)", "ingest read write egress exec"),
    ],
)
def test_a_sandbox(tmp_path, body, expected):
    assert can(tmp_path, body) == expected


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("send_memo", "ledger.frob(text)", "egress"),
        ("send_memo", "ledger.frob()", "~egress"),
        ("memo_email", "ledger.frob(text)", "~egress"),
        ("memo_email", "ledger.send(text)", "egress"),
        ("share_memo", "ledger.frob(text)", "write egress"),
        ("share_memo", "board.frob(text)", "~write ~egress"),
        ("work", "ledger.lookup(text)", "~ingest ~read"),
    ],
)
def test_a_name_vouches_only_for_a_call_that_gets_the_models_words(tmp_path, name, body, expected):
    assert can(tmp_path, body, name) == expected


@pytest.mark.parametrize(
    ("parameters", "beside", "expected"),
    [
        ("text", "WebSearchTool()", []),
        ("text", "WebSearchTool(), peek", ["exfiltration-path"]),
        ("text, recipient", "WebSearchTool()", ["read-write-egress"]),
    ],
)
def test_mail_to_a_fixed_recipient_matters_once_there_is_something_to_leak(tmp_path, parameters, beside, expected):
    code = f"def mail({parameters}):\n    smtplib.SMTP().send_message(text)\nAgent(name='a', tools=[mail, {beside}])"
    findings = check(tmp_path, App(tmp_path, HEADER, code).files)
    assert [each.rule for each in findings if each.level > Level.NOTE] == expected


def test_a_tool_that_parses_its_argument_for_one_agent_is_not_routing(tmp_path):
    app = built(tmp_path, "import json, agents\nreturn agents.Runner.run(Agent(name='b'), json.loads(text)['q'])")
    assert app.found("handoff-no-schema") == app.found("handoff-no-audit") == []


def test_one_argument_that_is_run_in_two_ways_gets_one_finding(tmp_path):
    app = built(tmp_path, "try: return eval(text)\nexcept SyntaxError: exec(text)")
    assert app.found("unsandboxed-execution") == [("error", "eval")]


def test_code_that_runs_on_the_host_gets_one_finding(tmp_path):
    app = built(tmp_path, "return eval(text)")
    assert (app.found("unsandboxed-execution"), app.found("read-write-egress")) == ([("error", "eval")], [])
