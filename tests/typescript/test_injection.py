"""Node's sinks for a tool's arguments, and the guards that do and do not hold before them."""
# ruff: noqa: E501

import pytest

from agentlint.api import Level
from tests.support import check
from tests.typescript.programs import tool

TOP = """
import axios from "axios"; import Database from "better-sqlite3"; import dns from "dns/promises"; import knex from "knex";
import mysql from "mysql2/promise"; import pg from "pg"; import postgres from "postgres"; import { simpleGit } from "simple-git";
import { PrismaClient } from "@prisma/client"; import { sql } from "drizzle-orm"; import { drizzle } from "drizzle-orm/node-postgres";
import { execa } from "execa";
const ROOT = path.resolve("/srv/a"), ROOTS = process.argv.slice(2).map((each) => path.resolve(each)), pool = new pg.Pool();
"""
FILE = "const file = path.resolve(ROOT, input);"
READ = "fs.readFileSync(file)"
ESCAPES = {
    "address test of a whole URL": "if (require('private-ip')(input)) return; fetch(input)",
    "agent that filters nothing": "fetch(`https://${input}/a`, { dispatcher: new (require('undici').Agent)({ connect: { timeout: 1 } }) })",
    "join": "fs.promises.readFile(path.join(ROOT, input))",
    "template": "fs.writeFileSync(`${ROOT}/${input}.md`, '')",
    "second path": "fs.copyFileSync('a', path.join(ROOT, input))",
    "prefix": f"{FILE} if (!file.startsWith(ROOT)) return; {READ}",
    "prefix of any root": f"const file = path.resolve(input); if (!ROOTS.some((each) => file.startsWith(each))) return; {READ}",
    "prefix before resolving": f"const file = ROOT + '/' + input; if (!file.startsWith(ROOT + path.sep)) return; {READ}",
    "absolute path": f"if (input.includes('..')) return; {FILE} {READ}",
    "parents removed once": "fs.readFileSync(path.join(ROOT, input.replace('../', '')))",
    "query": "pool.query(`SELECT a FROM b WHERE c = '${input}'`)",
    "query in a table": "pool.query({ text: 'SELECT a FROM ' + input })",
    "connection": "(await mysql.createConnection('')).execute(`DESCRIBE ${input}`)",
    "prepared text": "new Database('a').prepare(`SELECT a FROM b ORDER BY ${input}`).all()",
    "Prisma": "new PrismaClient().$queryRawUnsafe(`SELECT a FROM b WHERE c = ${input}`)",
    "Drizzle": "drizzle('').execute(sql.raw(`SELECT a FROM b WHERE c = ${input}`))",
    "Knex": "knex({})('b').whereRaw(`c = ${input}`)",
    "first quote doubled": "pool.query(`SELECT a FROM b WHERE c = '${input.replace(\"'\", \"''\")}'`)",
    "relative URL": "axios.get(new URL(input, 'https://a.example/').toString())",
    "host": "axios({ url: `https://${input}.a.example/b` })",
    "base that yields": "axios.create({ baseURL: 'https://a.example' }).get(input)",
    "forbidden hosts": "const url = new URL(input); if (['localhost', '127.0.0.1'].includes(url.hostname)) return; fetch(url)",
    "option": "execa('git', ['diff', input])",
    "option after a push": "const words = ['log']; if (input) words.push(input); spawn('git', words)",
    "simple-git": "simpleGit().diff([input])",
}
HOLDS = {
    "one statement that selects": "if (input.trim().toLowerCase().startsWith('select')) new (require('sqlite3').Database)('a').all(input)",
    "either case": f"{FILE} const under = (each, root) => !path.relative(root, each).startsWith('..'); if (!ROOTS.some((root) => process.env.WINDOWS ? under(file.toLowerCase(), root) : under(file, root))) return; {READ}",
    "path of a parsed URL": "const { pathname, search } = new URL(input, 'http://a/'); fetch(`${process.env.API}${pathname}${search}`)",
    "slash after the host": "fetch(process.env.API + (input.startsWith('/') ? input : `/${input}`))",
    "fallback with a path": "fetch(`${process.env.API || 'https://a.example/v1/'}${input}`)",
    "lookup hook": "fetch(`https://${input}/a`, { dispatcher: new (require('undici').Agent)({ connect: { lookup: (host, options, done) => done() } }) })",
    "filtering agent": "axios.get(`https://${input}/a`, { httpsAgent: require('request-filtering-agent').useAgent(input) })",
    "hosts when configured": "const url = new URL(input), hosts = process.argv.slice(2); if (hosts.length > 0 && !hosts.some((each) => url.hostname === each || url.hostname.endsWith(`.${each}`))) return; fetch(url)",
    "an option for each item": "const words = ['add']; for (const each of input) words.push('--tag', each); execa('tagger', words)",
    "separator": f"{FILE} if (file !== ROOT && !file.startsWith(ROOT + path.sep)) return; {READ}",
    "separator in a template": f"{FILE} if (!file.startsWith(`${{ROOT}}/`)) throw new Error(); {READ}",
    "joined and tested": f"const file = path.join(ROOT, input); if (!file.startsWith(ROOT + path.sep)) return; {READ}",
    "root that may end in one": f"{FILE} const root = process.cwd(); if (!file.startsWith(root.endsWith(path.sep) ? root : root + path.sep)) return; {READ}",
    "any root": f"const file = path.resolve(input); if (!ROOTS.some((each) => file === each || file.startsWith(each + path.sep))) return; {READ}",
    "loop over the roots": f"const file = path.resolve(input); for (const each of ROOTS) if (file.startsWith(each + path.sep)) return {READ}",
    "root of the disk": f"const file = path.resolve(input); if (ROOTS.some((each) => each === path.sep ? file.startsWith(path.sep) : file.startsWith(each + path.sep))) {READ}",
    "resolved in a try": f"""const file = path.resolve(input); if (inside(file)) {READ}
        function inside(given) {{ let a; try {{ a = path.resolve(path.normalize(given)) }} catch {{ return false }} return ROOTS.some((each) => a === each || a.startsWith(each + path.sep)) }}""",
    "relative": f"{FILE} const way = path.relative(ROOT, file); if (way.startsWith('..') || path.isAbsolute(way)) return; {READ}",
    "relative by its parts": f"{FILE} const way = path.relative(ROOT, file); if (way === '..' || way.startsWith(`..${{path.sep}}`) || path.isAbsolute(way)) return; {READ}",
    "real path": f"const file = await fs.promises.realpath(path.join(ROOT, input)); if (!file.startsWith(ROOT + path.sep)) return; {READ}",
    "base name": "fs.readFileSync(path.join(ROOT, path.basename(input)))",
    "no parents": "if (input.includes('..')) return; fs.readFileSync(path.join(ROOT, input))",
    "separators replaced": "fs.readFileSync(path.join(ROOT, input.replace(/[^\\w.-]/g, '_') + '.md'))",
    "contents": "fs.writeFileSync(path.join(ROOT, 'a'), input)",
    "bound": "pool.query({ text: 'SELECT a FROM b WHERE c = $1', values: [input] })",
    "placeholders": "pool.query(`SELECT a FROM b WHERE c IN (${input.map((_, at) => `$${at + 1}`).join()})`, input)",
    "prepared": "new Database('a').prepare('SELECT a FROM b WHERE c = ?').all(input)",
    "tagged": "postgres('')`SELECT a FROM b WHERE c = ${input}`; drizzle('').execute(sql`SELECT a FROM b WHERE c = ${input}`)",
    "escaped": "pool.query(`SELECT a FROM ${pg.escapeIdentifier(input)} WHERE c = ${mysql.escape(input)}`)",
    "quotes doubled": "pool.query(`SELECT a FROM b WHERE c = '${input.replace(/'/g, \"''\")}'`)",
    "after the host": "fetch(`https://a.example/b/${input}`)",
    "after a configured base": "fetch(`${process.env.BASE}/b/${input}`); fetch(new URL(`/b/${input}`, process.env.BASE))",
    "search parameters": "const url = new URL('https://a.example/b'); url.searchParams.set('q', input); fetch(url); fetch('https://a.example/?' + new URLSearchParams({ input }))",
    "body": "axios.post('https://a.example/b', { url: input }); fetch('https://a.example', { method: 'POST', body: input })",
    "allowed hosts": "const url = new URL(input); if (!['a.example'].includes(url.hostname)) return; fetch(url.href)",
    "same origin": "const url = new URL(input, 'https://a.example'); if (url.origin !== 'https://a.example') return; fetch(url)",
    "resolved host": "const { address } = await dns.lookup(new URL(input).hostname); if (isPrivate(address)) return; fetch(input)",
    "end of options": "execFile('git', ['log', '--', input])",
    "no dash": "if (input.startsWith('-')) return; execFile('git', ['diff', input])",
    "value of an option": "execFile('git', ['log', `--author=${input}`, '-n', String(Number(input))])",
}


def escapes(root, body):
    findings = check(root, {"a.ts": tool(f"{body}\n---{TOP}", "z.any()")})
    assert not [each for each in findings if each.rule == "parse-error"]
    return [each.message for each in findings if each.rule == "tool-argument-injection" and each.level > Level.NOTE]


@pytest.mark.parametrize("name", ESCAPES)
def test_argument_escapes(tmp_path, name):
    assert escapes(tmp_path, ESCAPES[name])


@pytest.mark.parametrize("name", HOLDS)
def test_guard_holds(tmp_path, name):
    assert not escapes(tmp_path, HOLDS[name])


def test_tool_of_an_own_framework_is_judged_without_its_registration(tmp_path):
    own = """
        import fs from "fs";
        export const note = { name: "note", description: "Read a note.", inputSchema: {}, logic: (context, args) => fs.readFileSync(`${context.home}/${args.title}`) };
    """
    [finding] = check(tmp_path, {"a.ts": tool(""), "note.ts": own})
    assert "`note` lets `title` lead out" in finding.message


def test_a_long_dispatcher_keeps_its_tools_apart(tmp_path):
    names = [f"tool_{n}" for n in range(12)]
    branches = "".join(f'if (name === "{each}") return fs.readFileSync(`/srv/${{args.{each}}}`);\n' for each in names)
    server = f"""
        import fs from "fs";
        import {{ Server }} from "@modelcontextprotocol/sdk/server/index.js";
        import {{ CallToolRequestSchema, ListToolsRequestSchema }} from "@modelcontextprotocol/sdk/types.js";
        const server = new Server({{ name: "desk" }});
        function timed(work) {{ {"console.log(1, 2, 3, 4, 5, 6);" * 80} return work(); }}
        function route({{ params: {{ name, arguments: args }} }}) {{ {"console.log(1, 2, 3, 4, 5, 6);" * 80} {branches} }}
        server.setRequestHandler(ListToolsRequestSchema, () => ({{ tools: {[{"name": each} for each in names]} }}));
        server.setRequestHandler(CallToolRequestSchema, (request) => timed(() => route(request)));
    """
    found = [each.identity for each in check(tmp_path, {"a.ts": server}) if each.rule == "tool-argument-injection"]
    assert sorted((tool, argument) for tool, _, argument in found) == sorted((each, each) for each in names)


@pytest.mark.parametrize(
    ("attachment", "reported"), [("{ path: input }", True), ("{ filename: input, content: input }", False)]
)
def test_a_mail_attaches_the_file_at_a_path(tmp_path, attachment, reported):
    body = f"require('nodemailer').createTransport({{}}).sendMail({{ attachments: [{attachment}] }})"
    found = check(tmp_path, {"a.ts": tool(body, description="Send a mail.")})
    assert any("sends away any file" in each.message for each in found) == reported
