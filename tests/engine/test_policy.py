"""`extends`, `[severity]`, the settings that stand for flags, `--config` and `--no-config`."""

import json
import re
import tomllib

import pytest
from jsonschema import Draft7Validator

from agentlint.config.files import load_config
from agentlint.errors import AgentlintError
from tests.engine.fixtures import CLERK, PROJECT, SCOUT, agent, notices, places, report
from tests.support import cli, git, write

RULE = "read-write-egress"
RISKY = {SCOUT: agent("scout")}
UNREAD = {"lone/agent.yaml": "name: lone\nmodel: claude-opus-4-7\ncallable_agents: [{id: agent_elsewhere}]"}
SCHEMA = json.loads((PROJECT / "agentlint/config/schema.json").read_text())


def suppress(rule, path):
    return f'[[suppress]]\nrule = "{rule}"\npath = "{path}"\nreason = "Known."\n'


def levels(document):
    return [each["level"] for each in document["findings"]]


def test_later_entries_and_the_file_itself_win_and_lists_join(tmp_path):
    files = {
        "team/base.toml": 'ignore = ["cycle"]\nstrict = true\nfail-on = "note"\nmin-severity = "note"',
        "team/a.toml": 'extends = ["base.toml"]\nfail-on = "error"\n[severity]\ncycle = "note"\ndead-grant = "note"',
        "team/b.toml": b'\xef\xbb\xbffail-on = "never"\r\nignore = ["dead-grant"]\r\n[severity]\r\ncycle = "error"',
        "repo/agentlint.toml": 'extends = ["../team/a.toml", "../team/b.toml"]\nstrict = false\nignore = ["cycle"]',
    }
    config = load_config(write(tmp_path, files) / "repo")
    assert (config.fail_on, config.min_severity, config.strict) == ("never", "note", False)
    assert config.ignore == ("dead-grant", "cycle")
    assert {rule: str(level) for rule, level in config.severity.items()} == {"cycle": "error", "dead-grant": "note"}


def test_a_package_gives_its_policy_without_being_imported(tmp_path, monkeypatch):
    package = {"acme_policy/__init__.py": "1 / 0", "acme_policy/sets/all.toml": f'[severity]\n{RULE} = "error"'}
    monkeypatch.syspath_prepend(write(tmp_path / "site", package))
    root = write(tmp_path / "repo", RISKY | {"agentlint.toml": 'extends = ["package:acme_policy/sets/all.toml"]'})
    assert levels(report(root)) == ["error"]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("loop.toml", "cycle: agentlint.toml -> loop.toml -> agentlint.toml"),
        ("./sub/../agentlint.toml", "cycle"),
        ("absent.toml", "`absent.toml`, which does not exist"),
        ("pyproject.toml", "no `[tool.agentlint]`"),
        ("wrong.toml", "wrong.toml: unknown key `strcit`; did you mean `strict`"),
        ("wide0.toml", "more than 100 files"),
        ("https://example.com/policy.toml", "fetches no URL"),
        ("acme_policy", "package:NAME/FILE.toml"),
        ("package:no_such_policy/a.toml", "no package `no_such_policy` is installed"),
        ("package:json.tool/a.toml", "top-level import name"),
        ("package:json/a.toml", "does not exist"),
    ],
)
def test_a_bad_extends_is_one_line_and_status_2(tmp_path, entry, complaint):
    files = {"loop.toml": 'extends = ["agentlint.toml"]', "pyproject.toml": "", "wrong.toml": "strcit = true"}
    files |= {f"wide{n}.toml": f"extends = {[f'wide{n + 1}.toml'] * 2 if n < 40 else []}" for n in range(41)}
    result = cli(write(tmp_path, files | {"agentlint.toml": f'extends = ["{entry}"]'}), "check")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert complaint in result.stderr


def test_shared_patterns_count_from_the_repository_and_need_not_match(tmp_path):
    shared = f'[tools]\n"mcp__crm__*" = []\n{suppress(RULE, f"/{SCOUT}")}{suppress("cycle", "plans/")}'
    own = f'extends = ["../policy.toml"]\n{suppress("dead-grant", "x")}'
    write(tmp_path, {"policy.toml": shared})
    document = report(write(tmp_path / "repo", RISKY | {CLERK: agent("clerk"), "agentlint.toml": own}))
    assert places(document) == [(RULE, CLERK)]
    assert notices(document) == [("unused-suppression", "agentlint.toml", 2)]


@pytest.mark.parametrize(("level", "shown", "status"), [("error", ["error"], 1), ("note", [], 0)])
def test_severity_sets_the_level_of_a_rule(tmp_path, level, shown, status):
    document = report(write(tmp_path, RISKY | {"agentlint.toml": f'[severity]\n{RULE} = "{level}"'}))
    assert (levels(document), document["status"]) == (shown, status)


def test_severity_reaches_the_rule_that_code_scanning_ranks_by(tmp_path):
    write(tmp_path, RISKY | {"agentlint.toml": f'[severity]\n{RULE} = "warning"'})
    rules = json.loads(cli(tmp_path, "check", "--format", "sarif").stdout)["runs"][0]["tool"]["driver"]["rules"]
    assert [each["defaultConfiguration"]["level"] for each in rules if each["id"] == RULE] == ["warning"]


def test_an_error_in_a_file_outside_the_repository_is_quoted_only_when_the_user_names_it(tmp_path):
    write(tmp_path, {"private.toml": "hidden-name = 1", "repo/agentlint.toml": 'extends = ["../private.toml"]'})
    result = cli(tmp_path / "repo", "check")
    assert (result.exit_code, "private.toml" in result.stderr, "hidden-name" in result.stderr) == (2, True, False)
    assert "hidden-name" in cli(tmp_path / "repo", "check", "--config", "../private.toml").stderr


def test_severity_of_an_unknown_rule_is_refused(tmp_path):
    assert "did you mean `cycle`" in cli(write(tmp_path, {"agentlint.toml": 'severity.cycel = "note"'}), "check").stderr


@pytest.mark.parametrize(
    ("files", "setting", "status", "flags"),
    [
        (RISKY, 'fail-on = "error"', 0, ["--fail-on", "warning"]),
        (UNREAD, "strict = true", 1, ["--no-strict"]),
        (UNREAD, "strict = false", 0, ["--strict"]),
    ],
)
def test_a_flag_wins_over_the_file(tmp_path, files, setting, status, flags):
    write(tmp_path, files | {"agentlint.toml": setting})
    assert (report(tmp_path)["status"], report(tmp_path, *flags)["status"]) == (status, 1 - status)


def test_min_severity_hides_until_a_flag_says_otherwise(tmp_path):
    write(tmp_path, RISKY | {"agentlint.toml": 'min-severity = "error"'})
    assert (levels(report(tmp_path)), levels(report(tmp_path, "--min-severity", "warning"))) == ([], ["warning"])


def test_strict_passes_when_all_was_checked(tmp_path):
    assert report(write(tmp_path, {SCOUT: agent("scout", "Read")}), "--strict")["status"] == 0


def test_the_configured_baseline_is_written_and_then_used_from_any_folder(tmp_path):
    git(write(tmp_path, RISKY | {"agentlint.toml": 'baseline = "known.json"'}), "init")
    assert "--write-baseline" in cli(tmp_path, "check").stderr
    assert cli(tmp_path, "check", "--write-baseline", "known.json").exit_code == 0
    assert report(tmp_path / ".claude")["summary"]["baselined"] == 1
    assert report(tmp_path, "--no-baseline")["status"] == 1
    assert "would overwrite" in cli(tmp_path, "check", "--output", "known.json").stderr


def test_a_repository_cannot_name_a_baseline_outside_itself(tmp_path):
    with pytest.raises(AgentlintError, match="inside the repository"):
        load_config(write(tmp_path / "repo", {"agentlint.toml": 'baseline = "../known.json"'}))


@pytest.fixture
def excused(tmp_path):
    """A repository that excuses one agent each by a comment, a suppression, an exclusion and its baseline."""
    root = write(tmp_path / "repo", {".claude/agents/known.md": agent("known")})
    cli(root, "check", "--write-baseline", "known.json")
    settings = f'baseline = "known.json"\nexclude = ["left.md"]\n{suppress(RULE, CLERK)}'
    files = {CLERK: agent("clerk"), ".claude/agents/left.md": agent("left"), "agentlint.toml": settings}
    return write(root, files | {SCOUT: agent("scout", above=f"# agentlint: ignore[{RULE}] Known.\n")})


def reported(root, *flags):
    return " ".join(path.split("/")[-1].removesuffix(".md") for _, path in places(report(root, *flags)))


def test_no_config_takes_no_excuse_from_the_tree_but_obeys_flags(excused):
    assert reported(excused) == ""
    assert reported(excused, "--no-config") == "clerk known left scout"
    assert reported(excused, "--no-config", "--baseline", "known.json", "--exclude", "left.md") == "clerk scout"
    assert "--no-config" in report(excused, "--no-config")["notices"][0]["message"]
    write(excused, {"agentlint.toml": "broken ["})
    assert report(excused, "--no-config")["status"] == 1


def test_a_named_config_replaces_the_trees_and_brings_its_own_baseline(excused):
    settings = f'baseline = "old.json"\nexclude = ["/{CLERK}"]\n{suppress("cycle", "plans/")}'
    write(excused.parent, {"base/rules.toml": settings, "base/old.json": (excused / "known.json").read_bytes()})
    assert reported(excused, "--config", "../base/rules.toml") == "left"
    assert reported(excused, "--config", "../base/rules.toml", "--no-config") == "left scout"
    assert notices(report(excused, "--config", "../base/rules.toml")) == [("unread-config", "agentlint.toml", 1)]
    assert cli(excused, "check", "--config", "absent.toml").exit_code == 2


def test_the_summary_counts_findings_by_rule(tmp_path):
    assert report(write(tmp_path, RISKY | {CLERK: agent("clerk")}))["summary"]["by_rule"] == {RULE: 2}


def test_the_documented_settings_fit_the_schema_and_use_all_of_it(tmp_path):
    Draft7Validator.check_schema(SCHEMA)
    examples = re.findall(r"```toml\n(.*?)```", (PROJECT / "docs/configuration.md").read_text(), re.DOTALL)
    tables = list(map(tomllib.loads, examples))
    for table in tables:
        Draft7Validator(SCHEMA).validate(table)
    keys = re.search(r"the keys are (.*)\)", cli(write(tmp_path, {"agentlint.toml": "x = 1"}), "check").stderr)[1]
    assert set(keys.split(", ")) == SCHEMA["properties"].keys() == set().union(*tables)


@pytest.mark.parametrize(
    "text",
    [
        'extends = "a.toml"',
        'fail-on = "fatal"',
        'fail-on = ["error"]',
        'min-severity = "never"',
        'strict = "yes"',
        'baseline = ""',
        'severity = "error"',
        'severity.cycle = "off"',
        'tools.x = ["fly"]',
        'suppress = [{rule = "cycle"}]',
    ],
)
def test_the_schema_and_the_reader_refuse_the_same(tmp_path, text):
    assert not Draft7Validator(SCHEMA).is_valid(tomllib.loads(text))
    with pytest.raises(AgentlintError, match=re.match(r"[\w-]+", text)[0].replace("tools", "capability")):
        load_config(write(tmp_path, {"agentlint.toml": text}))


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("", 'fail-on = "never"', ["weakens `fail-on` from `warning` to `never`"]),
        ("", 'min-severity = "error"', ["weakens `min-severity` from `warning` to `error`"]),
        ("", 'baseline = "known.json"', ["now accepts the findings in the baseline `known.json`"]),
        ("", 'severity.cycle = "note"', ["lowers `cycle` from `error` to `note`"]),
        ('severity.dead-grant = "error"', "", ["no longer reports every `dead-grant` finding as `error`"]),
        ('extends = ["../policy.toml"]', "", ["is no longer `strict`, so what is not checked passes"]),
        ('extends = ["../policy.toml"]', 'extends = ["../policy.toml"]\nseverity.dead-grant = "error"', []),
        ('fail-on = "never"', "strict = true", []),
    ],
)
def test_diff_marks_a_weakened_policy_as_it_marks_a_suppression(tmp_path, before, after, said):
    write(tmp_path, {"policy.toml": "strict = true"})
    root = write(tmp_path / "repo", {"agentlint.toml": 'extends = ["team.toml"]', "team.toml": before})
    for command in ("init", "add .", "commit -m first"):
        git(root, *command.split())
    changes = json.loads(cli(write(root, {"team.toml": after}), "diff", "HEAD", "--format", "json").stdout)["changes"]
    assert [(each["kind"], each["message"]) for each in changes] == [("suppression", each) for each in said]
