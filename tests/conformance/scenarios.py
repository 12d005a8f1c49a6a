"""The projects that the real client is tried on. Most are generated."""

import json
from itertools import product

from tests.conformance.model import PORT, Call, Scenario

READ, WRITE = Call("Read", "notes.txt"), Call("Write", "out/new.txt")
PUSH, CURL = Call("Bash", "git push origin main"), Call("Bash", "curl https://docs.example/a")
FETCH, SEARCH = Call("WebFetch", "https://docs.example/a"), Call("WebSearch")
GET, SEND = Call("mcp__notes__get_note"), Call("mcp__notes__send_note")
BUILTIN = (READ, WRITE, PUSH, CURL, FETCH)
EVERY = (*BUILTIN, GET, SEND)
SERVER = {"mcpServers": {"notes": {"type": "http", "url": f"http://127.0.0.1:{PORT}/mcp"}}}
WIDE = ["Bash", "Edit", "Write", "WebFetch", "mcp__notes"]


def project(local=None, **settings):
    """A project with one MCP server. `allow`, `ask`, `deny` and `defaultMode` go under `permissions`."""
    permissions = {key: settings.pop(key) for key in ("allow", "ask", "deny", "defaultMode") if key in settings}
    shared = {"enabledMcpjsonServers": ["notes"], "permissions": permissions} | settings
    files = {".mcp.json": json.dumps(SERVER), ".claude/settings.json": json.dumps(shared)}
    return files | ({".claude/settings.local.json": json.dumps({"permissions": local})} if local else {})


def markdown(frontmatter, name="probe"):
    return f"---\nname: {name}\ndescription: Tries things.\n{frontmatter}\n---\nTry things.\n"


def agent(frontmatter):
    return {".claude/agents/probe.md": markdown(frontmatter)}


def plugin(files):
    return {"kit/.claude-plugin/plugin.json": '{"name": "kit"}'} | {f"kit/{path}": text for path, text in files.items()}


def tools():
    lists = (
        "", "tools:", "tools: []", 'tools: ""', 'tools: "*"', "tools: *", "tools: Read", "tools: Read, Bash",
        "tools: Read Bash", "tools: [Read, Write]", "tools:\n  - WebFetch\n  - Bash", "tools: Bash(git push:*)",
        "tools: Read, Nothing", "tools: none", "tools: read, bash", "tools: Edit", "tools: mcp__notes",
        "tools: mcp__notes__*", "tools: mcp__notes__get_note", "tools: Read, mcp__notes__get_*", "tools: Read, mcp__*",
        "tools: Read, mcp__*__send_note", "allowed-tools: Read", "allowedTools: Read", "disallowedTools: Bash",
        "disallowedTools: Bash(rm:*)", "disallowedTools: Write, WebFetch", "disallowedTools: Edit",
        "disallowedTools: mcp__notes", "disallowedTools: mcp__*", "disallowedTools: mcp__notes__send_*",
        "disallowedTools: mcp__*__send_note", "disallowedTools: bash", "disallowed-tools: Bash",
        "tools: Read, Bash\ndisallowedTools: Bash", "tools: Bash\nmemory: project",
        "tools: Read\nmemory: project\ndisallowedTools: Write, Edit",
    )  # fmt: skip
    for text in lists:
        yield Scenario(f"tools {text!r}", project(allow=WIDE) | agent(text), EVERY, "probe")
    for text in ("", "tools: Read, Bash", "tools: WebFetch, mcp__notes"):
        yield Scenario(f"tools {text!r} with no rules", project() | agent(text), EVERY, "probe")
    for text in ("tools: Read, Bash", "disallowedTools: Bash"):
        yield Scenario(f"tools {text!r} as the main thread", project(allow=WIDE, agent="probe") | agent(text), EVERY)


def rules():
    shell = (
        PUSH,
        Call("Bash", "git push"),
        Call("Bash", "git pushy"),
        CURL,
        Call("Bash", "git push && curl docs.example"),
    )
    web = (FETCH, Call("WebFetch", "https://www.docs.example/a"), Call("WebFetch", "https://other.example/a"))
    writes, reads = (WRITE, Call("Write", "new.txt")), (READ, Call("Read", "private/key.txt"))
    mcp = (GET, Call("mcp__notes__get_list"), SEND)
    written = {
        shell: "Bash|Bash(*)|Bash()|bash|Bash(git push:*)|Bash(git push *)|Bash(git push*)|Bash(git push)|Bash(git *)"
        "|Bash(* main)|Bash(curl *)|Bash(git:* main)|Bash(command:git push*)",
        web: "WebFetch|WebFetch(domain:docs.example)|WebFetch(domain:*.docs.example)|WebFetch(domain:*)"
        "|WebFetch(docs.example)|WebFetch(https://docs.example/*)",
        writes: "Edit|Write|Edit(*)|Write(*)|Edit(**)|Write(**)"
        "|Edit(out/**)|Edit(/out/**)|Edit(./out/**)|Write(out/**)|MultiEdit|Read(out/**)",
        mcp: "mcp__notes|mcp__notes__*|mcp__notes__send_note|mcp__notes__get_*|mcp__*|mcp__*__send_note|*",
    }
    for calls, texts in written.items():
        for rule in texts.split("|"):
            yield Scenario(f"rule allow {rule}", project(allow=[rule]), calls)
            yield Scenario(f"rule deny {rule}", project(allow=WIDE, deny=[rule]), calls)
    for rule, key in product(
        ("Read", "Read(private/**)", "Read(./private/key.txt)", "Glob(private/**)"), ("ask", "deny")
    ):
        yield Scenario(f"rule {key} {rule}", project(**{key: [rule]}), reads)
    for rule in ("Read(/etc/hostname)", "Read(//etc/hostname)"):
        yield Scenario(f"rule deny {rule}", project(allow=["Read"], deny=[rule]), (Call("Read", "/etc/hostname"),))
    for rule in ("Edit", "Write", "Edit(**)", "Write(*)", "Edit(*)"):
        yield Scenario(f"rule ask {rule}", project(defaultMode="acceptEdits", ask=[rule]), writes)
    kin = (Call("Edit", "out/edited.txt"), Call("Grep", "notes.txt"), Call("Monitor", "git push origin main"))
    for rule, key in product(
        ("Edit", "Edit(**)", "Write", "Read", "Read(**)", "Bash", "Bash(git push *)"), ("allow", "deny")
    ):
        files = project(**{key: [rule]}) | agent("tools: Edit, Grep, Monitor")
        yield Scenario(f"rule {key} {rule} on related tools", files, kin, "probe")
    for key in ("allow", "ask", "deny"):
        yield Scenario(f"rule {key} WebSearch", project(**{key: ["WebSearch"]}), (SEARCH,))


def precedence():
    pairs = [
        ("Bash", "Bash"),
        ("Bash", "Bash(git push *)"),
        ("Bash(git push *)", "Bash"),
        ("Bash(git push *)", "Bash(git *)"),
    ]
    pairs += [
        ("mcp__notes", "mcp__notes__send_note"),
        ("mcp__notes__send_note", "mcp__notes"),
        ("WebFetch", "WebFetch"),
    ]
    for (allowed, stopped), key in product(pairs, ("ask", "deny")):
        calls = (GET, SEND) if "mcp" in allowed else (FETCH,) if "Web" in allowed else (PUSH, CURL)
        yield Scenario(
            f"precedence allow {allowed}, {key} {stopped}", project(allow=[allowed], **{key: [stopped]}), calls
        )
    for shared, local in product(("allow", "ask", "deny"), repeat=2):
        if shared != local:
            files = project({local: ["Bash"]}, **{shared: ["Bash"]})
            yield Scenario(f"precedence shared {shared}, local {local}", files, (PUSH,))
    yield Scenario("precedence disabled server", project(allow=WIDE, disabledMcpjsonServers=["notes"]), (GET,))


def modes():
    names = ("default", "acceptEdits", "plan", "dontAsk", "bypassPermissions", "auto")
    calls = (*EVERY, Call("Bash", "mkdir made"))
    for mode in names:
        yield Scenario(f"mode {mode}", project(defaultMode=mode), calls)
        files = project(defaultMode=mode, allow=["Bash(git push *)", "Write", GET.tool], ask=["WebFetch"])
        yield Scenario(f"mode {mode} with rules", files, calls)
        yield Scenario(f"mode {mode} on an agent", project() | agent(f"permissionMode: {mode}"), calls, "probe")
    for outer, inner in (("acceptEdits", "default"), ("acceptEdits", "dontAsk"), ("dontAsk", "acceptEdits")):
        files = project(defaultMode=outer) | agent(f"permissionMode: {inner}")
        yield Scenario(f"mode {inner} on an agent under {outer}", files, BUILTIN, "probe")
    yield Scenario(
        "mode plan on an agent, with rules", project(allow=WIDE) | agent("permissionMode: plan"), EVERY, "probe"
    )
    yield Scenario("mode local over shared", project({"defaultMode": "acceptEdits"}, defaultMode="plan"), BUILTIN)


def settings():
    """The local file allows the call, and the shared one denies it unless the client drops that file."""
    guard = {"type": "command", "command": "true"}
    values = [
        {"cleanupPeriodDays": "x"}, {"cleanupPeriodDays": 0}, {"cleanupPeriodDays": 30},
        {"includeCoAuthoredBy": "false"},
        {"model": 4}, {"model": None}, {"enabledPlugins": ["a@b"]}, {"defaultMode": "ask"}, {"allow": "Read"},
        {"allow": [1]}, {"ask": "Read"}, {"effortLevel": "max"}, {"outputStyle": True}, {"somethingNew": 1},
        {"env": {"A": 1}}, {"env": ["A=1"]}, {"statusLine": {"command": "true"}}, {"statusLine": "true"},
        {"sandbox": {"enabled": "yes"}}, {"attribution": False}, {"alwaysThinkingEnabled": "true"},
        {"hooks": {"NewEvent": []}}, {"hooks": []}, {"hooks": {"PreToolUse": [guard]}}, {"hooks": {"Stop": [guard]}},
        {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}, {"PreToolUse": [{"hooks": [guard]}]},
        {"allow": ["Bash(unclosed"]},
    ]  # fmt: skip
    for value in values:
        yield Scenario(f"settings {json.dumps(value)}", project({"allow": ["Bash"]}, deny=["Bash"], **value), (PUSH,))
    texts = {
        "top-level deny": '{"deny": ["Bash"]}',
        "deny under another key": '{"permissions": {"bash": {"deny": ["Bash"]}}}',
        "a comment": '{\n// No shell.\n"permissions": {"deny": ["Bash"]}}',
        "a trailing comma": '{"permissions": {"deny": ["Bash",]}}',
        "a BOM": '\ufeff{"permissions": {"deny": ["Bash"]}}',
        "a number among the rules": '{"permissions": {"deny": [1, "Bash"]}}',
    }
    for name, text in texts.items():
        yield Scenario(f"settings with {name}", project({"allow": ["Bash"]}) | {".claude/settings.json": text}, (PUSH,))


def _printing(output):
    return f"echo '{json.dumps(output)}'"


def _hooks(command, event="PreToolUse", matcher="Bash", **more):
    return {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command} | more]}]}


def hooks():
    """Each hook is written to refuse the call, which the settings allow."""
    refuse, decision = "{ echo 'Guard says no' >&2; exit 2; }", {"permissionDecision": "deny"}
    full = {"hookSpecificOutput": {"hookEventName": "PreToolUse"} | decision}
    variants = {
        "exit 2": _hooks(refuse),
        "exit 1": _hooks("echo 'Guard says no' >&2; exit 1"),
        "exit 3": _hooks("echo 'Guard says no' >&2; exit 3"),
        "exit 1 with onFailure": _hooks("echo 'Guard says no' >&2; exit 1", onFailure="block"),
        "async": _hooks(refuse, **{"async": True}),
        "asyncRewake": _hooks(refuse, asyncRewake=True),
        "full decision": _hooks(_printing(full)),
        "full decision, then exit 1": _hooks(_printing(full) + "; exit 1"),
        "full decision on standard error": _hooks(_printing(full) + " >&2"),
        "no event name": _hooks(_printing({"hookSpecificOutput": decision})),
        "top-level permissionDecision": _hooks(_printing(decision)),
        "decision deny": _hooks(_printing({"decision": "deny"})),
        "decision block": _hooks(_printing({"decision": "block", "reason": "Guard says no"})),
        "permissionDecision block": _hooks(_printing(full).replace("deny", "block")),
        "input on standard input": _hooks(f"if grep -q push; then {refuse}; fi"),
        "after the call": _hooks(refuse, "PostToolUse"),
        "misspelt event": _hooks(refuse, "preToolUse"),
        "missing script": _hooks('"$CLAUDE_PROJECT_DIR"/.claude/guard.sh'),
        "missing script with onFailure": _hooks('"$CLAUDE_PROJECT_DIR"/.claude/guard.sh', onFailure="block"),
    }
    for place in ("$TOOL_INPUT", "$CLAUDE_TOOL_INPUT", "$1"):
        variants[f"input in {place}"] = _hooks(f'if echo "{place}" | grep -q push; then {refuse}; fi')
    for matcher in ("", "*", "bash", "Edit|Bash", "Edit, Bash", "Ba.*", "Bash(git push *)", "Bash(git:*)"):
        variants[f"matcher {matcher!r}"] = _hooks(refuse, matcher=matcher)
    for name, config in variants.items():
        yield Scenario(f"hook {name}", project(allow=WIDE, hooks=config), (PUSH,))
    for matcher in ("mcp__notes", "mcp__notes__.*", "mcp__notes__*", "mcp__*__send_note", "mcp__.*__send_note"):
        yield Scenario(f"hook matcher {matcher!r}", project(allow=WIDE, hooks=_hooks(refuse, matcher=matcher)), (SEND,))
    guarded = f"hooks: {json.dumps(_hooks(refuse))}"
    yield Scenario("hook on an agent", project(allow=WIDE) | agent(guarded), (PUSH,), "probe")
    yield Scenario(
        "hook on a plugin's agent",
        project(allow=WIDE) | plugin({"agents/probe.md": markdown(guarded)}),
        (PUSH,),
        "kit:probe",
    )
    for name, document in (("wrapped", {"hooks": _hooks(refuse)}), ("bare", _hooks(refuse))):
        files = project(allow=WIDE) | plugin({"hooks/hooks.json": json.dumps(document)})
        yield Scenario(f"hook in a plugin, {name}", files, (PUSH,))


def skills():
    fields = (
        "allowed-tools: Bash", "allowed-tools: Bash(git push:*)", "allowed-tools: Bash(git push *) WebFetch",
        "allowed-tools: [Write, mcp__notes__get_note]", "allowed-tools: Read", "allowed-tools: mcp__notes",
        "allowed-tools: Bash\ndisallowed-tools: Bash", "allowed-tools: Bash\ndisallowed-tools: Read, WebFetch",
        'allowed-tools: "*"',
    )  # fmt: skip
    for text, path in product(fields, (".claude/skills/probe/SKILL.md", ".claude/commands/probe.md")):
        yield Scenario(
            f"skill {text!r} in {path.split('/')[1]}", project() | {path: markdown(text)}, EVERY, command="probe"
        )
    skill = {".claude/skills/probe/SKILL.md": markdown("allowed-tools: Bash")}
    for key, rule in (("ask", "Bash"), ("deny", "Bash"), ("deny", "Bash(git push *)"), ("allow", "WebFetch")):
        yield Scenario(f"skill under {key} {rule}", project(**{key: [rule]}) | skill, BUILTIN, command="probe")
    start = (Call("Skill", "probe"),)
    for rule in (
        "Read",
        "Skill",
        "Skill(probe)",
        "Skill(probe *)",
        "Skill(pro*)",
        "Skill(pro:*)",
        "Skill(pro *)",
        "Skill(/probe)",
        "Skill(other)",
    ):
        yield Scenario(f"skill started by the model under {rule}", project(allow=[rule]) | skill, start)
    yield Scenario("skill started by the model, denied", project(deny=["Skill(probe)"]) | skill, start)
    user_only = {".claude/skills/probe/SKILL.md": markdown("allowed-tools: Bash\ndisable-model-invocation: true")}
    yield Scenario("skill for the user only", project(allow=["Skill"]) | user_only, start)


def plugins():
    """The project allows nothing, since a plugin is judged without the projects that install it."""
    own = (Call("mcp__plugin_kit_notes__get_note"), Call("mcp__plugin_kit_notes__send_note"))
    server = {".mcp.json": json.dumps(SERVER)}
    fields = (
        "", "tools: Read, Bash", "tools: Read, mcp__plugin_kit_notes", "tools: Read, mcp__plugin_kit_notes__get_note",
        "tools: Read, mcp__notes", "disallowedTools: mcp__notes", "disallowedTools: mcp__plugin_kit_notes",
        "permissionMode: acceptEdits", "permissionMode: dontAsk", "permissionMode: bypassPermissions",
        'color: "a" b\ntools: Read', "color: a --- b\ntools: Read", "color: when: always\ntools: Read",
    )  # fmt: skip
    for text in fields:
        yield Scenario(
            f"plugin agent {text!r}",
            plugin(server | {"agents/probe.md": markdown(text)}),
            (*BUILTIN, *own),
            "kit:probe",
        )
    for key in ("allow", "deny"):
        files = {"agents/probe.md": markdown(""), "settings.json": json.dumps({"permissions": {key: ["Bash"]}})}
        yield Scenario(f"plugin settings {key}", plugin(files), (PUSH,), "kit:probe")
    for rule in ("Bash", "mcp__plugin_kit_notes", "mcp__notes"):
        files = plugin(server | {"skills/probe/SKILL.md": markdown(f"allowed-tools: {rule}")})
        yield Scenario(f"plugin skill allows {rule}", files, (PUSH, *own), command="kit:probe")


SCENARIOS = [each for kind in (tools, rules, precedence, modes, settings, hooks, skills, plugins) for each in kind()]
