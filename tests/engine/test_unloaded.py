"""Config that nothing loads gives notes, and a folder's name never hides config that something does load."""

import json

import pytest

from agentlint.model.findings import Level
from tests.support import check, cli, write
from tests.surface.helpers import made_up

SKILL = "---\nname: audit\ndescription: Audits.\nallowed-tools: Bash\n---\nAudit.\n"
MANIFEST = ".claude-plugin/plugin.json"


def levels(root, files):
    return [finding.level for finding in check(root, files) if finding.rule == "broad-preapproval"]


@pytest.mark.parametrize(
    ("path", "why"),
    [
        ("tests/fixtures/bad/skills/audit/SKILL.md", "`tests` holds tests"),
        ("lint/__fixtures__/skills/audit/SKILL.md", "holds test fixtures"),
        ("_archive/skills/audit/SKILL.md", "holds retired files"),
        ("backup-2026/skills/audit/SKILL.md", "holds backups"),
        ("opencode/skills/audit/SKILL.md", "is for OpenCode"),
    ],
)
def test_a_note_says_why(tmp_path, path, why):
    [finding] = check(tmp_path, {path: SKILL})
    assert (finding.rule, finding.level) == ("broad-preapproval", Level.NOTE)
    assert why in finding.message


@pytest.mark.parametrize(
    "files",
    [
        {"skills/tests/SKILL.md": SKILL},
        {"commands/tests/audit.md": SKILL},
        {".claude/commands/archive/audit.md": SKILL},
        {"examples/skills/audit/SKILL.md": SKILL},
        {"plugins/archive/skills/audit/SKILL.md": SKILL},
        {"e2e/.claude/skills/audit/SKILL.md": SKILL},
        {f"backup/{MANIFEST}": '{"name": "backup"}', "backup/skills/audit/SKILL.md": SKILL},
        {MANIFEST: '{"name": "a", "skills": "./tests/skills"}', "tests/skills/audit/SKILL.md": SKILL},
    ],
    ids=lambda files: list(files)[-1],
)
def test_what_is_loaded_keeps_its_level(tmp_path, files):
    assert levels(tmp_path, files) == [Level.WARNING]


def test_a_link_into_a_fixture_loads_it(tmp_path):
    write(tmp_path, {"tests/fixtures/skills/audit/SKILL.md": SKILL, ".claude/settings.json": "{}"})
    (tmp_path / ".claude/skills").symlink_to("../tests/fixtures/skills")
    assert levels(tmp_path, {}) == [Level.WARNING]


def test_a_skill_inside_another_is_not_loaded(tmp_path):
    files = {".claude/skills/audit/SKILL.md": SKILL, ".claude/skills/audit/samples/one/SKILL.md": SKILL}
    assert levels(tmp_path, files) == [Level.WARNING, Level.NOTE]


@pytest.mark.parametrize(("path", "status"), [(".", 0), ("tests/fixtures/skills/audit/SKILL.md", 1)])
def test_naming_a_file_judges_it_in_full(tmp_path, path, status):
    write(tmp_path, {"tests/fixtures/skills/audit/SKILL.md": SKILL})
    assert cli(tmp_path, "check", path).exit_code == status


def test_a_secret_is_leaked_wherever_it_lies(tmp_path):
    servers = json.dumps({"mcpServers": {"a": {"command": "a", "env": {"API_KEY": made_up("key")}}}})
    [finding] = check(tmp_path, {"_archive/old/.mcp.json": servers})
    assert (finding.rule, finding.level) == ("hardcoded-secret", Level.ERROR)


GUARDED = {
    "agents/a.md": "---\nname: a\ndescription: Plans.\ntools: Read\npermissionMode: plan\n---\n",
    "settings.json": '{"permissions": {"deny": ["Bash"]}}',
}


@pytest.mark.parametrize(
    ("more", "count"),
    [
        ({}, 2),
        ({"install.sh": "cp -r agents settings.json ~/.claude/"}, 0),
        ({"README.md": "Copy to ~/.claude, or use --plugin-dir."}, 2),
        ({"README.md": "Copy to ~/.claude.", MANIFEST: '{"name": "p"}'}, 2),
    ],
)
def test_files_that_are_copied_in_keep_the_keys_that_a_plugin_loses(tmp_path, more, count):
    assert [each.rule for each in check(tmp_path, GUARDED | more)] == ["ineffective-restriction"] * count


@pytest.mark.parametrize(("more", "either"), [({}, True), ({MANIFEST: '{"name": "p"}'}, False)])
def test_a_broken_agent_with_no_manifest_is_told_both_outcomes(tmp_path, more, either):
    files = {"agents/a.md": '---\nname: a\ndescription: "Plans" well.\ntools: Read\n---\n'} | more
    [message] = [each.message for each in check(tmp_path, files) if each.rule == "parse-error"]
    assert "inherits all tools" in message
    assert ("it is skipped" in message) == either


@pytest.mark.parametrize(("path", "level"), [("templates/agent.py", Level.NOTE), ("agent.py", Level.ERROR)])
def test_python_with_blanks_to_fill_in(tmp_path, path, level):
    [finding] = check(tmp_path, {path: "import anthropic\nclass [AGENT_NAME]Agent: pass\n"})
    assert (finding.rule, finding.level) == ("parse-error", level)


@pytest.mark.parametrize(("more", "rules"), [("", []), ("tools: Read\n", ["invalid-config"])])
def test_a_document_among_the_agents_needs_no_name(tmp_path, more, rules):
    files = {".claude/agents/out/post.md": f"---\ntitle: Herons\ndescription: A post.\n{more}---\n"}
    assert [each.rule for each in check(tmp_path, files)] == rules


@pytest.mark.parametrize(("tools", "level"), [("Read, WebFetch", Level.NOTE), ("Write, WebFetch", Level.WARNING)])
def test_the_tools_that_memory_adds_are_implied(tmp_path, tools, level):
    files = {".claude/agents/a.md": f"---\nname: a\ndescription: A.\ntools: {tools}\nmemory: project\n---\n"}
    assert [each.level for each in check(tmp_path, files) if each.rule == "read-write-egress"] == [level]


@pytest.mark.parametrize(
    ("guide", "found"),
    [
        ("Clone it to ~/.claude.", [("broad-preapproval", Level.ERROR), ("permission-bypass", Level.ERROR)]),
        ("A plugin.", []),
    ],
)
def test_the_permissions_of_a_folder_that_is_copied_in_count(tmp_path, guide, found):
    files = {
        "README.md": guide,
        "settings.json": '{"permissions": {"allow": ["Bash"]}}',
        "agents/a.md": "---\nname: a\ndescription: A.\ntools: Read, Bash\n---\n",
        "agents/b.md": "---\nname: b\ndescription: B.\ntools: Bash\npermissionMode: bypassPermissions\n---\n",
    }
    assert sorted((each.rule, each.level) for each in check(tmp_path, files) if each.level > Level.NOTE) == found


@pytest.mark.parametrize(("more", "level"), [({}, Level.NOTE), ({"main.py": "from archive import old\n"}, Level.ERROR)])
def test_archived_python_counts_once_it_is_imported(tmp_path, more, level):
    code = "import anthropic\neval(anthropic.Anthropic().messages.create(model='m').content[0].text)\n"
    assert [each.level for each in check(tmp_path, {"archive/old.py": code} | more)] == [level]


@pytest.mark.parametrize(("source", "level"), [("./inner", Level.NOTE), ("./other", Level.ERROR)])
def test_a_marketplace_inside_a_plugin_of_another(tmp_path, source, level):
    def market(source):
        return json.dumps({"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": source}]})

    name = ".claude-plugin/marketplace.json"
    files = {name: market(source), f"inner/{name}": market("./gone"), "other/README.md": ""}
    assert [each.level for each in check(tmp_path, files)] == [level]


@pytest.mark.parametrize(("caller", "level"), [("kit/other", "note"), ("other", "warning")])
def test_a_skill_that_is_not_loaded_leads_nowhere(tmp_path, caller, level):
    hook = "{Stop: [{hooks: [{type: command, command: sh .claude/skills/kit/inner/run.sh}]}]}"
    skill = f"---\ndescription: Works.\nhooks: {hook}\n---\nGo."
    files = {
        ".claude/skills/kit/SKILL.md": "---\ndescription: A kit.\n---\nGo.",
        ".claude/skills/kit/inner/SKILL.md": skill,
        ".claude/skills/kit/inner/run.sh": "npx -y tidy@latest\n",
        f".claude/skills/{caller}/SKILL.md": skill,
    }
    assert [str(each.level) for each in check(tmp_path, files) if each.rule == "unpinned-dependency"] == [level]
