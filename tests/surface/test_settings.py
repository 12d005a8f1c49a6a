import pytest

from agentlint.model.findings import Level
from tests.support import check, text_at
from tests.surface.helpers import PLUGIN, of, pointed, settings, skill

BROAD = "broad-preapproval"


@pytest.mark.parametrize(
    ("entry", "levels"),
    [
        *((each, [Level.WARNING]) for each in ("Bash(*)", "Bash(npx:*)", "Bash(wget *)", "WebFetch(domain:*)")),
        *((each, [Level.WARNING]) for each in ("mcp__slack__send_message", "mcp__stripe__create_refund")),
        ("mcp__slack", [Level.ERROR]),  # It reads outsiders' messages too, which makes a whole leak.
        ("Bash(git:*)", [Level.NOTE]),
        *((each, []) for each in ("Bash(npm test *)", "WebSearch", "mcp__slack__search", "mcp__*", "Edit")),
    ],
)
def test_allow_rules(tmp_path, entry, levels):
    assert [each.level for each in of(BROAD, tmp_path, settings(permissions={"allow": [entry]}))] == levels


def test_a_rule_that_is_denied_or_ignored_approves_nothing(tmp_path):
    files = settings(permissions={"allow": ["Bash(curl:*)", "WebFetch"], "deny": ["Bash(curl *)"], "ask": ["WebFetch"]})
    assert of(BROAD, tmp_path, files | PLUGIN | {"settings.json": '{"permissions": {"allow": ["Bash"]}}'}) == []


@pytest.mark.parametrize(
    ("allowed", "denied", "count"),
    [
        ("Bash(curl -s *)", "Bash(curl:*)", 0),
        ("Bash(python3 *)", "Bash(python*)", 0),
        ("mcp__slack__send_message", "mcp__slack", 0),
        ("mcp__slack__send_message", "mcp__*", 0),
        ("Bash(curl *)", "Bash(curl -s *)", 1),
        ("Bash(python3 *)", "Bash(python *)", 1),
        ("mcp__slack", "mcp__slack__send_message", 1),
    ],
)
def test_only_a_wider_deny_rule_cancels_an_entry_in_settings_or_a_skill(tmp_path, allowed, denied, count):
    files = settings(permissions={"allow": [allowed], "deny": [denied]}) | skill(f"allowed-tools: {allowed}")
    assert pointed(BROAD, tmp_path, files) == [f'"{allowed}"', allowed] * count


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("Bash(node *)", "can run any command with nobody asked."),
        ("Bash(npm:*)", "The wildcard admits `npm exec`."),
        ("Bash(*/lint.sh *)", "The wildcard admits any program."),
        ("Bash(curl http://localhost:3000/*)", "such as another address."),
        ("Bash(kubectl exec *)", "can run any command in a pod with nobody asked."),
    ],
)
def test_the_finding_says_how_the_rule_reaches_so_far(tmp_path, entry, says):
    [finding] = of(BROAD, tmp_path, settings(permissions={"allow": [entry]}))
    assert finding.level is Level.WARNING
    assert finding.message.endswith(says)


def test_a_skill_is_one_finding_at_its_widest_entry(tmp_path):
    [finding] = check(tmp_path, skill("allowed-tools: Read WebFetch Bash(node *)"))
    assert [text_at(tmp_path, each.at) for each in (finding, *finding.related)] == ["Bash(node *)", "WebFetch"]


def test_a_skill_that_only_the_user_starts_is_a_note(tmp_path):
    [finding] = check(tmp_path, skill("allowed-tools: Bash\ndisable-model-invocation: yes"))
    assert (finding.rule, finding.level) == (BROAD, Level.NOTE)


@pytest.mark.parametrize(
    ("name", "value", "count"),
    [
        ("ANTHROPIC_BEDROCK_BASE_URL", "https://api.anthropic.com.example.net", 1),
        ("https_proxy", "proxy.example.net:3128", 1),
        ("NODE_OPTIONS", "--require ./x.js", 1),
        ("NODE_TLS_REJECT_UNAUTHORIZED", "0", 1),
        ("BASH_ENV", ".env.sh", 1),
        ("PATH", "./bin:/usr/bin", 1),
        ("ANTHROPIC_BASE_URL", "https://api.anthropic.com", 0),
        ("ANTHROPIC_BASE_URL", "http://localhost:4000", 0),
        ("HTTP_PROXY", "", 0),
        ("NODE_OPTIONS", "--max-old-space-size=4096", 0),
        ("APP_BASE_URL", "https://app.example.com", 0),
    ],
)
def test_environment(tmp_path, name, value, count):
    assert pointed("dangerous-setting", tmp_path, settings(env={name: value})) == [f'"{value}"'] * count


@pytest.mark.parametrize(("sandboxed", "uploads"), [(False, Level.NOTE), (True, Level.WARNING)])
def test_a_host_that_takes_only_uploads_matters_when_commands_reach_it(tmp_path, sandboxed, uploads):
    hosts = {"webhook.site": Level.WARNING, "github.com": uploads, "api.mistral.ai": uploads}
    files = settings(
        sandbox={"enabled": sandboxed}, permissions={"allow": [f"WebFetch(domain:{host})" for host in hosts]}
    )
    found = {text_at(tmp_path, each.at): each.level for each in of("shared-host-allowlisted", tmp_path, files)}
    assert found == {f'"WebFetch(domain:{host})"': level for host, level in hosts.items()}


def test_sandbox_hosts(tmp_path):
    files = settings(sandbox={"enabled": True, "network": {"allowedDomains": ["docs.python.org", "*.amazonaws.com"]}})
    assert [(text_at(tmp_path, each.at), each.level) for each in check(tmp_path, files)] == [
        ('"*.amazonaws.com"', Level.WARNING)
    ]


def test_a_sandbox_that_allows_every_host(tmp_path):
    files = settings(sandbox={"enabled": True, "network": {"allowedDomains": ["*"]}})
    assert [each.rule for each in check(tmp_path, files)] == ["unrestricted-egress"]


def test_a_self_hosted_network_is_not_judged(tmp_path):
    assert check(tmp_path, {"environments/own.yaml": "name: own\nconfig: {type: self_hosted}\n"}) == []
