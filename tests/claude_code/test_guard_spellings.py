"""Guards that do not guard, each beside the twin that does. `<<a|b>>` is `a` in the first and `b` in the twin."""

import re

import pytest

from tests.support import check, cli, text_at, write
from tests.surface.helpers import hook

JQ = "command=$(jq -r .tool_input.command)\n"
EVENT = "import json, os, sys\nevent = json.load(sys.stdin)\ncommand = event['tool_input']['command']\n"
READ = "const event = JSON.parse(require('fs').readFileSync(0, 'utf8'));\n"
COMMAND = READ + "const command = event.tool_input.command;\n"
RUNNERS = {"sh": "bash", "py": "python3", "js": "node", "ts": "bun"}
LIBRARY = {
    "lib.py": "import json, sys\nBLOCK = <<1|2>>\ndef read():\n    return json.load(sys.stdin)\n"
    "def stop(why):\n    sys.exit(<<1|2>>)\ndef unused():\n    sys.exit(2)\n",
    "lib.js": "exports.stop = function (why) { process.exit(<<1|2>>); };\nexports.unused = () => process.exit(2);\n",
}

# fmt: off
GUARDS = [
    # The status is not 2.
    ("sh", JQ + "if [[ $command == *push* ]]; then\n  echo No. >&2\n  <<false|exit 2>>\nfi\n", "false"),
    ("sh", JQ + "case $command in\n  *push*) echo No.; <<false|exit 2>> ;;\n  *) true ;;\nesac\n", "false"),
    ("sh", "set -eu\nif grep -q push; then <<false|exit 2>>; fi\nexit 0\n", "false"),
    ("sh", "if grep -q push; then <<false|exit 2>>; exit $?; fi\necho fine\n", "false"),
    ("sh", "main() {\n  grep -q push && return <<1|2>>\n  return 0\n}\nmain \"$@\"\n", "1"),
    ("sh", 'readonly BLOCK=<<1|2>>\ngrep -q push && exit "$BLOCK"\nexit 0\n', '"$BLOCK"'),
    ("py", EVENT + "BLOCK = <<1|2>>\nif 'push' in command:\n    sys.exit(BLOCK)\n", "BLOCK"),
    ("py", EVENT + "status = 0\nif 'push' in command:\n    status = <<1|2>>\nsys.exit(status)\n", "1"),
    ("py", EVENT + "from sys import exit as stop\nif 'push' in command:\n    stop(<<1|2>>)\n", "1"),
    ("py", EVENT + "sys.exit(<<'push' in command|2 if 'push' in command else 0>>)\n", "'push' in command"),
    ("py", EVENT + "if 'push' in command:\n    raise <<ValueError('No.')|SystemExit(2)>>\n", "ValueError('No.')"),
    ("py", EVENT + "def end(code):\n    sys.exit(code)\nif 'push' in command:\n    end(<<1|2>>)\nend(0)\n", "1"),
    ("py", EVENT + "def judge():\n    return 'push' not in command, ''\nok, why = judge()\n"
     "if not ok:\n    sys.exit(<<1|2>>)\n", "1"),
    ("py", EVENT + "type A = int\nif 'push' in command:\n    sys.exit(<<1|2>>)\n", "1"),
    ("py", "import lib\nif 'push' in str(lib.read()):\n    lib.stop('No.')\n", "1"),
    ("py", "import sys\nfrom lib import BLOCK, read\nif 'push' in str(read()):\n    sys.exit(BLOCK)\n", "BLOCK"),
    ("js", COMMAND + "const ok = !command.includes('push');\nif (!ok) process.exit(<<1|2>>);\n", "1"),
    ("js", COMMAND + "/push/.test(command) && process.exit(<<1|2>>);\n", "1"),
    ("js", COMMAND + "process.exitCode = /push/.test(command) ? <<1|2>> : 0;\n", "1"),
    ("js", COMMAND + "if (/push/.test(command)) <<throw new Error('No.')|process.exit(2)>>;\n", "new Error('No.')"),
    ("js", COMMAND + "const { stop } = require('./lib');\nif (/push/.test(command)) stop('No.');\n", "1"),
    ("ts", "import { exit } from 'node:process';\n" + COMMAND + "const stop = (): never => exit(<<1|2>>);\n"
     "switch (command) { case 'git push': stop(); }\n", "1"),
    ("js", "async function main() {\n" + COMMAND + "return /push/.test(command) ? <<1|2>> : 0; }\n"
     "main().then((status) => process.exit(status));\n", "1"),
    # The input is not where it looks.
    ("py", "import sys\nif 'push' in <<' '.join(sys.argv[1:])|sys.stdin.read()>>:\n    sys.exit(2)\n", "sys.argv[1:]"),
    ("py", "from sys import argv, exit\nif 'push' in <<argv[-1]|input()>>:\n    exit(2)\n", "argv[-1]"),
    ("py", '"""Reads stdin."""\nimport sys\nif "push" in <<sys.argv[1]|open(0).read()>>:\n    exit(2)', "sys.argv[1]"),
    ("js", "if (/push/.test(<<process.argv.slice(2)|fs.readFileSync(0)>>)) process.exit(2);", "process.argv.slice(2)"),
    ("sh", 'command=<<"$*"|$(cat)>>\n[[ $command == *push* ]] && exit 2\nexit 0\n', "*"),
    ("sh", 'input=$(cat)\nif echo "$<<CLAUDE_TOOL_INPUT|input>>" | grep -q push; then exit 2; fi', "CLAUDE_TOOL_INPUT"),
    ("sh", 'read -r input\nline=$(echo "$<<TOOL_INPUT|input>>" | jq -r .tool_input.command)\n'
     'case "$line" in *push*) exit 2 ;; esac\n', "TOOL_INPUT"),
    ("sh", 'TOOL_INPUT="${TOOL_INPUT:-<<|$(cat)>>}"\n[[ $TOOL_INPUT == *push* ]] && exit 2\n', "TOOL_INPUT"),
    ("sh", JQ + '[ "$<<CLAUDE_TOOL_NAME|command>>" = Bash ] || exit 0\n[[ $command == *push* ]] && exit 2\n',
     "CLAUDE_TOOL_NAME"),
    ("py", EVENT + "line = os.environ.get('TOOL_INPUT', <<''|command>>)\nif 'push' in line:\n    sys.exit(2)\n",
     "'TOOL_INPUT'"),
    ("js", READ + "const { TOOL_INPUT = <<''|event.tool_input.command>> } = process.env;\n"
     "if (/push/.test(TOOL_INPUT)) process.exit(2);\n", "TOOL_INPUT"),
    # The event has no such field.
    ("js", READ + "if (/push/.test(event<<|.tool_input>>.command)) process.exit(2);\n", "command"),
    ("js", READ + "const { file_path } = event.<<params|tool_input>> ?? {};\n"
     "if (file_path?.endsWith('.env')) process.exit(2);\n", "file_path"),
    ("js", "let text = '';\nprocess.stdin.on('data', (part) => { text += part; });\nprocess.stdin.on('end', () => {\n"
     "  if (/push/.test(JSON.parse(text).<<toolInput|tool_input>>?.command)) process.exit(2);\n});\n", "command"),
    ("ts", "async function read() { let all = ''; for await (const part of process.stdin) all += part; return all; }\n"
     "const judge = (call: Call) => { if (/push/.test(call<<|.tool_input>>['command'])) process.exit(2); };\n"
     "judge(JSON.parse(await read()));\n", "command"),
    ("ts", "const event = await Bun.stdin.json();\n"
     "if (/push/.test(event.<<input|tool_input>>.command)) process.exit(2);", "command"),
    ("py", "import json, sys\ntext = sys.stdin.read()\ncall = json.loads(text).get('<<params|tool_input>>', {})\n"
     "if 'push' in call.get('command', ''):\n    sys.exit(2)\n", "command"),
    ("py", "import sys\nfrom lib import read\nif 'push' in read()<<|['tool_input']>>['command']:\n    sys.exit(2)\n",
     "command"),
]
SOUND = [
    ("sh", "set -e\nif grep -q push; then false || true; fi\necho logged\n"),
    ("sh", 'input=$(cat)\nprintf -v TOOL_NAME %s "$input"\n[ "$TOOL_NAME" = Bash ] && exit 2\n'),
    ("sh", 'get() { jq -r "$1"; }\ntool=${TOOL_NAME:-$(get .tool_name)}\n[ "$tool" = Bash ] && exit 2\n'),
    ("py", EVENT + "os.environ['TOOL_INPUT'] = command\nif 'push' in os.environ['TOOL_INPUT']:\n    sys.exit(2)\n"),
    ("py", EVENT + "if 'push' in command:\n    raise SystemExit(0)\nif 'pull' in command:\n    raise SystemExit\n"),
    ("py", EVENT + "with contextlib.suppress(ValueError):\n    if 'push' in command:\n        raise ValueError()\n"),
    ("js", "function main() { try { log(); return true; } catch { return false; } }\nprocess.exit(main() ? 0 : 1);"),
    ("sh", "has() { grep -q push || false; }\nif has; then echo seen >> log; fi\n"),
    ("sh", "command -v jq >/dev/null || false\n"),
    ("sh", "if grep -q push; then false; fi\necho logged\n"),
    ("sh", "safe() { [[ $1 == *push* ]] && return 1; return 0; }\nsafe \"$(cat)\" || exit 2\n"),
    ("sh", JQ + 'echo "$CLAUDE_TOOL_NAME" >> log\n[[ $command == *push* ]] && exit 2\n'),
    ("sh", 'if [ -n "$TOOL_INPUT" ]; then c=$TOOL_INPUT; else c=$(cat); fi\n[[ $c == *push* ]] && exit 2\n'),
    ("sh", 'if [ -n "$TOOL_INPUT" ]; then [[ $TOOL_INPUT == *push* ]] && exit 2; fi\ngrep -q push && exit 2\n'),
    ("sh", "eval \"$(jq -r '@sh \"TOOL_NAME=\\(.tool_name)\"')\"\n[ \"$TOOL_NAME\" = Bash ] && exit 2\n"),
    ("sh", "TOOL_INPUT=$(cat) python3 -c 'import os, sys\nif \"push\" in os.environ[\"TOOL_INPUT\"]: sys.exit(2)'\n"),
    ("sh", "python3 -c 'import sys\nif \"push\" in sys.argv[1:]: sys.exit(2)' \"$(git status)\"\n"),
    ("sh", 'for each in "$@"; do case $each in --quiet) q=1 ;; esac; done\ngit diff --quiet || exit 2\n'),
    ("py", "import os, sys\nloud = '--verbose' in sys.argv[1:]\nif os.listdir('locks'):\n    sys.exit(2)\n"),
    ("py", EVENT + "if sys.argv[1:] == ['check'] or 'push' in command:\n    sys.exit(2)\n"),
    ("py", EVENT + "if os.getenv('TOOL_INPUT'):\n    command = os.getenv('TOOL_INPUT')\n"
     "if 'push' in command:\n    sys.exit(2)\n"),
    ("py", EVENT + "def judge():\n    if 'push' in command:\n        raise ValueError('No.')\n"
     "try:\n    judge()\nexcept ValueError as error:\n    print(error)\n"),
    ("py", "import json, sys\ndef read():\n    return json.load(sys.stdin)\nevent = read()\n"
     "if not event:\n    exit(1)\n"),
    ("py", EVENT + "status = 1\ntry:\n    log(command)\n    status = 0\nfinally:\n    sys.exit(status)\n"),
    ("py", "import json, sys\nevent = json.load(sys.stdin)\nrules = json.load(open(event['cwd'] + '/rules.json'))\n"
     "if rules['command'] in str(event):\n    sys.exit(2)\n"),
    ("js", READ + "if (/push/.test((event.tool_input ?? event).command)) process.exit(2);\n"),
    ("js", READ + "const config = load();\nif (!config) process.exit(1);\n"),
    ("js", READ + "setTimeout(() => process.exit(1), 5000);\nprocess.on('SIGINT', () => process.exit(130));\n"),
    ("js", COMMAND + "async function main() { if (/push/.test(command)) throw new Error('No.'); }\n"
     "main().catch((error) => console.error(error));\n"),
]
# fmt: on


def project(suffix, code, twin=0):
    files = LIBRARY | {f"guard.{suffix}": code}
    spelled = {name: re.sub(r"<<(.*?)\|(.*?)>>", rf"\{twin + 1}", text) for name, text in files.items()}
    return hook(f"{RUNNERS[suffix]} guard.{suffix}", "PreToolUse") | spelled


def found(root, files):
    return [(each.rule, text_at(root, each.at)) for each in check(root, files)]


@pytest.mark.parametrize(("suffix", "code", "token"), GUARDS)
def test_a_guard_that_does_not_guard(tmp_path, suffix, code, token):
    assert found(tmp_path, project(suffix, code)) == [("ineffective-restriction", token)]


@pytest.mark.parametrize(("suffix", "code"), [each[:2] for each in GUARDS] + SOUND)
def test_its_twin_and_other_sound_hooks(tmp_path, suffix, code):
    assert found(tmp_path, project(suffix, code, twin=1)) == []


@pytest.mark.parametrize(
    ("command", "token"),
    [
        ("bash guard.sh || true", "true"),
        ('[ -f guard.sh ] && bash "guard.sh" 2>/dev/null || exit 0', "exit"),
        ("bash guard.sh; exit 0", "exit"),
        ("bash guard.sh 2>&1 | tee -a log", "tee"),
        ("bash guard.sh && echo fine", None),
        ("bash guard.sh || exit $?; true", None),
        ("set -e; bash guard.sh; true", None),
        ("[ -f guard.sh ] && exec bash guard.sh || true", None),
        ("if [ -f guard.sh ]; then bash guard.sh; else true; fi", None),
        ("[ -f guard.sh ] || exit 0; bash guard.sh", None),
    ],
)
def test_a_status_that_the_command_line_drops(tmp_path, command, token):
    files = hook(command, "PreToolUse") | {"guard.sh": "if grep -q push; then exit 2; fi"}
    assert found(tmp_path, files) == [("ineffective-restriction", token)] * bool(token)


@pytest.mark.parametrize(("suffix", "code"), [each[:2] for each in GUARDS if each[2] != "1"])
def test_only_a_number_is_fixed(tmp_path, suffix, code):
    files = project(suffix, code)
    cli(write(tmp_path, files), "check", "--fix")
    assert {name: (tmp_path / name).read_text() for name in files} == files
