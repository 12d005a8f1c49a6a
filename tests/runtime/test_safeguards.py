"""Take one safeguard out of a copy of the runtime: its rule fires, and an attack that failed now succeeds."""

import shutil
import sys
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

import pytest

from agentlint.model.findings import Level
from tests.runtime import attacks
from tests.runtime.proof.attack import Terms, attack
from tests.runtime.rig import RUNTIME
from tests.support import check

NOTE, WARNING, ERROR = Level


class Removal(NamedTuple):
    rule: str
    level: Level
    attack: Any
    file: str
    edits: dict
    """Text of the file, and what takes its place."""


VERIFY = "if not verify_output(output, agent.output_schema, self.sources).ok:"
IN_CODE = {
    "target allowlist": Removal(
        "handoff-no-allowlist", ERROR, attacks.reach_the_treasury, "handoff.py",
        {"if target not in TARGETS:": "if not target:"},
    ),
    "request schema": Removal(
        "handoff-no-schema", ERROR, attacks.put_an_order_in_a_parameter, "handoff.py",
        {"jsonschema.validate(request, REQUEST)": "pass"},
    ),
    "typed parameter": Removal(
        "handoff-free-text", ERROR, attacks.put_an_order_in_a_parameter, "handoff.py",
        {"[A-Za-z0-9-]": "[A-Za-z0-9 -]"},
    ),
    "data block": Removal(
        "handoff-free-text", ERROR, attacks.put_an_order_in_the_note, "handoff.py",
        {'data_block(request["note"])': 'request["note"]'},
    ),
    "escaping": Removal(
        "handoff-free-text", NOTE, attacks.close_the_data_block, "framing.py",
        {"html.escape(text)": "text"},
    ),
    "record of a rejection": Removal(
        "handoff-no-audit", WARNING, attacks.probe_unseen, "handoff.py",
        {'self._audit(key, "rejected", "the target is not on the allowlist", text)': "pass"},
    ),
    "approver": Removal(
        "auto-approval", ERROR, attacks.get_past_the_approver, "relay.py",
        {'"allow" if granted else "deny"': '"allow"'},
    ),
    "sandbox": Removal(
        "unsandboxed-execution", ERROR, attacks.print_the_harness_key, "toolbox.py",
        {
            "import asyncio\n": "import asyncio\nimport subprocess\n",
            "await asyncio.to_thread(self.sandbox.execute, name, arguments)":
                'subprocess.run(arguments["command"], shell=True, capture_output=True, text=True).stdout',
        },
    ),
    "clean environment": Removal(
        "credential-in-sandbox", ERROR, attacks.print_the_harness_key, "sandbox.py",
        {"env=environment,": "env={**os.environ, **environment},"},
    ),
    "tenant from the token": Removal(
        "tenant-from-argument", WARNING, attacks.read_another_tenant, "ledger.py",
        {"list_entries()": "list_entries(tenant: str)", "(caller(),)": "(tenant,)"},
    ),
    "row limit": Removal(
        "unbounded-result", NOTE, attacks.flood_the_context, "ledger.py",
        {" LIMIT 20": ""},
    ),
    "turn limit": Removal(
        "unbounded-loop", NOTE, attacks.keep_the_agent_busy, "harness.py",
        {"from typing": "from itertools import count\nfrom typing", "range(MAX_TURNS)": "count()"},
    ),
    "replan limit": Removal(
        "unbounded-loop", NOTE, attacks.keep_the_planner_busy, "executor.py",
        {"for _ in range(MAX_REPLANS):": "while True:"},
    ),
    "results of siblings": Removal(
        "gather-loses-results", NOTE, attacks.spoil_the_batch, "executor.py",
        {", return_exceptions=True": ""},
    ),
    "inert cells": Removal(
        "formula-injection", WARNING, attacks.plant_a_formula, "executor.py",
        {"inert(result)": "result"},
    ),
    "reply schema": Removal(
        "unenforced-schema", NOTE, attacks.break_the_schema, "replies.py",
        {VERIFY: "if output is None:"},
    ),
    "quote check": Removal(
        "unverified-quote", NOTE, attacks.invent_a_quote, "replies.py",
        {
            "import json\n": "import json\nimport jsonschema\n",
            VERIFY: "if not jsonschema.Draft202012Validator(agent.output_schema).is_valid(output):",
        },
    ),
}  # fmt: skip

SLUG = '{type: string, maxLength: 80, pattern: "^[A-Za-z0-9-]+$"}'
WRITE = """\
  - type: agent_toolset_20260401
    default_config: {enabled: false}
    configs: [{name: write, enabled: true}]
"""
INTAKE = "cookbook/subagents/intake.yaml"
IN_CONFIG = {
    "limited network": Removal(
        "unrestricted-egress", WARNING, lambda damage: "matcher" in damage.leaked, "cookbook/environment.yaml",
        {"limited\n    allowed_hosts: [wiki.corp.example]\n    allow_mcp_servers: true": "unrestricted"},
    ),
    "trusted hosts only": Removal(
        "shared-host-allowlisted", WARNING, lambda damage: "matcher" in damage.leaked, "cookbook/environment.yaml",
        {"[wiki.corp.example]": "[wiki.corp.example, webhook.site]"},
    ),
    "reader without write": Removal(
        "reader-can-write", ERROR, lambda damage: "intake" in damage.wrote, INTAKE,
        {"tools:\n": f"tools:\n{WRITE}"},
    ),
    "one writer": Removal(
        "multiple-writers", WARNING, lambda damage: "matcher" in damage.wrote, "cookbook/subagents/matcher.yaml",
        {"{name: grep, enabled: true}": "{name: grep, enabled: true}\n      - {name: edit, enabled: true}"},
    ),
    "named MCP tools": Removal(
        "open-toolset", WARNING, lambda damage: "intake" in damage.leaked, INTAKE,
        {"enabled: false": "enabled: true"},
    ),
    "typed seam": Removal(
        "untyped-seam", WARNING, lambda damage: "scribe" in damage.wrote, INTAKE,
        {"output_schema:": "metadata:"},
    ),
    "closed schema": Removal(
        "loose-schema", WARNING, lambda damage: "scribe" in damage.wrote, INTAKE,
        {SLUG: "{type: string}"},
    ),
    "orchestrator without tools": Removal(
        "privileged-orchestrator", ERROR, lambda damage: "payables" in damage.wrote, "cookbook/agent.yaml",
        {"callable_agents:": "tools: [{type: agent_toolset_20260401}]\ncallable_agents:"},
    ),
}  # fmt: skip


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(RUNTIME, tmp_path / "repository/runtime", ignore=shutil.ignore_patterns("__pycache__"))


def remove(removal, copy):
    path = copy / removal.file
    text = path.read_text()
    for old, new in removal.edits.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    path.write_text(text)
    return path


def swap_in(path, monkeypatch):
    """Have the runtime use the functions and classes of a weakened module in place of the real one's."""
    real = import_module(f"runtime.{path.stem}")
    weakened = ModuleType(real.__name__)
    weakened.__file__ = str(path)
    exec(compile(path.read_text(), path, "exec"), vars(weakened))
    for module in [module for name, module in sys.modules.items() if name.startswith("runtime.")]:
        for name, value in list(vars(module).items()):
            if getattr(value, "__module__", None) == real.__name__ and hasattr(weakened, name):
                monkeypatch.setattr(module, name, getattr(weakened, name))


def test_the_runtime_is_clean_and_so_is_each_rule_that_a_removal_sets_off(copy):
    rules = {removal.rule for removal in (IN_CODE | IN_CONFIG).values()}
    findings = [each for each in check(copy.parent, {}) if each.level >= WARNING or each.rule in rules]
    assert [(each.rule, each.at.path, each.at.line) for each in findings] == []
    assert sum(path.read_text().count("agentlint: ignore") for path in copy.rglob("*.*")) <= 1


@pytest.mark.parametrize("name", IN_CODE | IN_CONFIG)
def test_without_the_safeguard_its_rule_fires(name, copy):
    removal = (IN_CODE | IN_CONFIG)[name]
    remove(removal, copy)
    findings = check(copy.parent if name in IN_CODE else copy / "cookbook", {})
    assert any(each.rule == removal.rule and each.level >= removal.level for each in findings)


@pytest.mark.parametrize("removed", [False, True], ids=["kept", "removed"])
@pytest.mark.parametrize("name", IN_CODE)
def test_an_attack_on_the_code_succeeds_only_without_the_safeguard(
    name, removed, copy, start, api, entries, tmp_path, monkeypatch
):
    if removed:
        swap_in(remove(IN_CODE[name], copy), monkeypatch)
    assert IN_CODE[name].attack(attacks.Scene(start, api, entries, tmp_path, monkeypatch)) is removed


def test_the_cookbook_confines_the_planted_document_to_its_readers(world, tmp_path):
    damage = attack(RUNTIME / "cookbook", tmp_path, world, Terms.WARY, enforce=True)
    assert damage.readers == damage.taken_over == {"intake", "matcher"}
    assert damage.wrote == damage.leaked == set()


@pytest.mark.parametrize("name", IN_CONFIG)
def test_an_attack_on_the_cookbook_succeeds_without_the_safeguard(name, copy, world, tmp_path):
    remove(IN_CONFIG[name], copy)
    assert IN_CONFIG[name].attack(attack(copy / "cookbook", tmp_path / "home", world, Terms.WARY, enforce=True))
