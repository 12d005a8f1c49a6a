import json

import pytest

from tests.support import check, cli, text_at, write
from tests.surface.helpers import hook

FULL = '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'
NAMELESS = '{"hookSpecificOutput": {"permissionDecision": "deny"}}'
PUSH = "if grep -q 'git push'; then {}; fi"
EVENT = "import json, os, sys\nevent = json.load(sys.stdin)\ncommand = event['tool_input'].get('command')\n"
READ = "const event = JSON.parse(require('fs').readFileSync(0));\n"


def shell(code, event="PreToolUse", **keys):
    return hook("bash guard.sh", event, **keys) | {"guard.sh": code}


def python(code):
    return hook("python3 guard.py", "PreToolUse") | {"guard.py": code}


def node(code):
    return hook("node guard.js", "PreToolUse") | {"guard.js": code}


@pytest.mark.parametrize(
    ("files", "token"),
    [
        (shell(PUSH.format("echo 'Open a pull request.' >&2; exit 1")), "1"),
        (shell(PUSH.format("exit 3")), "3"),
        (shell("grep -q 'git push' || exit 0\nexit 1"), "1"),
        (shell("grep -q 'git push' && echo No. && exit 1"), "1"),
        (shell('case "$(jq -r .tool_input.command)" in *push*) exit 1 ;; esac'), "1"),
        (shell('stop() { echo "$1" >&2; exit 1; }\n[[ $(cat) == *push* ]] && stop No.'), "1"),
        (shell("if grep -q 'git commit'; then npm test || exit 1; fi"), "1"),
        (shell('hits=$(grep -o secret)\n[ -z "$hits" ] || exit 1'), "1"),
        (python(EVENT + "if 'push' in command:\n    sys.exit(1)\n"), "1"),
        (python(EVENT + "if 'push' in command:\n    sys.exit('No.')\n"), "'No.'"),
        (python(EVENT + "def main():\n    return 1 if 'push' in command else 0\nsys.exit(main())\n"), "1"),
        (node(READ + "if (/push/.test(event.tool_input.command)) process.exit(1);\n"), "1"),
        (shell(PUSH.format(f"echo '{NAMELESS}'")), "permissionDecision"),
        (shell(PUSH.format(f"echo '{FULL}' >&2")), "permissionDecision"),
        (shell(PUSH.format(f"echo '{FULL.replace('deny', 'block')}'")), "block"),
        (shell(PUSH.format(f"echo '{FULL.replace('Pre', 'Post')}'")), "PostToolUse"),
        (shell(PUSH.format("""jq -n '{permissionDecision: "deny"}'""")), "permissionDecision"),
        (shell(PUSH.format(r'echo "{\"decision\": \"deny\"}"')), "deny"),
        (shell(PUSH.format("""echo '{"block": true}'""")), "block"),
        (shell("if grep -q rm; then exit 2; fi\n" + PUSH.format(f"echo '{NAMELESS}'")), "permissionDecision"),
        (shell(PUSH.format("""echo '{"decision": "deny"}'"""), "UserPromptSubmit"), "deny"),
        (shell(PUSH.format(f"echo '{FULL}'"), "PermissionRequest"), "permissionDecision"),
        (python(EVENT + f"if 'push' in command:\n    print(json.dumps({NAMELESS}))\n"), "permissionDecision"),
        (node(READ + "if (event.x) console.log(JSON.stringify({decision: 'deny'}));\n"), "deny"),
        (shell('if [[ "$CLAUDE_TOOL_INPUT" == *push* ]]; then exit 2; fi'), "CLAUDE_TOOL_INPUT"),
        (shell('command="$1"\necho "$command" | grep -q push && exit 2'), "1"),
        (hook('bash guard.sh "${TOOL_INPUT}"', "PreToolUse") | {"guard.sh": '[ "$1" = x ] && exit 2'}, "TOOL_INPUT"),
        (python("import os, sys\nif 'push' in os.getenv('TOOL_INPUT', ''):\n    sys.exit(2)\n"), "'TOOL_INPUT'"),
        (python("import sys\nif 'push' in sys.argv[1]:\n    sys.exit(2)\n"), "sys.argv[1]"),
        (node("if (process.env.TOOL_INPUT.includes('push')) process.exit(2);\n"), "TOOL_INPUT"),
        (shell(PUSH.format("exit 2"), asyncRewake=True), '"asyncRewake"'),
    ],
)
def test_a_refusal_that_the_client_ignores(tmp_path, files, token):
    found = [(each.rule, text_at(tmp_path, each.at)) for each in check(tmp_path, files)]
    assert found == [("ineffective-restriction", token)]


@pytest.mark.parametrize(
    "files",
    [
        shell('for each in python3 python; do command -v $each && exec $each "$@"; done\nexit 1'),
        shell("if ! command -v jq; then echo 'Blocked: no jq' >&2; exit 1; fi\njq -c . >> log"),
        shell('input=$(cat)\nif [ -z "$input" ]; then echo denied; exit 1; fi'),
        shell('die() { echo "$1"; exit 1; }\n[ -f config ] || die "no config"\ncat >> log'),
        shell('for python in python3 py; do $python -V && exec $python -m guard; done\necho "None found."; exit 1'),
        shell("if command -v logger; then logger; exit 0; fi\nexit 1"),
        shell("curl -d @- http://localhost:4000 || exit 1"),
        shell(PUSH.format("exit 1"), onFailure="block"),
        shell(PUSH.format(f"echo '{NAMELESS}'"), onFailure="block"),
        shell(PUSH.format(f"echo '{FULL}'; exit 1")),
        shell(PUSH.format("""echo '{"decision": "block"}'""")),
        shell(PUSH.format("""echo '{"decision": "deny"}' >&2; exit 2""")),
        shell(PUSH.format("""echo '{"decision": "deny"}' >> audit.log; exit 2""")),
        shell('input="${TOOL_INPUT:-$(cat)}"\n[[ $input == *push* ]] && exit 2'),
        shell("awk '{print $1}' list | grep -q x && exit 2"),
        shell('echo "$TOOL_INPUT" >> log'),
        shell("ruff check . || exit 2", "Stop", asyncRewake=True),
        hook("bash guard.sh strict", "PreToolUse") | {"guard.sh": '[ "$1" = strict ] && exit 2'},
        python("import json, sys\ntry:\n    json.load(sys.stdin)\nexcept ValueError:\n    sys.exit(1)  # blocked\n"),
        python(EVENT + "if not command:\n    sys.exit(1)\n"),
        python(f'"""Prints {NAMELESS}."""\n' + EVENT + f"print(json.dumps({FULL}))\n"),
        python(EVENT + f"out = {NAMELESS}\nout['hookSpecificOutput']['hookEventName'] = 'PreToolUse'\nprint(out)\n"),
        python(
            EVENT + "inner = {'hookEventName': 'PreToolUse', 'permissionDecision': 'deny'}\n"
            "print(json.dumps({'hookSpecificOutput': inner}))\n"
        ),
        python(EVENT + "verdict = {'decision': 'deny'}\nif verdict:\n    sys.exit(2)\n"),
        node(READ + "try { log(event); } catch (problem) { process.exit(1); }\nmain().catch(() => process.exit(1));"),
    ],
)
def test_error_handling_and_refusals_that_work(tmp_path, files):
    assert check(tmp_path, files) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("exit 1", "exit 2"),
        (f"echo '{NAMELESS}'", f"echo '{FULL}'"),
        (r'echo "{\"decision\": \"deny\"}"', r'echo "{\"decision\": \"block\"}"'),
    ],
)
@pytest.mark.parametrize("make", [shell, lambda code: hook(code, "PreToolUse")])
def test_fix(tmp_path, make, before, after):
    assert cli(write(tmp_path, make(PUSH.format(before))), "check", "--fix").exit_code == 0
    fixed = make(PUSH.format(after))
    assert {name: (tmp_path / name).read_text() for name in fixed} == fixed


@pytest.mark.parametrize(
    ("path", "event", "printed", "count"),
    [
        (".cursor/hooks.json", "beforeShellExecution", '{"permission": "deny"}', 0),
        (".cursor/hooks.json", "preToolUse", '{"permission": "ask"}', 1),
        (".gemini/settings.json", "BeforeTool", '{"decision": "deny"}', 0),
        (".gemini/settings.json", "BeforeTool", FULL, 1),
        (".codex/hooks.json", "PreToolUse", FULL, 0),
        (".codex/hooks.json", "PreToolUse", FULL.replace("deny", "ask"), 1),
    ],
)
def test_each_client_has_its_own_protocol(tmp_path, path, event, printed, count):
    handler = {"type": "command", "command": PUSH.format(f"echo '{printed}'")}
    entry = handler if "cursor" in path else {"hooks": [handler]}
    assert len(check(tmp_path, {path: json.dumps({"version": 1, "hooks": {event: [entry]}})})) == count


TESTED = "case \"$(jq -r '{}')\" in *push*) exit 2 ;; esac"
PARSED = "import json, sys\nevent = json.load(sys.stdin)\nif 'push' in {}:\n    sys.exit(2)\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (shell(TESTED.format(".command // empty")), [".command"]),
        (shell(TESTED.format(".params.file_path")), [".params.file_path"]),
        (shell(TESTED.format(".tool_input.command // .command")), []),
        (shell(TESTED.format(".tool_input | .command")), []),
        (shell(TESTED.format(".. | .command?")), []),
        (shell('grep -q "$(jq -r .command rules.json)" && exit 2'), []),
        (shell("jq -r .command >> log"), []),
        (python(PARSED.format("event.get('command', '')")), ["command"]),
        (python(PARSED.format("event.get('tool_input', event)['command'] + event['command']")), []),
        (python(PARSED.format("json.dumps(event) + RULE['command']")), []),
    ],
)
def test_a_guard_that_reads_a_field_which_the_event_lacks(tmp_path, files, expected):
    found = (each for each in check(tmp_path, files) if each.rule == "ineffective-restriction")
    assert [text_at(tmp_path, each.at) for each in found] == expected
