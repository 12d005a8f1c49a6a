import pytest

from agentlint.knowledge.commands import command_reach, command_tools


@pytest.mark.parametrize(
    ("specifier", "expected"),
    [
        ("gh issue view:*", "ingest read"),
        ("gh issue list", "ingest read"),
        ("gh -R acme/shop pr diff *", "ingest read"),
        ("gh issue comment:*", "write egress"),
        ("gh issue:*", "ingest read write egress"),
        ("gh issue c*", "write egress"),
        ("gh pr merge *", "write"),
        ("gh pr checks *", ""),
        ("gh api *", "ingest read write egress"),
        ("gh --version *", ""),
        ("/usr/bin/glab mr note *", "write egress"),
        ("git push *", "write egress"),
        ("git -C app push *", "write egress"),
        ("git push origin main", "write"),
        ("git fetch *", ""),
        ("npm publish *", "write egress"),
        ("npm test *", ""),
        ("uv run twine upload *", "write egress"),
        ("python -m twine upload *", "write egress"),
        ("python -m pytest *", ""),
        ("npx wrangler deploy *", "write egress"),
        ("aws --profile dev s3 cp *", "write egress"),
        ("aws s3 ls *", "read"),
        ("kubectl -n shop logs *", "ingest read"),
        ("mail *", "egress"),
        ("mail -s hello ops@example.com", ""),
    ],
)
def test_commands_are_classed_like_tools(specifier, expected):
    assert command_reach(specifier) == set(expected.split())


def test_a_pattern_names_the_commands_that_it_admits():
    found = {(tool.phrase, tool.service) for tool in command_tools("gh pr c*") if "egress" in tool.capabilities}
    assert found == {("gh pr create", "github"), ("gh pr comment", "github"), ("gh pr close", "github")}
