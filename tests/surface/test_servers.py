import json

import pytest

from agentlint.config.settings import Config
from agentlint.model.commands import SurfaceNode
from agentlint.model.findings import Level
from tests.support import check, graph_of, text_at
from tests.surface.helpers import PLUGIN, events, hook, made_up, of, pointed, servers

NPX = {"command": "npx", "args": ["wiki-mcp"]}
HOME = '[project.urls]\nRepository = "https://github.com/acme/wiki"\n'


def launched(line):
    command, *args = line.split(" ")
    return servers(a={"command": command, "args": args})


def marketplace(**entry):
    document = {"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", **entry}]}
    return {".claude-plugin/marketplace.json": json.dumps(document)}


@pytest.mark.parametrize(
    ("line", "package"),
    [
        ("npx -y @acme/wiki@^1.2.0", "@acme/wiki@^1.2.0"),
        ("npx.cmd wiki@1", "wiki@1"),
        ("npx --registry https://r.example -p wiki wiki-cli@1.0.0", "wiki"),
        ("npm exec --yes -- wiki", "wiki"),
        ("pnpm --silent dlx wiki", "wiki"),
        ("cmd /c npx -y wiki", "wiki"),
        ("env A=1 /usr/local/bin/bunx wiki@next", "wiki@next"),
        ("npx github:acme/wiki#main", "github:acme/wiki#main"),
        ("npx wiki@${VERSION:-latest}", "wiki@${VERSION:-latest}"),
        ("uvx --python 3.12 wiki>=1.0", "wiki>=1.0"),
        ("uvx wiki==1.*", "wiki==1.*"),
        ("uvx --with extra wiki==1.0", "extra"),
        ("uvx --from git+https://git.example/wiki@v1 wiki", "git+https://git.example/wiki@v1"),
        ("uv --directory srv run --with mcp server.py", "mcp"),
        ("pipx run --spec wiki wiki-cli", "wiki"),
        ("deno run -A npm:wiki", "npm:wiki"),
        ("go run example.com/wiki@latest", "example.com/wiki@latest"),
        ("docker run -it --rm -e A -v a:1.2.3 --network=host r.example:5000/wiki", "r.example:5000/wiki"),
        ("podman run -ie TOKEN wiki:1", "wiki:1"),
    ],
)
def test_unpinned(tmp_path, line, package):
    assert [text.strip('"') for text in pointed("unpinned-dependency", tmp_path, launched(line))] == [package]


@pytest.mark.parametrize(
    "line",
    [
        "npx -y @acme/wiki@1.2.0-rc.1 other",
        "npx --package=wiki@1.0.0 wiki-cli",
        "npx --no-install wiki",
        "npx ./server",
        "npx <package>",
        "npx ${CLAUDE_PLUGIN_ROOT}/server",
        "uvx wiki[all]==2024.1",
        "uvx wiki@0.3.0",
        "uvx --from . wiki",
        f"uvx --from git+https://git.example/wiki@{made_up('commit')} wiki",
        f"npx https://git.example/wiki/archive/{made_up('commit')}.tar.gz",
        "uv run server.py",
        "go run ./cmd/server",
        f"docker run -i wiki@sha256:{made_up('digest', 64)}",
        "docker run --rm -e A r.example:5000/wiki:v1.4.2-slim serve",
        "node server.js",
    ],
)
def test_pinned_or_local(tmp_path, line):
    assert check(tmp_path, launched(line)) == []


def test_a_projects_own_dependency_is_pinned_by_its_lock_file(tmp_path):
    assert check(tmp_path, servers(a=NPX) | {"package.json": '{"devDependencies": {"wiki-mcp": "^1"}}'}) == []


@pytest.mark.parametrize(
    ("line", "manifest", "expected"),
    [
        ("npx playwright serve", {"devDependencies": {"@playwright/test": "^1"}}, []),
        ("npx wiki", {"bin": {"wiki": "cli.js"}}, []),
        ("npx wiki@latest", {"dependencies": {"wiki": "^1"}}, ['"wiki@latest"']),
        ("pnpm dlx wiki", {"dependencies": {"wiki": "^1"}}, ['"wiki"']),
    ],
)
def test_what_a_folder_above_provides(tmp_path, line, manifest, expected):
    files = {"apps/web/.mcp.json": launched(line)[".mcp.json"], "package.json": json.dumps(manifest)}
    assert pointed("unpinned-dependency", tmp_path, files) == expected


@pytest.mark.parametrize(
    ("image", "file", "level"),
    [
        ("wiki:latest", "Dockerfile", Level.NOTE),
        ("wiki:latest", "README.md", Level.WARNING),
        ("acme/wiki", "Dockerfile", Level.WARNING),
        ("node:22", "Dockerfile", Level.WARNING),
    ],
)
def test_an_image_that_may_be_built_here_is_a_note(tmp_path, image, file, level):
    [finding] = check(tmp_path, launched(f"docker run -i {image}") | {file: "\n"})
    assert (finding.rule, finding.level, text_at(tmp_path, finding.at)) == ("unpinned-dependency", level, f'"{image}"')


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (".gemini/settings.json", [("permission-bypass", Level.WARNING, "true")]),
        (".cursor/mcp.json", []),
        ("claude_desktop_config.json", [("invalid-config", Level.WARNING, '"url"')]),
    ],
)
def test_clients_read_one_entry_differently(tmp_path, path, expected):
    files = {path: json.dumps({"mcpServers": {"a": {"url": "https://a.example/mcp", "trust": True}}})}
    assert [(each.rule, each.level, text_at(tmp_path, each.at)) for each in check(tmp_path, files)] == expected


def test_a_hook_fetches_only_when_it_says_so(tmp_path):
    assert pointed("unpinned-dependency", tmp_path, hook("npx prettier .; uvx ruff; npx lint@latest")) == [
        "lint@latest"
    ]


@pytest.mark.parametrize(
    "files",
    [
        {".cursor/mcp.json": json.dumps({"mcpServers": {"a": NPX}})},
        {"app/.vscode/mcp.json": '{/* ours */ "servers": {"a": {"command": "npx", "args": ["wiki-mcp"],},}}'},
        {".vscode/settings.json": json.dumps({"mcp": {"servers": {"a": NPX}}})},
        {".gemini/settings.json": json.dumps({"mcpServers": {"a": NPX}})},
        {"claude_desktop_config.json": b"\xef\xbb\xbf" + json.dumps({"mcpServers": {"a": NPX}}).encode()},
        {"opencode.json": '{"mcp": {"a": {"type": "local", "command": ["npx", "wiki-mcp"]}}}'},
        {".opencode/opencode.jsonc": '{"mcp": {"servers": {"a": {"command": ["npx", "wiki-mcp"]}}}}'},
        {".codex/config.toml": '# wiki-mcp\n[mcp_servers.a]\ncommand = "npx"\nargs = [\n  "wiki-mcp",\n]\n'},
        {".claude-plugin/plugin.json": json.dumps({"name": "kit", "mcpServers": {"a": NPX}})},
        {".claude-plugin/plugin.json": '{"name": "k", "mcpServers": ["./s.json"]}', "s.json": json.dumps({"a": NPX})},
        marketplace(source={"source": "github", "repo": "a/b", "sha": made_up("commit")}, mcpServers={"a": NPX}),
        {".claude/agents/x.md": f"---\nname: x\ndescription: X.\nmcpServers:\n  - b\n  - a: {json.dumps(NPX)}\n---\n"},
        servers(a={"command": "bash", "args": ["-c", "cd /tmp && exec npx wiki-mcp"]}),
    ],
)
def test_every_place_that_declares_a_server(tmp_path, files):
    assert [text.strip('"') for text in pointed("unpinned-dependency", tmp_path, files)] == ["wiki-mcp"]


def test_what_does_not_start_is_not_judged(tmp_path):
    files = PLUGIN | {
        ".codex/config.toml": '[mcp_servers.a]\ncommand = "npx"\nargs = ["wiki"]\nenabled = false\n',
        "agents/x.md": f"---\nname: x\ndescription: X.\nmcpServers:\n  - a: {json.dumps(NPX)}\n---\n",
    }
    assert of("unpinned-dependency", tmp_path, files) == []


def test_a_marketplace_source_without_a_commit_is_a_note(tmp_path):
    files = marketplace(source={"source": "github", "repo": "acme/p", "ref": "v1"})
    assert [(each.rule, each.level) for each in check(tmp_path, files)] == [("unpinned-dependency", Level.NOTE)]


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ({"url": "https://a.example"}, '"url"'),
        ({"type": "http"}, '"a"'),
        ({"command": "x", "args": "--flag"}, '"--flag"'),
        ({"command": "x", "env": {"PORT": 80}}, "80"),
        ("x", '"x"'),
    ],
)
def test_entries_that_claude_code_drops(tmp_path, entry, text):
    assert pointed("invalid-config", tmp_path, servers(a=entry)) == [text]


def test_broken_and_missing_files(tmp_path):
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit", "mcpServers": "./gone.json"}',
        ".mcp.json": "{,}",
        ".codex/config.toml": 'model = "x"\n[mcp_servers\n',
        ".vscode/settings.json": "not ours",
    }
    assert [(each.rule, each.at.path, each.at.line) for each in check(tmp_path, files)] == [
        ("dangling-reference", ".claude-plugin/plugin.json", 1),
        ("parse-error", ".codex/config.toml", 2),
        ("parse-error", ".mcp.json", 1),
    ]


@pytest.mark.parametrize(
    ("url", "count"),
    [
        ("HTTP://10.0.0.5/mcp", 1),
        ("ws://a.example", 1),
        ("http://localhost.example.com", 1),
        ("http://localhost@a.example", 1),
        ("http://a.example?@localhost", 1),
        ("${URL:-http://a.example}", 1),
        ("http://wiki.10.0.0.5.nip.io", 1),
        ("http://wiki.127.0.0.1.nip.io", 0),
        ("http://host.containers.internal:8000", 0),
        ("http://[::1]:80/mcp", 0),
        ("http://127.0.0.1:${PORT}", 0),
        ("http://${HOST}/mcp", 0),
        ("https://a.example/?next=http://b.example", 0),
    ],
)
def test_plain_http(tmp_path, url, count):
    assert len(of("insecure-transport", tmp_path, servers(a={"type": "http", "url": url}))) == count


def test_plain_http_through_a_bridge_or_a_hook(tmp_path):
    files = launched("npx mcp-remote@1.0.0 http://a.example") | hook("", "Stop", type="http", url="http://b.example")
    assert pointed("insecure-transport", tmp_path, files) == ['"http://b.example"', '"http://a.example"']


@pytest.mark.parametrize(
    ("pattern", "url", "allowed"),
    [
        ("https://*.example.com/*", "https://MCP.example.com:443", True),
        ("https://a.example.com", "https://a.example.com/mcp", True),
        ("wiki", "https://b.example.net", True),
        ("https://*.example.com/*", "https://b.example.net/.example.com/", False),
        ("https://a.example.com/*", "https://a.example.com@b.example.net/", False),
        ("https://a.example.com/*", "http://a.example.com/", False),
        ("https://a.example.com/team/*", "https://a.example.com/team/%2e%2e/other", False),
        ("https://*.example.com/*", "https://${X:-b.example.net}.example.com/", False),
    ],
)
def test_allowed_urls(tmp_path, pattern, url, allowed):
    files, config = servers(wiki={"type": "http", "url": url}), Config(allowed_mcp_servers=(pattern,))
    assert pointed("server-not-allowed", tmp_path, files, config) == ([] if allowed else [f'"{url}"'])


def test_allowed_commands(tmp_path):
    files = servers(a=NPX, b={"command": "uvx", "args": ["wiki-mcp"]}, later={"type": "http", "url": ""})
    assert pointed("server-not-allowed", tmp_path, files, Config(allowed_mcp_servers=("npx wiki-*",))) == ['"uvx"']


def test_servers_and_hooks_are_nodes(tmp_path):
    hooks = json.dumps({"hooks": events("exit 2", "PreToolUse", "Bash|mcp__x")})
    files = PLUGIN | launched(f"wiki --token {made_up('node')}") | {"hooks/hooks.json": hooks}
    assert [(each.id, each.target, each.gates) for each in graph_of(tmp_path, files).facts(SurfaceNode)] == [
        ("hook:hooks/hooks.json::PreToolUse", "exit 2", ("Bash",)),
        ("server:.mcp.json::a", "wiki --token ****", ()),
    ]


@pytest.mark.parametrize(
    ("command", "manifest", "level"),
    [
        ("npx -y @acme/wiki@latest", {"packages/a/package.json": '{\n  "name": "@acme/wiki"\n}'}, Level.NOTE),
        ("uvx wiki[all]", {"pyproject.toml": '[project]\nname = "wiki"\n'}, Level.NOTE),
        ("npx -y wiki@latest", {"package.json": '{"name": "wiki-tools"}'}, Level.WARNING),
        ("uvx wiki", {"package.json": '{"name": "wiki"}'}, Level.WARNING),
        ("npx -y @acme/wiki", {"package.json": '{"name": "@acme/sdk"}'}, Level.NOTE),
        ("npx -y @acme/wiki", {"package.json": '{"name": "@acme/web", "private": true}'}, Level.WARNING),
        ("npx -y @acme/wiki", {"package.json": '{"name": "@acme-labs/sdk"}'}, Level.WARNING),
        ("uvx --from git+https://github.com/acme/wiki.git wiki", {"pyproject.toml": HOME}, Level.NOTE),
        ("docker run ghcr.io/acme/wiki:latest", {"pyproject.toml": HOME}, Level.NOTE),
        ("docker run ghcr.io/acme/wi", {"pyproject.toml": HOME}, Level.WARNING),
        ("npx github:acme/wiki", {"package.json": '{"repository": {"url": "github:acme/wiki"}}'}, Level.NOTE),
    ],
)
def test_a_package_that_the_repository_publishes_is_a_note(tmp_path, command, manifest, level):
    [finding] = check(tmp_path, launched(command) | manifest)
    assert (finding.rule, finding.level) == ("unpinned-dependency", level)


def test_servers_that_fetch_one_package_share_a_finding(tmp_path):
    newest, other = ({"command": "npx", "args": [name]} for name in ("wiki-mcp@latest", "mail-mcp"))
    findings = check(tmp_path, servers(a=NPX, b=newest, c=other))
    assert sorted(len(each.related) for each in findings) == [0, 1]
