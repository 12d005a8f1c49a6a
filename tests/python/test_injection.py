"""Each body is that of a tool with the argument `x`. What follows `---` is at the top level of the server."""

from textwrap import dedent, indent

import pytest

from agentlint.model.facts import Unresolved
from tests.support import check, graph_of, text_at

HEADER = """
import asyncio, functools, ipaddress, os, pickle, re, shlex, shutil, socket, sqlite3, subprocess
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote, urljoin, urlparse

import asyncpg, git, httpx, jinja2, pandas as pd, psycopg, pydantic, requests, sqlalchemy as sa, yaml
from mcp.server.fastmcp import Context, FastMCP

server = FastMCP("desk")
ROOT = Path("/srv/desk").resolve()
BASE = os.environ["DESK_FOLDER"]
db = psycopg.connect("dbname=desk")
"""


def findings(root, body, about="Look something up.", rule="tool-argument-injection"):
    inside, _, outside = body.partition("\n---\n") if "\n---\n" in body else dedent(body).partition("\n---\n")
    signature, _, inside = inside.strip("\n").rpartition(" =>\n")
    tool = f'@server.tool()\nasync def look_up({signature or "x: str"}):\n    """{about}"""\n{indent(inside, "    ")}\n'
    return [each for each in check(root, {"server.py": f"{HEADER}\n{outside}\n\n{tool}"}) if each.rule == rule]


def levels(root, body, about="Look something up."):
    return [str(each.level) for each in findings(root, body, about)]


ESCAPES = {
    "host that a pattern finds": "requests.get('https://' + re.search('host=(.*)', x).group(1) + '.example.com')",
    "dots that can meet": "if re.fullmatch(r'\\w(/|\\w*\\.)+', x):\n    (ROOT / x).read_text()",
    "working folder": "os.chdir(ROOT)\nopen(x)",
    "working folder in a block": "import contextlib\nwith contextlib.chdir(BASE):\n    (lambda name: open(name))(x)",
    "clone": "git.Repo.clone_from('https://example.com/a', os.path.join(BASE, x))",
    "parsed and not inspected": "import ast\nast.parse(x)\npd.read_csv('a').query(x)",
    "signed and not compared": "import hmac\nhmac.new(b'k', x.encode())\npickle.loads(x.encode())",
    "after a default host": "requests.get(os.getenv('API', 'https://example.com') + x)",
    "slash before a join": "if x.startswith('/'):\n    requests.get(urljoin(BASE, x))",
    "marker before resolving": "if x.startswith('<lib:'):\n    (ROOT / x).resolve().read_text()",
    "match for another purpose": "if re.fullmatch('[a-z]+', x):\n    print(x)\ndb.execute('SELECT a FROM ' + x)",
    "percent": "db.execute(\"SELECT a FROM t WHERE b = '%s'\" % x)",
    "format": 'db.cursor().execute("SELECT a FROM {}".format(x))',
    "clauses": """
        clauses = ["1 = 1"]
        if x:
            clauses.append(f"b = '{x}'")
        db.execute("SELECT a FROM t WHERE " + " AND ".join(clauses))""",
    "appended": 'sql = "SELECT a FROM t"\nif x:\n    sql += f" ORDER BY {x}"\ndb.execute(sql, [])',
    "sqlalchemy": 'with sa.create_engine(BASE).connect() as c:\n    c.execute(sa.text(f"SELECT a FROM {x}"))',
    "asyncpg": """
        pool = await asyncpg.create_pool()
        async with pool.acquire() as c:
            await c.fetchrow(f"SELECT {x}")""",
    "read_sql": 'pd.read_sql_query(f"SELECT a FROM {x}", db)',
    "lifespan": 'x: str, ctx: Context =>\nawait ctx.request_context.lifespan_context.db.query(f"SELECT * FROM {x}")',
    "cypher": 'graph.session().run(f"MATCH (n:{x}) RETURN n")\n---\nfrom storage import graph',
    "kusto": 'KustoClient(BASE).execute("db", f"{x} | getschema")\n---\nfrom azure.kusto.data import KustoClient',
    "xpath": """
        driver.find_elements('xpath', f"//a[text()='{x}']")
        ---
        driver = None
        def start():
            global driver
            driver = make()""",
    "wrong quote escaped": "db.execute(f'SELECT a FROM \"{x.replace(chr(39), chr(39) * 2)}\"')",
    "escaped but not quoted": "y = x.replace(\"'\", \"''\")\ndb.execute(f'SELECT a FROM t WHERE b = {y}')",
    "unanchored pattern": "if re.match(r'\\w+', x):\n    db.execute(f'SELECT a FROM {x}')",
    "thread": 'await asyncio.to_thread(db.execute, f"SELECT a FROM {x}")',
    "thread with a target": """
        import threading
        threading.Thread(target=lambda name: db.execute(f"DROP TABLE {name}"), args=(x,)).start()""",
    "transaction": """
        import neo4j
        neo4j.GraphDatabase.driver(BASE).session().execute_read(lambda tx, label: tx.run(f"MATCH (n:{label})"), x)""",
    "executor": 'await asyncio.get_event_loop().run_in_executor(None, lambda: db.execute(f"SELECT a FROM {x}"))',
    "executor and partial": """
        job = functools.partial(db.execute, f"SELECT a FROM {x}")
        await asyncio.get_running_loop().run_in_executor(None, job)""",
    "model": """
        ask: Ask =>
        db.execute(f"SELECT a FROM {ask.table}")
        ---
        class Ask(pydantic.BaseModel):
            table: str""",
    "singleton": """
        store().rows(x)
        ---
        class Store:
            def __init__(self):
                self.link = None
            def rows(self, table):
                if self.link is None:
                    self.link = sqlite3.connect("a.db")
                return self.link.execute(f"SELECT a FROM {table}")
        _store = None
        def store():
            global _store
            if _store is None:
                _store = Store()
            return _store""",
    "set in main": """
        service.rows(x)
        ---
        class Service:
            def rows(self, table):
                return db.execute(f"SELECT a FROM {table}")
        service: Service | None = None
        def main():
            global service
            service = Service()""",
    "typed lifespan": """
        x: str, ctx: Context =>
        ctx.request_context.lifespan_context.store.rows(x)
        ---
        import contextlib, dataclasses
        class Store:
            def rows(self, table):
                return db.execute(f"SELECT a FROM {table}")
        @dataclasses.dataclass
        class State:
            store: Store
        @contextlib.asynccontextmanager
        async def life(app):
            yield State(Store())
        server = FastMCP("desk", lifespan=life)""",
    "join": "open(os.path.join(BASE, x)).read()",
    "concatenation": 'open(f"{BASE}/{x}.md", "w").write("")',
    "joinpath": "ROOT.joinpath('notes', x).unlink()",
    "two parts": "Path(BASE, x).write_text('')",
    "typed path": "x: Path =>\n(ROOT / x).read_bytes()",
    "copy": "shutil.copy('/srv/blank', ROOT / x)",
    "check before resolving": "p = ROOT / x\nif p.is_relative_to(ROOT):\n    p.resolve().read_text()",
    "absolute is not resolved": "p = (ROOT / x).absolute()\np.relative_to(ROOT)\np.read_text()",
    "no separator": "p = os.path.realpath(os.path.join(BASE, x))\nif p.startswith(BASE):\n    open(p)",
    "commonprefix": """
        p = os.path.realpath(os.path.join(BASE, x))
        if os.path.commonprefix([p, BASE]) == BASE:
            open(p)""",
    "dots but not absolute": "if '..' not in x:\n    (ROOT / x).read_text()",
    "removed once": "open(BASE + '/' + x.replace('../', ''))",
    "only logged": "p = (ROOT / x).resolve()\nif not p.is_relative_to(ROOT):\n    print('outside')\np.read_text()",
    "model skips the check": """
        x: str, strict: bool =>
        p = (ROOT / x).resolve()
        if strict and not p.is_relative_to(ROOT):
            return
        p.read_text()""",
    "other argument checked": "x: str, y: str =>\n(ROOT / y).resolve().relative_to(ROOT)\n(ROOT / x).read_text()",
    "pattern with dots and slashes": "if re.fullmatch(r'[\\w./-]+', x):\n    (ROOT / x).read_text()",
    "suffix checked": "if Path(x).suffix in ('.md',):\n    (ROOT / x).read_text()",
    "subdomain": 'requests.get(f"https://{x}.example.com/status")',
    "no slash after the host": 'requests.get("https://example.com" + x)',
    "base_url": 'await httpx.AsyncClient(base_url="https://example.com").get(x)',
    "pandas query": "pd.read_csv('a.csv').query(x)",
    "pandas eval": "pd.eval(f'frame.{x}')",
    "template": "jinja2.Template(x).render()",
    "environment": "jinja2.Environment().from_string(f'Dear {x}').render()",
    "pickle": "import base64\npickle.loads(base64.b64decode(x))",
    "yaml": "yaml.load(x, Loader=yaml.Loader)",
}
WARNED = {
    "only formatted": "import sqlparse\nprint(sqlparse.format(x))\nif x.startswith('SELECT'):\n    db.execute(x)",
    "items after one option": "x: list[str] =>\nsubprocess.run(['dbt', 'ls', '--select', *x])",
    "items added after one option": """
        x: list[str] =>
        words = ['dbt', 'ls', '--select']
        for each in x:
            words.append(each)
        subprocess.run(words)""",
    "unresolved receiver": """
        x: str, ctx: Context =>
        ctx.fastmcp.state.store.rows_of_table(x)
        ---
        class Store:
            def rows_of_table(self, table):
                return db.execute(f"SELECT a FROM {table}")""",
    "host prefix": 'if x.startswith("https://example.com"):\n    requests.get(x)',
    "host denylist": 'if urlparse(x).hostname in ("localhost", "127.0.0.1"):\n    return\nrequests.get(x)',
    "host suffix": 'if urlparse(x).hostname.endswith("example.com"):\n    requests.get(x)',
    "whole path with a prefix": "if os.path.abspath(x).startswith(BASE):\n    open(x)",
    "select prefix": "if not x.strip().upper().startswith('SELECT'):\n    return\ndb.execute(x)",
    "forbidden words": "for word in ('DROP', 'DELETE'):\n    if word in x.upper():\n        return\ndb.execute(x)",
    "forbidden pattern": "if re.search(r'\\b(insert|drop)\\b', x, re.I):\n    return\ndb.execute(x)",
    "gitpython": "git.Repo('.').git.diff('--stat', x)",
    "git log": "git.Repo('.').git.log(x)",
    "appended word": "words = ['rg', '-n']\nwords.append(x)\nsubprocess.run(words)",
    "separator too late": "subprocess.run(['git', 'diff', x, '--'])",
    "spread": "await asyncio.create_subprocess_exec('git', *['show', x])",
    "words after an option": "subprocess.run(['dbt', 'run', '--select', *x.split()])",
    "first word checked": "if not x.startswith('-'):\n    subprocess.run(['dbt', 'run', *x.split()])",
    "split line": "subprocess.run(shlex.split(f'git log {x}'))",
    "quoted for a shell": "subprocess.run(f'git log {shlex.quote(x)}', shell=True)",
    "pattern with a dash": "if re.fullmatch(r'[\\w./=-]+', x):\n    subprocess.run(['git', 'log', x])",
}
SAFE = {
    "under the root, or a listed file": """
        file = (ROOT / x).resolve()
        if file.is_relative_to(ROOT) or any(os.fspath(each) == os.fspath(file) for each in [Path(BASE)]):
            file.read_text()""",
    "a listed file, by another form of its path": """
        plain = Path(os.path.abspath(ROOT / x))
        if os.path.normcase(plain) == BASE:
            (ROOT / x).resolve().read_text()""",
    "slash after a client's base": """
        httpx.Client(base_url="https://example.com").get(x if x.startswith("/") else f"/{x}")""",
    "slash after a client's base, tidied": """
        if (x := x.strip()).startswith("/"):
            httpx.Client(base_url="https://example.com").get(x.rstrip("/"))""",
    "cell for a kernel": "import jupyter_client\njupyter_client.BlockingKernelClient().execute(f'import math; {x}')",
    "resolved path, which is no URL": "requests.get(os.path.realpath(x))",
    "words for something that executes": "unseen.backend.execute(['aws', x, 'help'])",
    "single dots": "if re.fullmatch(r'\\w+(/\\w+)*(\\.\\w+)?', x):\n    (ROOT / x).read_text()",
    "validator of a model that is built": """
        x: list[str] =>
        db.execute("SELECT a FROM " + ",".join(Filter(labels=x).labels))
        ---
        class Filter(pydantic.BaseModel):
            labels: list[str]
            @pydantic.field_validator("labels")
            @classmethod
            def plain(cls, labels):
                if [each for each in labels if not re.fullmatch("[a-z]+", each)]:
                    raise ValueError(labels)
                return labels""",
    "an option for each item": """
        x: list[str] =>
        words = ['tagger']
        for each in x:
            words += ['--tag', each]
        subprocess.run(words)""",
    "default with a path": "requests.get(os.getenv('API', 'https://example.com/v1/') + x)",
    "fallback with a path": "requests.get((os.getenv('API') or 'https://example.com/v1/') + x)",
    "template in a setting": "requests.get(BASE.format(id=x))",
    "path of a parsed URL": "requests.get(urlparse(BASE)._replace(path=x).geturl())",
    "parts of a URL": "from urllib.parse import urlunparse\nrequests.get(urlunparse(('https', BASE, x, '', '', '')))",
    "parameters of a URL": "httpx.get(httpx.URL(BASE, params={'q': x}))",
    "slash after the host": "requests.get(BASE + (x if x.startswith('/') else '/' + x))",
    "another field of a copy": """
        requests.get(dataclasses.replace(Search(), words=x).url)
        ---
        import dataclasses
        @dataclasses.dataclass
        class Search:
            url: str = BASE
            words: str = ''""",
    "read transaction": """
        import neo4j
        if 'DELETE' not in x:
            neo4j.GraphDatabase.driver(BASE).session().execute_read(lambda tx: tx.run(x))""",
    "inspected tree": """
        import ast
        if not any(isinstance(each, ast.Call) for each in ast.walk(ast.parse(x))):
            pd.read_csv('a').query(x)""",
    "marker or inside": """
        if not x.startswith('<lib:'):
            (ROOT / x).resolve().relative_to(ROOT)
        open(os.path.join(ROOT, x))""",
    "bound": 'db.execute("SELECT a FROM t WHERE b = %s", (f"%{x}%",))',
    "bound by name": 'db.execute(sa.text("SELECT a FROM t WHERE b = :b"), {"b": x})',
    "placeholders": """
        x: list[str] =>
        marks = ",".join("?" for _ in x)
        db.execute(f"SELECT a FROM t WHERE b IN ({marks})", x)""",
    "builder": "db.execute(sa.select(t).where(t.c.b == x).order_by(x))\n---\nfrom tables import t",
    "identifier": 'db.execute(psycopg.sql.SQL("SELECT a FROM {}").format(psycopg.sql.Identifier(x)))',
    "number": 'x: int =>\ndb.execute(f"SELECT a FROM t LIMIT {x}")',
    "optional number": 'x: int | None = None =>\ndb.execute(f"SELECT a FROM t LIMIT {min(x or 5, 50)}")',
    "literal": 'x: Literal["a", "b"] =>\ndb.execute(f"SELECT {x} FROM t")',
    "field pattern": 'x: str = pydantic.Field(pattern=r"^\\w+$") =>\ndb.execute(f"SELECT {x} FROM t")',
    "validator": """
        ask: Ask =>
        db.execute(f"SELECT a FROM {ask.table}")
        ---
        class Ask(pydantic.BaseModel):
            table: str
            @pydantic.field_validator("table")
            @classmethod
            def plain(cls, value):
                if not value.isidentifier():
                    raise ValueError(value)
                return value""",
    "annotated validator": """
        x: Annotated[str, pydantic.AfterValidator(plain)] =>
        db.execute(f"SELECT a FROM {x}")
        ---
        def plain(value):
            assert value.isalnum()
            return value""",
    "allowlist": 'if x.lower() not in {"a", "b"}:\n    return\ndb.execute(f"SELECT {x} FROM t")',
    "known tables": """
        if x in [row[0] for row in db.execute("SELECT name FROM tables")]:
            db.execute(f"SELECT a FROM {x}")""",
    "table lookup": 'db.execute(f"SELECT a FROM t ORDER BY {dict(new=1).get(x, 2)}")',
    "each part": """
        for part in x.split("."):
            if not re.match(r"^\\w+$", part):
                raise ValueError(x)
        db.execute(f"SELECT a FROM {x}")""",
    "underscores aside": 'if x.replace("_", "").isalnum():\n    db.execute(f"SELECT a FROM {x}")',
    "doubled quote": 'y = x.replace("\'", "\'\'")\ndb.execute(f"SELECT a FROM t WHERE b = \'{y}\'")',
    "quoted identifier": "y = '\"' + x.replace('\"', '\"\"') + '\"'\ndb.execute(f'SELECT a FROM {y}')",
    "brackets": "db.execute('SELECT a FROM [' + x.replace(']', ']]') + ']')",
    "words in quotes": "if re.fullmatch(r'[\\w ]+', x):\n    db.execute(f\"SELECT a FROM t WHERE b = '{x}'\")",
    "bad characters": "if re.search(r'[^\\w.]', x):\n    return\ndb.execute(f'SELECT a FROM {x}')",
    "stripped": "db.execute('SELECT a FROM ' + re.sub(r'\\W', '', x))",
    "kept characters": "y = ''.join(c for c in x if c.isalnum() or c in '_-')\n(ROOT / y).read_text()",
    "all characters": "if all(c.isalnum() or c == '_' for c in x):\n    db.execute(f'SELECT a FROM {x}')",
    "read-only connection": "if x.startswith('SELECT'):\n    sqlite3.connect('file:a.db?mode=ro', uri=True).execute(x)",
    "read-only setting": "if x.startswith('SELECT'):\n    db.execute(x, settings={'readonly': 1})",
    "literal unless composed": """
        value = x if isinstance(x, psycopg.sql.Composable) else psycopg.sql.Literal(x)
        db.execute(psycopg.sql.SQL("SELECT a FROM t WHERE b = {}").format(value).as_string())""",
    "read-only transaction": "db.execute('BEGIN READ ONLY')\nif x.startswith('SELECT'):\n    db.execute(x)",
    "relative_to": """
        p = (ROOT / x).resolve()
        try:
            p.relative_to(ROOT)
        except ValueError:
            return
        p.read_text()""",
    "separator": """
        p = os.path.realpath(os.path.join(BASE, x))
        if p != BASE and not p.startswith(BASE + os.sep):
            return
        open(p)""",
    "commonpath": """
        p = os.path.abspath(os.path.join(BASE, x))
        if os.path.commonpath([BASE, p]) != BASE:
            return
        open(p)""",
    "parents": "p = (ROOT / x).resolve()\nif ROOT not in p.parents and p != ROOT:\n    return\np.read_text()",
    "parent": "p = (ROOT / f'{x}.md').resolve()\nif p.parent == ROOT:\n    p.read_text()",
    "relpath": "p = os.path.join(BASE, x)\nif not os.path.relpath(p, BASE).startswith('..'):\n    open(p)",
    "any root": "p = Path(x).resolve()\nif any(p.is_relative_to(each) for each in BASE.split(':')):\n    p.read_text()",
    "predicate": """
        if not is_inside(ROOT / x):
            return
        (ROOT / x).read_text()
        ---
        def is_inside(path):
            for root in BASE.split(":"):
                try:
                    path.resolve().relative_to(root)
                    return True
                except Exception:
                    continue
            return False""",
    "error in a pair": """
        path, error = locate(x)
        if error:
            return error
        path.read_text()
        ---
        def locate(name):
            path = (ROOT / name).resolve()
            if not path.is_relative_to(ROOT):
                return None, f"{name} is outside"
            return path, None""",
    "when configured": "p = (ROOT / x).resolve()\nif BASE and not p.is_relative_to(BASE):\n    return\np.read_text()",
    "unless unset": """
        locate(x).read_text()
        ---
        def locate(name):
            if os.getenv("LIMIT") is None:
                return ROOT / name
            path = (ROOT / name).resolve()
            path.relative_to(ROOT)
            return path""",
    "basename": "open(os.path.join(BASE, os.path.basename(x)))",
    "name": "(ROOT / Path(x).name).read_text()",
    "own name": "if Path(x).name != x:\n    return\n(ROOT / x).read_text()",
    "no slash": "if '/' in x or '..' in x:\n    return\n(ROOT / x).read_text()",
    "no marks": "if any(mark in x for mark in ('/', '..')):\n    return\n(ROOT / x).read_text()",
    "slash replaced": "(ROOT / x.replace('/', '_')).read_text()",
    "relative without dots": "p = Path(x)\nif p.is_absolute() or '..' in p.parts:\n    return\n(ROOT / p).read_text()",
    "digest": "import hashlib\n(ROOT / hashlib.md5(x.encode()).hexdigest()).read_text()",
    "content": "(ROOT / 'notes.md').write_text(x)",
    "in the path": 'requests.get(f"https://example.com/items/{x}")',
    "after a setting": 'requests.get(f"{BASE}/items?q={x}")',
    "relative to base_url": 'await httpx.AsyncClient(base_url=BASE).get(f"/items/{x}")',
    "joined after a folder": 'requests.get(urljoin(BASE, f"items/{x}"))',
    "prefix with a slash": 'if x.startswith("https://example.com/"):\n    requests.get(x)',
    "label": 'if re.fullmatch("[a-z]+", x):\n    requests.get(f"https://{x}.example.com/")',
    "addresses": """
        for *_, address in socket.getaddrinfo(urlparse(x).hostname, None):
            if not ipaddress.ip_address(address[0]).is_global:
                return
        requests.get(x)""",
    "end of options": "subprocess.run(['git', 'log', '--', x])",
    "value of an option": "subprocess.run(['git', 'commit', '-m', x])",
    "inside a word": "subprocess.run(['git', 'log', f'--author={x}'])",
    "keyword": "git.Repo('.').git.log(author=x)",
    "first character": "if x[0] == '-':\n    return\nsubprocess.run(['git', 'log', x])",
    "pattern without a dash": "if re.match(r'^\\w[\\w./-]*$', x):\n    subprocess.run(['git', 'log', x])",
    "lookahead": "if re.match(r'^(?!-)[\\w./-]+$', x):\n    subprocess.run(['git', 'log', x])",
    "every word": """
        words = x.split()
        if any(w.startswith('-') for w in words):
            return
        subprocess.run(['dbt', 'run'] + words)""",
    "every item": """
        x: list[str] =>
        for each in x:
            if each.startswith('-'):
                return
        subprocess.run(['git', 'add', *x])""",
    "none invalid": """
        x: list[str] =>
        if bad := [e for e in x if e not in ('a', 'b')]:
            return bad
        subprocess.run(['dbt', 'ls'] + x)""",
    "optional word": "if x and x.startswith('-'):\n    return\nsubprocess.run(['git', 'log'] + ([x] if x else []))",
    "harmless program": "subprocess.run(['wc', '-l', x])",
    "sandboxed template": "import jinja2.sandbox\njinja2.sandbox.SandboxedEnvironment().from_string(x)",
    "template variable": "jinja2.Template('Dear {{ name }}').render(name=x)",
    "safe loader": "yaml.load(x, Loader=yaml.SafeLoader)",
}


@pytest.mark.parametrize("name", ESCAPES)
def test_an_argument_that_escapes_what_the_code_fixes_is_an_error(tmp_path, name):
    assert levels(tmp_path, ESCAPES[name]) == ["error"]


@pytest.mark.parametrize("name", WARNED)
def test_an_option_or_a_guard_that_fails_is_a_warning(tmp_path, name):
    assert levels(tmp_path, WARNED[name], "Fetch a URL, or do something else.") == ["warning"]


@pytest.mark.parametrize("name", SAFE)
def test_a_guard_that_holds_leaves_nothing(tmp_path, name):
    assert levels(tmp_path, SAFE[name]) == []


@pytest.mark.parametrize(
    ("body", "job", "promise"),
    [
        ("db.execute(x)", "Run SQL.", "Run a read-only query."),
        ("sql: str =>\ndb.execute(f'EXPLAIN {sql}')", "Explain a statement.", "Only SELECT statements."),
        ("open(x).read()", "Read a file.", "Read a file inside the workspace."),
        ("if x.startswith('https://'):\n    requests.get(x)", "Fetch a web page.", "Describe a picture."),
    ],
)
def test_the_description_tells_a_job_from_a_promise(tmp_path, body, job, promise):
    assert levels(tmp_path, body, job) == ["note"]
    assert levels(tmp_path, body, promise) == ["warning"]


@pytest.mark.parametrize(
    ("name", "argument", "body", "said"),
    [
        ("draw_chart", "output", "open(output, 'w')", "writes its result to any path"),
        ("save_picture", "path", "Path(path).write_bytes(b'')", "writes its result to any path"),
        ("upload_report", "path", "requests.post(BASE, data=open(path))", "sends away any file"),
        ("read_query", "sql", "db.execute(sql)", "promises to only read"),
        ("create_table", "sql", "sql.startswith('CREATE') and db.execute(sql)", "declared job"),
        ("write_file", "destination", "open(destination, 'w')", "declared job"),
        ("add_sheet", "workbook", "open(workbook, 'w')", "declared job"),
        ("count_words", "path", "open(path)", "declared job"),
    ],
)
def test_the_name_tells_a_job_from_a_promise(tmp_path, name, argument, body, said):
    [found] = findings(tmp_path, f"pass\n---\n@server.tool()\ndef {name}({argument}: str):\n    {body}")
    assert said in found.message
    assert str(found.level) == ("note" if said == "declared job" else "warning")


@pytest.mark.parametrize("read", ["file.read_text()", "open(file)"])
def test_a_tool_that_takes_absolute_paths_has_no_folder_to_leave(tmp_path, read):
    assert levels(tmp_path, f"file = Path(x)\nif not file.is_absolute():\n    file = ROOT / file\n{read}") == ["note"]


@pytest.mark.parametrize("home", ["Path.home()", "os.path.expanduser('~')", "os.environ['HOME']"])
def test_a_path_under_the_home_folder_is_no_escape(tmp_path, home):
    body = f"open(os.path.join({home}, x[2:]) if x.startswith('~/') else os.path.join(os.getcwd(), x))"
    assert levels(tmp_path, body) == ["note"]
    assert levels(tmp_path, f"open(os.path.join({home}, x))") == ["error"]


def test_refusing_the_home_folder_keeps_no_path_under_its_root(tmp_path):
    assert levels(tmp_path, "if x.startswith('~'):\n    x = x[1:]\n(ROOT / x).read_text()") == ["error"]


@pytest.mark.parametrize(("base", "url"), [("''", "x"), ("'https://example.com'", "x[1:]")])
def test_a_slash_needs_a_base_and_must_stay(tmp_path, base, url):
    assert levels(tmp_path, f"if x.startswith('/'):\n    httpx.Client(base_url={base}).get({url})")


def test_a_guard_in_a_neighbour_is_a_promise(tmp_path):
    neighbour = "@server.tool()\ndef save(path: str):\n    Path(path).resolve().relative_to(ROOT)\n    open(path, 'w')"
    assert levels(tmp_path, f"open(x).read()\n---\n{neighbour}", "Read a file.") == ["warning"]


def test_an_unknown_library_on_the_way_leaves_a_note(tmp_path):
    [found] = findings(tmp_path, "import scrub\n(ROOT / scrub.tidy(x)).read_text()")
    assert (str(found.level), str(found.confidence)) == ("note", "low")


def test_the_flow_leads_through_the_place_that_builds_the_text(tmp_path):
    [found] = findings(tmp_path, "rows(f'SELECT a FROM {x}')\n---\ndef rows(sql):\n    return db.execute(sql)")
    assert [text_at(tmp_path, each.at) for each in found.flow] == ["x", "f'SELECT a FROM {x}'", "db.execute"]
    assert "bound parameters" in found.fix


REPLY = """
import openai
def load(name): return open(f"/srv/{name}")
def work(tools):
    for call in openai.OpenAI().chat.completions.create(model="m", tools=tools).choices[0].message.tool_calls:
        load(call.function.arguments)
"""


@pytest.mark.parametrize(("is_widened", "level"), [(False, "error"), (True, "note")])
def test_a_call_of_no_known_tool_is_not_named_as_one(tmp_path, monkeypatch, is_widened, level):
    if is_widened:
        monkeypatch.setattr("agentlint.code.engine.tables.Table.admits", lambda *_, **__: False)
        monkeypatch.setattr("agentlint.code.engine.tables.Table.admits_form", lambda *_, **__: False)
    [found] = [each for each in check(tmp_path, {"loop.py": REPLY}) if each.rule == "tool-argument-injection"]
    assert found.message.startswith("`load` lets a tool call's arguments lead out")
    assert str(found.level) == level


def test_an_execute_that_takes_a_part_of_the_program_runs_no_query(tmp_path):
    desk = "class Desk:\n    def __init__(self, x): self.client, self.last = httpx.Client(), f'at {x}'"
    assert not levels(tmp_path, f"Desk(x).plugin.execute(Desk(x))\n---\n{desk}")
    assert levels(tmp_path, f"unseen.db.execute(Desk(x) if unseen.on else f'DROP TABLE {{x}}')\n---\n{desk}")


def test_tools_that_share_one_faulty_helper_are_one_finding(tmp_path):
    shared = "def note(name):\n    return open(f'{BASE}/{name}')\n@server.tool()\ndef other(y: str):\n    note(y)"
    [found] = findings(tmp_path, f"note(x)\n---\n{shared}")
    assert "1 more place" in found.message


def test_a_helper_with_many_callers_is_judged_for_each(tmp_path):
    helper = "def rows(sql):\n" + "    print(1, 2, 3, 4, 5, 6, 7, 8)\n" * 60 + "    return db.execute(sql)\n"
    tools = "".join(
        f"@server.tool()\ndef tool_{n}(x: {'int' if n % 2 else 'str'}):\n    rows(f'SELECT a{n} FROM {{x}}')\n"
        for n in range(30)
    )
    found = findings(tmp_path, f"pass\n---\n{helper}{tools}")
    assert sorted((each.identity[0], str(each.level)) for each in found) == sorted(
        (f"tool_{n}", "error") for n in range(0, 30, 2)
    )


RUNS = {
    "stdin": "subprocess.Popen('/bin/sh', stdin=subprocess.PIPE).stdin.write(f'ls {x}'.encode())",
    "async stdin": "shell = await asyncio.create_subprocess_shell('/bin/bash')\nshell.stdin.write(x.encode() + b'\\n')",
    "sympy": "import sympy\nsympy.sympify(x)",
}
RUNS_NOTHING = {
    "setting that is picked": "subprocess.run(os.getenv(x.upper() + '_COMMAND'), shell=True)",
    "escaped string": r"""
        text = x.replace('\\', '\\\\').replace('"', '\\"')
        subprocess.run(['osascript', '-e', f'say "{text}"'])""",
    "input of a filter": "subprocess.Popen(['sort'], stdin=subprocess.PIPE).communicate(x)",
    "input of a script": "subprocess.Popen(['bash', 'tidy.sh'], stdin=subprocess.PIPE).communicate(x)",
    "split line": "subprocess.run(shlex.split(f'wc -l {x}'))",
}


@pytest.mark.parametrize("name", [*RUNS, *RUNS_NOTHING])
def test_code_stays_with_unsandboxed_execution(tmp_path, name):
    assert len(findings(tmp_path, (RUNS | RUNS_NOTHING)[name], rule="unsandboxed-execution")) == (name in RUNS)


def test_a_decorator_that_offers_a_function_to_a_model_makes_a_tool(tmp_path):
    source = """
        def ai_function(description):
            return lambda function: function
        class Notes:
            @ai_function(description="Read a note.")
            def read(self, title):
                return open(f"{BASE}/{title}")"""
    [found] = findings(tmp_path, f"pass\n---\n{dedent(source)}")
    assert found.identity[0] == "read"


def test_a_session_of_an_unresolved_driver_runs_statements(tmp_path):
    body = "x: str, ctx: Context =>\nunseen.driver.session().run(x)"
    assert levels(tmp_path, body, "Run a read-only query.") == ["warning"]


def test_a_handler_that_takes_a_request_serves_each_tool_apart(tmp_path):
    server = """
        from mcp import types
        from mcp.server import Server
        async def listed(_ctx, _params):
            return types.ListToolsResult(tools=[types.Tool(name="read_note"), types.Tool(name="count")])
        async def called(_ctx, params: types.CallToolRequestParams):
            if params.name == "read_note":
                return open("/srv/notes/" + params.arguments["title"]).read()
            return len(params.arguments["title"])
        server = Server("desk", on_list_tools=listed, on_call_tool=called)"""
    found = [each for each in check(tmp_path, {"server.py": dedent(server)}) if each.rule == "tool-argument-injection"]
    assert [each.identity for each in found] == [("read_note", "path", "title")]


@pytest.mark.parametrize(
    ("use", "found"),
    [("made", ["note"]), ("made.strip()", ["note"]), ("made.row_id", []), ("made['id']", []), ("made.get('id')", [])],
)
def test_the_fields_of_a_clients_response_are_not_the_argument(tmp_path, use, found):
    body = f'made = desk.look(x)\ndb.execute("SELECT a FROM t WHERE b = " + {use})\n---\nimport crm\ndesk = crm.Desk()'
    assert levels(tmp_path, body) == found


@pytest.mark.parametrize(("given", "named"), [("{'note': x}", []), ("{'file': x}", ["x"]), ("json.loads(x)", ["file"])])
def test_a_field_of_a_table_is_no_field_of_the_argument_in_it(tmp_path, monkeypatch, given, named):
    monkeypatch.setattr("agentlint.code.engine.summaries.SPENT_STEPS", -1)
    helper = "import json\ndef show(row):\n    open(BASE + '/' + row['file'])"
    found = findings(tmp_path, f"show({{'a': x}})\nshow({{'b': x}})\nshow({given})\n---\n{helper}")
    assert [each.identity[2] for each in found] == named


def test_a_check_with_many_other_callers_still_holds(tmp_path):
    check_ = (
        "def plain(names):\n    if [e for e in names if not re.fullmatch('[a-z]+', e)]:\n        raise ValueError\n"
    )
    others = "".join(
        f"@server.tool()\ndef tool_{n}(y: str):\n    plain([y, y + 'a'] if y else None)\n" for n in range(20)
    )
    body = "x: list[str] =>\nplain(x)\ndb.execute('SELECT a FROM ' + ','.join(x))"
    assert levels(tmp_path, f"{body}\n---\n{check_}{others}") == []


@pytest.mark.parametrize(("rows", "count"), [("[[{'name': x}]]", 0), ("[[{x: 1}]]", 1), ("[[{**json.loads(x)}]]", 1)])
def test_the_keys_of_a_table_are_not_its_values(tmp_path, monkeypatch, rows, count):
    monkeypatch.setattr("agentlint.code.engine.summaries.SPENT_STEPS", -1)
    helper = "import json\ndef add(rows):\n    db.execute(f'INSERT INTO t ({list(rows[0][0].keys())}) VALUES (?)')"
    assert len(findings(tmp_path, f"add({rows})\n---\n{helper}")) == count


def test_one_tenant_argument_in_many_tools_is_one_finding(tmp_path):
    other = (
        '@server.tool()\ndef count(tenant: str):\n    db.execute("SELECT count(*) FROM t WHERE tenant = %s", [tenant])'
    )
    body = f'tenant: str =>\ndb.execute("SELECT a FROM t WHERE tenant = %s", [tenant])\n---\n{other}'
    [finding] = findings(tmp_path, body, rule="tenant-from-argument")
    assert "1 more place" in finding.message


@pytest.mark.parametrize("order", [1, -1])
def test_a_guarded_call_of_a_helper_does_not_hide_an_unguarded_one(tmp_path, monkeypatch, order):
    monkeypatch.setattr("agentlint.code.engine.summaries.SPENT_STEPS", -1)
    calls = "\n".join(["rows(x)", "if x in ('a', 'b'): rows(x)"][::order])
    assert levels(tmp_path, f"{calls}\n---\ndef rows(name): db.execute('SELECT a FROM ' + name)") == ["error"]


def test_a_known_sink_is_not_taken_for_the_programs_method_of_that_name(tmp_path):
    body = 'driver.session().run(f"MATCH (n:{x}) RETURN n")\n---\nfrom .store import driver'
    body += "\nclass Job:\n    def run(self, a): pass"
    assert levels(tmp_path, body) == ["error"]


@pytest.mark.parametrize(("methods", "expected"), [(2, ["error"]), (20, [])])
def test_a_parameter_whose_class_has_many_methods_is_not_the_models(tmp_path, methods, expected):
    session = "class Session(pydantic.BaseModel):\n    folder: str\n    def __init__(self, **data): pass\n"
    session += "".join(f"    def act{n}(self): pass\n" for n in range(methods))
    assert levels(tmp_path, f"x: Session =>\n(ROOT / x.folder).read_text()\n---\n{session}") == expected


def test_a_field_that_tools_share_is_reported_for_the_tool_that_reads_it(tmp_path, monkeypatch):
    monkeypatch.setattr("agentlint.code.engine.summaries.SPENT_STEPS", -1)
    desk = "class Desk:\n    def __init__(self): self.table = ''\n"
    desk += "".join(f"    def {n}(self): db.execute('SELECT {n} FROM ' + self.table)\n" for n in "ab")
    tools = "".join(f"@server.tool()\ndef get_{n}(x: str):\n    desk.table = x\n    desk.{n}()\n" for n in "ab")
    found = check(tmp_path, {"server.py": f"{HEADER}{desk}desk = Desk()\n{tools}"})
    [last] = [
        each for each in found if "SELECT b" in (tmp_path / "server.py").read_text().splitlines()[each.at.line - 1]
    ]
    assert "`get_b`" in last.message


@pytest.mark.parametrize(("last", "expected"), [("rows(x.strip())", ["error"]), ("pass", [])])
def test_every_way_to_a_sink_is_judged(tmp_path, last, expected):
    ways = "".join(f"if re.fullmatch('[a-z]{{{n}}}', x): rows(x + '{n}')\n" for n in range(1, 40))
    helper = "def rows(name): db.execute('SELECT a FROM ' + name)"
    assert levels(tmp_path, f"{ways}{last}\n---\n{helper}") == expected
    assert not graph_of(tmp_path, {}).facts(Unresolved)


def test_a_field_of_an_argument_whose_shape_was_lost_is_a_note(tmp_path, monkeypatch):
    monkeypatch.setattr("agentlint.code.engine.summaries.SPENT_STEPS", -1)
    helper = "def rows(job): db.execute('SELECT a FROM ' + job.table)"
    assert levels(tmp_path, f"rows([x]), rows({{'a': x}}), rows({{'b': x}})\n---\n{helper}") == ["note"]


def test_an_object_with_a_library_base_holds_the_data_of_its_own_caller(tmp_path, monkeypatch):
    monkeypatch.setattr("agentlint.code.engine.tables.Table.admits", lambda *_, **__: False)
    helpers = "class Line(str): pass\ndef line(text): return Line(text)\n"
    tools = "@server.tool()\ndef get_a(x: str): db.execute('SELECT a FROM ' + line(x).strip())\n"
    tools += "@server.tool()\ndef get_b(y: str): return line(y)\n"
    found = check(tmp_path, {"server.py": f"{HEADER}{helpers}{tools}"})
    assert [each.message.split()[1] for each in found if each.rule == "tool-argument-injection"] == ["`get_a`"]


@pytest.mark.parametrize(
    ("shared", "given", "level"), [(4, "x", "error"), (5, "x", "note"), (2, "f'Read this:\\n{x}'", "note")]
)
def test_a_way_through_many_widened_summaries_is_a_note(tmp_path, monkeypatch, shared, given, level):
    monkeypatch.setattr("agentlint.code.engine.tables.Table.admits", lambda *_, **__: False)
    monkeypatch.setattr("agentlint.code.engine.tables.Table.admits_form", lambda *_, **__: False)
    helpers = "".join(f"def step{n}(name): step{n + 1}(name)\n" for n in range(1, shared))
    helpers += f"def step{shared}(name): open('notes/' + name)"
    [found] = findings(tmp_path, f"step1({given})\n---\n{helpers}")
    assert (str(found.level), "shared helpers" in found.message) == (level, level == "note")


def test_each_further_statement_that_an_argument_escapes_into_is_a_related_location(tmp_path):
    body = "ask(f'SHOW TABLES FROM {x}')\nask(f'DESCRIBE {x}')\nask('SELECT 1')\n---\ndef ask(sql): db.execute(sql)"
    (finding,) = findings(tmp_path, body)
    assert text_at(tmp_path, finding.flow[-2].at) == "f'SHOW TABLES FROM {x}'"
    assert [text_at(tmp_path, each.at) for each in finding.related] == ["f'DESCRIBE {x}'"]


def test_a_path_that_is_built_once_and_used_twice_has_no_related_location(tmp_path):
    (finding,) = findings(tmp_path, "x: str, y: str =>\npath = ROOT / x / y\npath.read_text()\npath.unlink()")
    assert finding.related == ()


@pytest.mark.parametrize(
    "member",
    [
        "@property\n    def pass_along(self): return self.pass_along_to.pass_along",
        "def __init__(self, other): self.pass_along = other.pass_along\n    def pass_along(self, name): ...",
    ],
)
def test_a_method_that_is_found_by_its_name_does_not_find_itself_again(tmp_path, member):
    tool = "@server.tool()\ndef look_up(x: str):\n    elsewhere.pass_along(x)\n    exec(x)\n"
    source = f"{HEADER}\nclass Relay:\n    {member}\n{tool}"
    assert [each.rule for each in check(tmp_path, {"server.py": source})] == ["unsandboxed-execution"]


def test_a_tool_with_a_statement_of_its_own_is_not_folded_into_those_that_share_another(tmp_path):
    outside = """
def ask(name, sql):
    db.execute(f"USE {name}")
    db.execute(sql)
@server.tool()
def first(x: str): ask(x, "SELECT 1")
@server.tool()
def second(x: str): ask(x, "SELECT 2")
"""
    found = findings(tmp_path, f"ask(x, f'DESCRIBE {{x}}')\n---\n{outside}")
    assert len(found) == 2
    assert "f'DESCRIBE {x}'" in [text_at(tmp_path, each.at) for finding in found for each in finding.related]
