"""Whether a tool's argument is followed through each construct of the language, and stopped by each guard."""
# ruff: noqa: E501

import pytest

from tests.typescript.programs import found, runs_input, tool

FLOWS = {
    "template": "exec(`ls ${input}`)",
    "sum": 'exec("ls " + input + " -l")',
    "update": 'let line = "ls "; line += input; exec(line)',
    "join": 'const words = ["ls"]; if (input) words.push(input); exec(words.join(" "))',
    "spread": 'exec(["ls", ...[input]].filter(Boolean).map((each) => `"${each}"`).join(" "))',
    "concat": 'exec(["ls"].concat(input, ["-l"]).join(" "))',
    "flat map": 'exec(["ls", ...input.split(",").flatMap((each) => ["-d", each])].join(" "))',
    "reduce": 'exec([input].reduce((line, each) => `${line} ${each}`, "ls"))',
    "entries": "let line = 'ls'; for (const [key, each] of Object.entries(args)) line += ` ${key}=${each}`; exec(line)",
    "for in": "for (const key in args) exec(`ls ${args[key]}`)",
    "counted loop": "const all = [input]; for (let i = 0; i < all.length; i++) exec(`ls ${all[i]}`)",
    "do while": "do { exec(`ls ${input}`) } while (false)",
    "for each": "input.split(',').forEach((each) => exec(`ls ${each}`))",
    "map object": 'const all = new Map(); all.set("a", input); for (const [, each] of all) exec(`ls ${each}`)',
    "set": "for (const each of new Set([input])) exec(`ls ${each}`)",
    "destructuring": 'const { a: { b = "x" }, ...rest } = { a: { b: input } }; const [, c] = [0, b]; exec(`ls ${c}`)',
    "rest": "const { other, ...rest } = args; exec(`ls ${rest.input}`)",
    "swap": 'let a = "x", b = input; [a, b] = [b, a]; exec(`ls ${a}`)',
    "casts": "exec(`ls ${(<any>(args as any)!)?.input satisfies string}`)",
    "coalesce": "exec(`ls ${input ?? fail()}`)\n---\nfunction fail(): never { throw new Error() }",
    "logical assignment": "let a; a ??= input; exec(`ls ${a}`)",
    "hoisting": "run(input); function run(text) { exec(`ls ${text}`) }",
    "later constant": "run(input)\n---\nconst run = (text) => exec(`ls ${text}`);",
    "var": "if (input) { var a = input } exec(`ls ${a}`)",
    "shadow ends": 'const a = input; { const a = "x"; } exec(`ls ${a}`)',
    "closure writes": 'let a = ""; const keep = (text) => { a = text }; keep(input); exec(`ls ${a}`)',
    "then": "Promise.resolve(input).then((a) => a.trim()).then((a) => exec(`ls ${a}`)).catch(() => {}).finally(() => {})",
    "promise": "const a = await new Promise((resolve) => setTimeout(() => resolve(input), 1)); exec(`ls ${a}`)",
    "executor": "await new Promise((resolve, reject) => exec(`ls ${input}`, (e, out) => (e ? reject(e) : resolve(out))))",
    "all": "const [a] = await Promise.all([(async () => input)()]); exec(`ls ${a}`)",
    "settled": "const [a] = await Promise.allSettled([input]); exec(`ls ${a.value}`)",
    "library callback": "await retry(() => exec(`ls ${input}`))\n---\nimport retry from 'p-retry';",
    "promisify": "await util.promisify(cp.exec)(`ls ${input}`)\n---\nimport util from 'util'; import * as cp from 'child_process';",
    "dynamic import": "const { execSync: run } = await import('child_process'); run(`ls ${input}`)",
    "require": "require('child_process').execSync(`ls ${input}`)",
    "class": """new Lister(input).run()
        ---
        abstract class Base { constructor(protected readonly text: string) {} abstract line(): string; run() { exec(this.line()) } }
        class Lister extends Base { #program = "ls"; get rest() { return this.text } line() { return `${this.#program} ${this.rest}` } }""",
    "singleton": """Shell.get().run(input)
        ---
        class Shell { static one?: Shell; static get() { return (this.one ??= new Shell()) } run = (a) => exec(`ls ${a}`) }""",
    "object methods": "shell.run(input)\n---\nconst shell = { line(a) { return `ls ${a}` }, run(a) { exec(this.line(a)) } };",
    "bind": "const run = shell.run.bind(shell); run(input)\n---\nconst shell = new (class { run(a) { exec(`ls ${a}`) } })();",
    "apply": "exec.apply(null, [`ls ${input}`])",
    "namespace": "Shell.run(input)\n---\nnamespace Shell { export function run(a) { exec(`ls ${a}`) } }",
    "generator": "for await (const a of each(input)) exec(`ls ${a}`)\n---\nasync function* each(a) { yield* [a] }",
    "fall through": "let a; switch (args.mode) { case 1: a = input; case 2: exec(`ls ${a}`); break; default: return }",
    "break in a case": "switch (args.mode) { case 1: if (args.quiet) break; return; default: return } exec(`ls ${input}`)",
    "label": "outer: while (true) { for (const a of [1]) { break outer } return } exec(`ls ${input}`)",
    "catch": "try { JSON.parse(input) } catch ({ message }) { exec(`ls ${input}`) }",
    "tagged": "exec(dedent`ls ${input}`)\n---\nimport dedent from 'dedent';",
    "table with a fallback": "exec(`ls ${UNITS[input] || input}`)\n---\nconst UNITS = { web: 'nginx' };",
    "JSON is no quoting": "exec(`ls ${JSON.stringify(input)}`)",
    "escaped double quotes": """exec(`ls "${input.replace(/"/g, '\\\\"')}"`)""",
    "one character removed": "exec(`ls ${input.replace(/[^a-z]/, '')}`)",
    "pattern of any line": "if (!/^[a-z]+$/m.test(input)) return; exec(`ls ${input}`)",
    "denylist": "if (input.includes(';')) return; exec(`ls ${input}`)",
    "check that goes on": "if (!/^[a-z]+$/.test(input)) console.error('odd'); exec(`ls ${input}`)",
    "check that is caught": "try { z.enum(['a']).parse(input) } catch {} exec(`ls ${input}`)",
    "shell option": "spawn('ls', [input], { shell: true })",
    "script that is written": "const file = path.join(os.tmpdir(), 'a.js'); fs.writeFileSync(file, input); spawn('node', [file])",
    "shell program": "execFile('bash', ['-c', `ls ${input}`])",
    "chosen program": "spawn(input, ['-l'])",
    "function": "new Function('a', `return ${input}`)",
    "eval": "globalThis.eval(input)",
    "vm": "vm.runInNewContext(input, {})\n---\nimport vm from 'node:vm';",
    "text that is not ASCII": "const größe = `🙂 ${input}`; exec(`ls ${größe}`)",
}
STOPS = {
    "list": "execFile('ls', ['--', input], { cwd: input }, () => {})",
    "no shell": "spawn('ls', ['--', input], { shell: false })",
    "other field": "const both = { a: input, b: 'x' }; exec(`ls ${both.b}`)",
    "shadow": '{ const input = "x"; exec(`ls ${input}`) }',
    "own exec": "const exec = (a) => a; exec(input)",
    "pattern's exec": "/a/.exec(input)",
    "number": "exec(`ls ${Number(input)} ${parseInt(input, 10)} ${input.length}`)",
    "typeof": "if (typeof input !== 'number') throw new Error(); exec(`ls ${input}`)",
    "integer": "if (!Number.isInteger(input)) return; exec(`ls ${input}`)",
    "includes": "if (!['a', 'b'].includes(input)) return; exec(`ls ${input}`)",
    "has": "if (UNITS.has(input)) exec(`ls ${input}`)\n---\nconst UNITS = new Set(['a', 'b']);",
    "enum": "if (Object.values(Unit).includes(input)) exec(`ls ${input}`)\n---\nenum Unit { Web = 'web' }",
    "switch": "switch (input) { case 'a': case 'b': exec(`ls ${input}`) }",
    "table": "exec(`ls ${UNITS[input] ?? 'x'}`)\n---\nconst UNITS = { web: 'nginx' };",
    "test": "if (!/^(?<unit>[a-z]+)$/i.test(input)) throw new Error(); exec(`ls ${input}`)",
    "match": "if (!input.match(/^[\\w.-]+$/)) return; exec(`ls ${input}`)",
    "helper that throws": "check(input); exec(`ls ${input}`)\n---\nfunction check(a) { if (!/^\\w+$/.test(a)) throw new Error() }",
    "assert": "assert(/^\\w+$/.test(input)); exec(`ls ${input}`)\n---\nimport assert from 'node:assert';",
    "every": "const all = input.split(','); if (all.every((a) => /^\\w+$/.test(a))) exec(`ls ${all.join(' ')}`)",
    "check of each": "const all = input.split(','); all.forEach((a) => z.enum(['a']).parse(a)); exec(`ls ${all.join(' ')}`)",
    "removal": "exec(`ls ${input.replace(/[^a-z0-9]/gi, '')}`)",
    "quoted": "exec(`ls -- ${quote([input])}`)\n---\nimport { quote } from 'shell-quote';",
    "quoted by hand": """exec(`ls -- '${input.replace(/'/g, "'\\\\''")}'`)""",
    "parse": "const a = z.object({ input: z.enum(['a']) }).parse(args); exec(`ls ${a.input}`)",
    "safe parse": "const a = z.object({ input: z.number() }).safeParse(args); if (!a.success) return; exec(`ls ${a.data.input}`)",
    "ajv": "if (fits(args)) exec(`ls ${input}`)\n---\nimport Ajv from 'ajv'; const fits = new Ajv().compile({ properties: { input: { enum: ['a'] } } });",
}
SCHEMAS = {
    "z.enum(['a', 'b']).default('a')": False,
    "z.nativeEnum({ A: 'a' })": False,
    "z.union([z.literal('a'), z.number()])": False,
    "z.coerce.number().int().optional().describe('How many')": False,
    "z.string().uuid()": False,
    "z.iso.datetime()": False,
    "z.array(z.string().regex(/^\\w+$/))": False,
    "z.string().regex(new RegExp('^[a-z]+$'), 'Letters only').nullable()": False,
    "z.object({ a: z.boolean() }).shape.a": False,
    "z.string().refine((a) => /^\\w+$/.test(a))": False,
    "z.string().refine((a) => a.length > 0)": True,
    "z.string().url()": True,
    "z.string().max(40)": True,
    "z.string().regex(/^[a-z]+/)": True,
    "z.string().regex(/^.+$/)": True,
    "z.enum(['a']).or(z.string())": True,
    "z.array(z.string())": True,
    "z.any()": True,
    "elsewhere": True,
}


@pytest.mark.parametrize("name", FLOWS)
def test_argument_is_followed(tmp_path, name):
    assert runs_input(tmp_path, FLOWS[name], "z.any()")


@pytest.mark.parametrize("name", STOPS)
def test_argument_is_stopped(tmp_path, name):
    assert not runs_input(tmp_path, STOPS[name])


@pytest.mark.parametrize("schema", SCHEMAS)
def test_schema_is_a_guard_when_it_admits_no_operator(tmp_path, schema):
    assert runs_input(tmp_path, "exec(`ls ${input}`)", schema) is SCHEMAS[schema]


def test_finding_names_the_tool_from_inside_a_callback(tmp_path):
    source = tool("await new Promise((resolve) => setTimeout(() => resolve(execSync(`ls ${input}`))))")
    [finding] = found(tmp_path, {"index.ts": source}, "unsandboxed-execution")
    assert finding.message.startswith("`look` passes")
