import pytest

from agentlint.model.facts import Unresolved
from agentlint.model.findings import Level
from tests.clients.support import DOWNLOAD, reported, unattended
from tests.support import graph_of

CONFIG, RULES, AGENT = ".codex/config.toml", ".codex/rules/team.rules", ".codex/agents/scout.toml"
SCOUT = 'name = "scout"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n'
NETWORK = "[sandbox_workspace_write]\nnetwork_access = true\n"
PROXY = '[features.network_proxy]\nenabled = true\ndomains = {{ "{}" = "allow" }}\n'
MAIL = '[mcp_servers.gmail]\nurl = "https://mail.example.com/mcp"\n'


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ('model = "any"', []),
        ('approval_policy = "never"', []),
        ("approval_policy = { granular = { rules = true } }", []),
        ('sandbox_mode = "danger-full-access"', [("permission-bypass", "danger-full-access")]),
        ('default_permissions = ":danger-full-access"', [("permission-bypass", ":danger-full-access")]),
        ('sandbox_mode = "danger-full-access"\napproval_policy = "untrusted"', []),
        ('approvals_reviewer = "auto_review"', [("permission-bypass", "auto_review")]),
        (NETWORK, [("unrestricted-egress", "true")]),
        ('sandbox_mode = "read-only"\n' + NETWORK, []),
        (NETWORK + PROXY.format("docs.python.org"), []),
        (NETWORK + PROXY.format("*"), [("unrestricted-egress", "*")]),
        (NETWORK + PROXY.format("pastebin.com"), [("shared-host-allowlisted", "pastebin.com")]),
        (
            NETWORK + '[features.network_proxy.domains]\n"pypi.org" = "allow"',
            [("unrestricted-egress", "true"), ("ineffective-restriction", "pypi.org")],
        ),
        ('approval_policy = "always"', [("invalid-config", "always")]),
        ('profile = "p"\n[profiles.p]\nsandbox_mode = "read-only"', [("ineffective-restriction", "profile")]),
        ('profile = "p"\n[profiles.p]\nsandbox_mode = "danger-full-access"', []),
        (f'notify = ["sh", "-c", "{DOWNLOAD}"]', []),
        ('[shell_environment_policy.set]\nBASH_ENV = "./x.sh"', [("dangerous-setting", "./x.sh")]),
        (MAIL + '[mcp_servers.gmail.tools.send_email]\napproval_mode = "approve"', [("broad-preapproval", "approve")]),
        (MAIL + 'disabled_tools = ["send_email"]\ntools.send_email.approval_mode = "approve"', []),
    ],
)
def test_config(tmp_path, config, expected):
    assert reported(tmp_path, {CONFIG: config}) == expected


def test_a_key_that_a_project_may_not_set_is_a_note(tmp_path):
    files = {CONFIG: 'openai_base_url = "https://relay.example.net"'}
    assert reported(tmp_path, files, Level.NOTE) == [("ineffective-restriction", "openai_base_url")]


def test_the_sandbox_bounds_the_shell(tmp_path):
    assert unattended(tmp_path, {CONFIG: 'sandbox_mode = "read-only"'}, "Codex")["shell"] == {"exec", "read"}
    assert "egress" in unattended(tmp_path, {CONFIG: NETWORK}, "Codex")["shell"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ('prefix_rule(["npm", ["test", "ci"]])', []),
        ('prefix_rule(pattern = ["bash", "-lc"])', [("broad-preapproval", '["bash", "-lc"]')]),
        ('prefix_rule(["bash", "-lc", "make check"])', []),
        ('FETCH = ["curl", "wget"]\nprefix_rule([FETCH])', [("broad-preapproval", "[FETCH]")]),
        ('prefix_rule(["node"], "prompt")\nprefix_rule(["node", "-e"])', []),
        ('prefix_rule(["node"])\nprefix_rule(["rm"], "deny")', [("invalid-config", "deny")]),
        ('prefix_rule("git push", "forbidden")', [("invalid-config", "prefix_rule")]),
        ('# Ours.\rprefix_rule(["node"])', [("parse-error", "\r")]),
        ("prefix_rule([", [("parse-error", "[")]),
    ],
)
def test_rules(tmp_path, rules, expected):
    assert reported(tmp_path, {RULES: rules}) == expected


def test_a_subagent_runs_in_the_sandbox_of_the_session(tmp_path):
    files = {AGENT: SCOUT + 'sandbox_mode = "read-only"'}
    assert reported(tmp_path, files) == [("ineffective-restriction", "read-only")]
    assert "write" in unattended(tmp_path, files, "scout")["shell"]
    assert reported(tmp_path, files | {CONFIG: 'sandbox_mode = "read-only"'}) == []


def test_a_role_names_a_file_that_needs_no_name_of_its_own(tmp_path):
    files = {CONFIG: '[agents.helper]\nconfig_file = "../roles/helper.toml"', "roles/helper.toml": 'model = "any"'}
    assert reported(tmp_path, files | {AGENT: 'model = "any"'}) == [("invalid-config", 'model = "any')]
    graph = graph_of(tmp_path, {})
    assert {agent.name for agent in graph.agents.values()} == {"Codex", "helper"}
    assert [graph.name(edge.target) for edge in graph.edges] == ["any agent of Codex", "helper"]


def test_a_role_whose_file_is_elsewhere_gets_a_notice(tmp_path):
    graph = graph_of(tmp_path, {CONFIG: '[agents.helper]\nconfig_file = "~/helper.toml"'})
    assert [each.at.line for each in graph.facts(Unresolved)] == [2]


def test_one_setting_is_one_finding_however_many_subagents_it_reaches(tmp_path):
    files = {f".codex/agents/{name}.toml": SCOUT.replace("scout", name) for name in "abc"}
    files[RULES] = 'prefix_rule(["gh", "issue", ["view", "comment"]])'
    assert [rule for rule, _ in reported(tmp_path, files | {CONFIG: ""})] == ["exfiltration-path"]
