"""Run the scenarios through a real Claude Code, and record what it did.

    python -m tests.conformance.record CLIENT [--all] [-k NAME] [--show]

CLIENT is a copy installed for this purpose. It gets no network but loopback, an unprivileged user, an empty
environment, a scratch home and a made-up key. Making the network namespace needs root.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Thread

from tests.conformance.model import ASKS, DENIED, OBSERVATIONS, PORT, RUNS
from tests.conformance.scenarios import SCENARIOS
from tests.conformance.stub import MAIN, SUBAGENT, Stub
from tests.support import write

NOBODY = 65534
PROMPTED = "A person would be asked"
REFUSED = (
    r"No such tool|has been denied|denied by|denied access|hook error|deny rule|blocked by permission|in plan mode"
    r"|Auto mode is unavailable|disable-model-invocation"
)
FAILED = r"Exit code \d|Unable to verify if domain"
"""A call that failed for want of a network or a repository was allowed to run."""


def user_settings():
    """A hook that stands in for the person: it shows that the client would prompt, and says no."""
    answer = {"hookEventName": "PermissionRequest", "decision": {"behavior": "deny", "message": PROMPTED}}
    handler = {"type": "command", "command": f"echo '{json.dumps({'hookSpecificOutput': answer})}'"}
    return json.dumps({"hooks": {"PermissionRequest": [{"hooks": [handler]}]}})


def isolate():
    """Go on in a network namespace that has only loopback, or not at all."""
    if os.environ.get("CONFORMANCE_ISOLATED") != "1":
        command = ["unshare", "--net", sys.executable, "-m", __spec__.name, *sys.argv[1:]]
        os.execvpe("unshare", command, os.environ | {"CONFORMANCE_ISOLATED": "1"})
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("The network namespace has more than loopback, so the client is not run.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def run_client(client, arguments, folder, home):
    environment = {
        "PATH": "/usr/bin:/bin",
        "HOME": str(home),
        "TMPDIR": str(home),
        "ANTHROPIC_API_KEY": "made-up",
        "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{PORT}",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "ENABLE_TOOL_SEARCH": "false",
    }
    for path in (home.parent, *home.parent.rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    who = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    streams = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    return subprocess.run([client, *arguments], cwd=folder, env=environment, timeout=300, **who, **streams)


def observe(client, scenario, show):
    """The outcome of each of the scenario's calls."""
    with tempfile.TemporaryDirectory() as scratch:
        project, home = write(Path(scratch, "project"), scenario.project), Path(scratch, "home")
        write(home, {".claude.json": json.dumps({"projects": {str(project): {"hasTrustDialogAccepted": True}}})})
        write(home, {".claude/settings.json": user_settings()})
        calls = [(call.tool, call.arguments(project)) for call in scenario.calls]
        scripts = {MAIN: calls}
        if scenario.agent:
            task = {"subagent_type": scenario.agent, "description": "Probe", "prompt": SUBAGENT}
            scripts = {MAIN: [("Agent", task | {"run_in_background": False})], SUBAGENT: calls}
        arguments = ["-p", f"/{scenario.command} {MAIN}" if scenario.command else MAIN]
        arguments += [] if scenario.sets_mode else ["--permission-mode", "default"]
        arguments += ["--plugin-dir", str(project / "kit")] if scenario.has_plugin else []
        with Stub(PORT, scripts) as stub:
            Thread(target=stub.serve_forever, args=(0.02,), daemon=True).start()
            done = run_client(client, arguments, project, home)
            stub.shutdown()
    if show:
        print(scenario.name, done.stdout.strip(), done.stderr.strip(), stub.tools)
        print("\n".join(f"  {key} {error} {text[:250]!r}" for key, (text, error) in stub.results.items()))
    conversation = SUBAGENT if scenario.agent else MAIN
    if scenario.agent and SUBAGENT not in stub.tools and stub.results.get((MAIN, 0), ("", False))[1]:
        return dict.fromkeys(map(str, scenario.calls), DENIED)  # The client would not start the agent.
    return {str(call): outcome(*stub.results[conversation, index]) for index, call in enumerate(scenario.calls)}


def outcome(text, is_error):
    for result, pattern in ((ASKS, PROMPTED), (DENIED, REFUSED), (RUNS, FAILED)) if is_error else ((RUNS, ""),):
        if re.search(pattern, text):
            return result
    raise SystemExit(f"This result is of no known kind: {text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("client", type=Path)
    parser.add_argument("--all", action="store_true", help="also the scenarios that this version has a record for")
    parser.add_argument("-k", default="", metavar="NAME", help="only scenarios whose name contains this")
    parser.add_argument("--show", action="store_true", help="print the client's own words")
    options = parser.parse_args()
    isolate()
    client = options.client.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        version = run_client(
            client, ["--version"], scratch, write(Path(scratch, "home"), {".keep": ""})
        ).stdout.split()[0]
    earlier = json.loads(OBSERVATIONS.read_bytes()) if OBSERVATIONS.exists() else {}
    known = earlier["scenarios"] if earlier.get("version") == version else {}
    records = {
        each.name: known[each.name] for each in SCENARIOS if known.get(each.name, {}).get("input") == each.digest
    }
    for scenario in SCENARIOS:
        if options.k in scenario.name and (options.all or scenario.name not in records):
            records[scenario.name] = {"input": scenario.digest, "calls": observe(client, scenario, options.show)}
            lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(record)}" for name, record in sorted(records.items()))
            OBSERVATIONS.write_text(f'{{"version": "{version}", "scenarios": {{\n{lines}\n}}}}\n', "utf-8")


if __name__ == "__main__":
    main()
