import pytest

from agentlint.api import Level, Span
from agentlint.engine.run import fingerprint
from tests.engine.fixtures import CLERK, SCOUT, agent, finding, install, places, report
from tests.support import cli, write

SETTING = Span("settings.json", 3, 5, 3, 9)
BOTH = ("--select", "flow,setting")


@pytest.fixture
def root(tmp_path, monkeypatch):
    def flows(graph):
        for each in graph.agents.values():
            level = Level.ERROR if each.name == "scout" else Level.NOTE
            yield finding(each.at, level=level, identity=(each.name,), agents=(each.id,), cause=SETTING)

    install(monkeypatch, flows, "flow")
    install(monkeypatch, lambda graph: [finding(SETTING)], "setting")
    return write(tmp_path, {SCOUT: agent("scout"), CLERK: agent("clerk")})


@pytest.mark.parametrize(("rules", "reported"), [("flow,setting", "setting"), ("flow", "flow")])
def test_folded_findings_become_one_at_the_setting(root, rules, reported):
    [found] = report(root, "--select", rules)["findings"]
    assert (found["rule"], found["level"], found["location"]["path"]) == (reported, "error", SETTING.path)
    assert [each["path"] for each in found["related"]] == found["agents"] == [CLERK, SCOUT]
    assert "`clerk` and `scout`" in found["message"]


def test_an_agents_file_shows_the_setting_that_exposes_it(root):
    assert places(report(root, *BOTH, CLERK)) == [("setting", SETTING.path)]


def test_suppressing_an_agent_takes_it_out_of_the_fold(root):
    write(root, {SCOUT: agent("scout  # agentlint: ignore[flow] Sandboxed.")})
    [found] = report(root, *BOTH)["findings"]
    assert (found["level"], found["agents"]) == ("warning", [CLERK])


def test_suppressing_the_setting_covers_what_folds_into_it(root):
    write(root, {"agentlint.toml": '[[suppress]]\nrule = "setting"\npath = "settings.json"\nreason = "Sandboxed."'})
    assert report(root, *BOTH)["findings"] == []


def test_duplicates_keep_the_gravest_level(root, monkeypatch):
    twice = [finding(SETTING, identity=("one scope",)), finding(SETTING, identity=("another",), level=Level.ERROR)]
    install(monkeypatch, lambda graph: twice)
    assert [each["level"] for each in report(root, "--select", "probe")["findings"]] == ["error"]


def test_order_is_by_place_and_fingerprints_are_distinct(root, monkeypatch):
    install(monkeypatch, lambda graph: [finding(Span("b")), finding(Span("a", 10)), finding(Span("a", 9))])
    found = report(root, "--select", "probe")["findings"]
    assert [(each["location"]["path"], each["location"]["line"]) for each in found] == [("a", 9), ("a", 10), ("b", 1)]
    assert len({each["fingerprint"] for each in found}) == 3


def test_a_fingerprint_is_the_rule_the_path_and_the_identity():
    first = finding(Span("a", 1), rule="one")
    assert fingerprint(first) == fingerprint(first._replace(at=Span("a", 7), message="Other.", level=Level.ERROR))
    others = [first._replace(rule="two"), first._replace(at=Span("b")), first._replace(identity=("i", "t"))]
    assert fingerprint(first) not in map(fingerprint, others)


def test_a_crash_names_the_rule_and_the_file(root, monkeypatch):
    def crash(graph):
        for each in graph.agents.values():
            if each.name == "scout":
                raise KeyError("lost")
            yield finding(each.at)

    install(monkeypatch, crash)
    result = cli(root, "check")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert f"the rule probe crashed, probably on {SCOUT}: KeyError('lost')" in result.stderr
    assert cli(root, "check", "--ignore", "probe").exit_code == 1
