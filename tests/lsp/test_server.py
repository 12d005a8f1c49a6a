import asyncio
import random
import shutil

import pytest
from lsprotocol import types
from pytest_lsp import client_capabilities

from tests.engine.fixtures import CLERK, SCOUT, SETTINGS, agent, places, report
from tests.lsp.session import PATIENCE, between, editing
from tests.support import cli, git, write

pytestmark = pytest.mark.asyncio

RULE = "read-write-egress"
RISKY, SAFE = agent("scout").decode(), agent("scout", "Read").decode()
DENY = '{"permissions": {"deny": ["WebFetch"]}}'


async def test_unsaved_buffers_are_judged_with_the_whole_graph(tmp_path):
    scout, settings = write(tmp_path, {SCOUT: SAFE}) / SCOUT, tmp_path / SETTINGS
    async with editing(tmp_path, capabilities=client_capabilities("visual-studio-code")) as session:
        session.open(scout)
        assert await session.codes(scout) == []
        session.edit(scout, RISKY)
        [found] = await session.diagnostics(scout)
        assert (found.code, found.severity, found.range) == (RULE, 2, between(3, 20, 3, 28))
        assert "Fix: " in found.message
        session.open(settings, DENY)
        assert await session.codes(scout) == []
        session.close(settings)
        assert await session.codes(scout) == [RULE]
        session.close(scout)
        assert await session.codes(scout) == []
    assert (scout.read_text(), settings.exists()) == (SAFE, False)


async def test_the_steps_of_a_path_are_related_information(tmp_path):
    tools = "tools: [{{type: agent_toolset_20260401, default_config: {{enabled: false}}, configs: [{{name: {}}}]}}]"
    lead = f"name: lead\nmodel: m\n{tools.format('read')}\ncallable_agents: [{{manifest: ./fetcher.yaml}}]"
    write(tmp_path, {"agent.yaml": lead, "fetcher.yaml": f"name: fetcher\nmodel: m\n{tools.format('web_fetch')}"})
    async with editing(tmp_path) as session:
        [path] = [d for d in await session.diagnostics(tmp_path / "fetcher.yaml") if d.code == "exfiltration-path"]
    steps = path.related_information
    assert [step.message[:2] for step in steps] == [f"{number + 1}." for number in range(len(steps))]
    assert [step.location.uri for step in steps if "private" in step.message] == [(tmp_path / "agent.yaml").as_uri()]


@pytest.mark.parametrize(("encoding", "codec"), [("utf-16", "utf-16-le"), ("utf-8", "utf-8")])
async def test_positions_count_the_editors_units(tmp_path, encoding, codec):
    settings = tmp_path / "naïve 🙂" / SETTINGS
    line = '\ufeff{"note": "é🙂\u2028", "permissions": {"deny": ["bash"]}}'
    start = len(line.partition("bash")[0].encode(codec)) // len("a".encode(codec))
    general = types.GeneralClientCapabilities(position_encodings=[encoding])
    async with editing(tmp_path, capabilities=types.ClientCapabilities(general=general)) as session:
        session.open(settings, f"{line}\r\n")
        [found] = await session.diagnostics(settings)
        assert found.range.start.line == 0
        assert start - 1 <= found.range.start.character <= start <= found.range.end.character - 4 <= start + 1
        session.edit(settings, "B", between(0, start, 0, start + 1))
        assert await session.codes(settings) == []


async def test_a_burst_of_half_typed_files_ends_in_the_last_ones_findings(tmp_path):
    scout, settings = tmp_path / SCOUT, tmp_path / SETTINGS
    async with editing(tmp_path) as session:
        for file, text in ((settings, '{"permissions": {"allow": ["Read"]}}'), (scout, RISKY)):
            session.open(file, "")
            for end in range(len(text) + 1):
                session.edit(file, text[:end])
                if end % 7 == 0:
                    assert None not in await session.codes(file)
        assert (await session.codes(scout), await session.codes(settings)) == ([RULE], [])
        session.edit(settings, '{"permissions": \ud83d')
        assert await session.codes(settings) == ["parse-error"]


async def test_changes_on_disk_reach_open_and_closed_files(tmp_path):
    write(tmp_path, {SCOUT: RISKY, CLERK: agent("clerk"), SETTINGS: DENY})
    async with editing(tmp_path) as session:
        session.open(tmp_path / SCOUT)
        assert await session.codes(tmp_path / SCOUT) == []
        for gone, left in ((SETTINGS, [RULE]), (CLERK, [])):
            (tmp_path / gone).unlink()
            session.on_disk(tmp_path / gone, types.FileChangeType.Deleted)
            assert (await session.codes(tmp_path / SCOUT), await session.codes(tmp_path / CLERK)) == ([RULE], left)


async def test_each_workspace_folder_has_its_own_config_and_leaves_nothing_behind(tmp_path):
    outer, other = (write(tmp_path / name, {SCOUT: RISKY}) for name in ("outer", "other"))
    inner = write(outer / "inner", {SCOUT: RISKY, "agentlint.toml": f'ignore = ["{RULE}"]'})
    (link := tmp_path / "link").symlink_to(other)

    def folders(added, removed):
        lists = ([types.WorkspaceFolder(each.as_uri(), each.name) for each in paths] for paths in (added, removed))
        event = types.WorkspaceFoldersChangeEvent(*lists)
        session.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))

    async def codes():
        return [await session.codes(folder / SCOUT) for folder in (outer, inner, link)]

    async with editing(outer, inner) as session:
        assert await codes() == [[RULE], [], []]
        folders([link], [inner])
        assert await codes() == [[RULE], [RULE], [RULE]]
        folders([], [outer])
        assert await codes() == [[], [], [RULE]]


async def test_a_file_outside_every_folder_is_checked_while_it_is_open(tmp_path):
    git(write(tmp_path, {SCOUT: RISKY, CLERK: agent("clerk")}), "init")
    async with editing() as session:
        untitled = types.TextDocumentItem("untitled:one", "markdown", 1, RISKY)
        session.client.text_document_did_open(types.DidOpenTextDocumentParams(untitled))
        session.open(tmp_path / SCOUT)
        assert await session.codes(tmp_path / CLERK) == [RULE]
        session.close(tmp_path / SCOUT)
        assert (await session.codes(tmp_path / SCOUT), await session.codes(tmp_path / CLERK)) == ([], [])


async def test_an_unsaved_config_counts_and_a_broken_one_is_said_aloud(tmp_path):
    scout, config = write(tmp_path, {SCOUT: RISKY}) / SCOUT, tmp_path / "agentlint.toml"
    async with editing(root_uri=tmp_path.as_uri()) as session:
        session.open(scout)
        session.open(config, "[severity")
        [failure] = await session.diagnostics(scout)
        assert failure.message.startswith("Nothing was checked: agentlint.toml: ")
        session.edit(config, f'[severity]\n{RULE} = "error"')
        assert [(each.code, each.severity) for each in await session.diagnostics(scout)] == [(RULE, 1)]
        assert await session.codes(config) == []


async def test_the_baseline_holds_and_strict_shows_what_was_not_checked(tmp_path):
    cli(write(tmp_path, {SCOUT: RISKY}), "check", "--write-baseline", "known.json")
    write(tmp_path, {"agentlint.toml": 'baseline = "known.json"\nstrict = true'})
    async with editing(tmp_path) as session:
        session.open(lone := tmp_path / "agent.yaml", "name: lone\nmodel: m\ncallable_agents: [{id: agent_elsewhere}]")
        assert [(each.code, each.severity) for each in await session.diagnostics(lone)] == [("not-analysed", 2)]
        assert await session.codes(tmp_path / SCOUT) == []


async def test_in_a_large_repository_the_first_answer_stands_and_closed_files_follow(tmp_path):
    skills = {f"kit/.claude/skills/s{n}/SKILL.md": f"---\nname: s{n}\ndescription: Helps.\n---\n" for n in range(120)}
    write(tmp_path, skills | {SCOUT: SAFE, CLERK: agent("clerk"), SETTINGS: "{}"})
    async with editing(tmp_path) as session:
        session.open(tmp_path / SCOUT)
        session.open(tmp_path / SETTINGS)
        assert await session.codes(tmp_path / CLERK) == [RULE]
        session.edit(tmp_path / SETTINGS, DENY)
        session.edit(tmp_path / SCOUT, RISKY.replace("WebFetch", "Bash(ls)"))
        while not (first := session.client.diagnostics[(tmp_path / SCOUT).as_uri()]):
            await asyncio.wait_for(session.client.wait_for_notification("textDocument/publishDiagnostics"), PATIENCE)
        assert (await session.diagnostics(tmp_path / SCOUT), await session.codes(tmp_path / CLERK)) == (list(first), [])


async def test_hover_says_what_a_tool_can_do_whether_it_asks_and_why(tmp_path):
    scout, settings = write(tmp_path, {SCOUT: RISKY}) / SCOUT, tmp_path / SETTINGS
    async with editing(tmp_path) as session:
        session.open(scout)
        said = await session.hover(scout, 3, 15)
        assert said.startswith("`Write` can:\n- change files or outside state (write)\nIt asks a person first")
        assert await session.hover(scout, 5, 3) is None
        session.open(settings, '{"permissions": {"allow": ["Write"]}}')
        assert f"without asking, because of `Write` at {SETTINGS}:1:" in await session.hover(scout, 3, 15)
        assert "`scout`" in await session.hover(settings, 0, 30)
        session.edit(settings, DENY)
        assert "gives `scout` nothing" in await session.hover(scout, 3, 22)
        assert await session.hover(settings, 0, 0) is None


async def test_quick_fixes_remove_their_finding(tmp_path):
    scout, text = (
        tmp_path / SCOUT,
        RISKY.replace("tools: Read, Write, WebFetch", "allowed-tools: Read").replace("\n", "\r\n"),
    )
    async with editing(tmp_path) as session:
        session.open(scout, text)
        actions = await session.actions(scout, "ineffective-restriction")
        written = []
        for action in actions:
            session.edit(scout, text)
            [edit] = action.edit.changes[scout.as_uri()]
            session.edit(scout, edit.new_text, edit.range)
            assert "ineffective-restriction" not in await session.codes(scout)
            written.append(edit.new_text)
    assert written == ["tools: Read\r\n", "# agentlint: ignore[ineffective-restriction]\r\n"]


@pytest.mark.parametrize("padding", [0, 120])
async def test_after_any_run_of_events_the_diagnostics_are_those_of_a_fresh_check(tmp_path, padding):
    texts = {
        SCOUT: [RISKY, SAFE, RISKY[:30]],
        CLERK: [agent("clerk").decode(), agent("clerk", "Read, Bash").decode()],
        SETTINGS: [DENY, "{", '{"permissions": {"allow": ["Bash"]}}'],
        "agentlint.toml": ["", 'min-severity = "note"', f'ignore = ["{RULE}"]'],
    }
    root, draw, buffers = tmp_path / "edited", random.Random(padding), {}
    write(root, {f"notes/{number}.txt": "" for number in range(padding + 1)})
    async with editing(root) as session:
        for step in range(1, 121):
            path = draw.choice(list(texts))
            event, text = draw.choice(["type"] * 6 + ["close", "write", "delete"]), draw.choice(texts[path])
            if event == "type":
                (session.edit if path in buffers else session.open)(root / path, text)
                buffers[path] = text
            elif event == "close" and buffers.pop(path, None) is not None:
                session.close(root / path)
            elif event != "close":
                write(root, {path: text}) if event == "write" else (root / path).unlink(missing_ok=True)
                session.on_disk(root / path, types.FileChangeType.Changed)
            await asyncio.sleep(draw.choice([0, 0, 0.02]))
            if step % 15 == 0:
                saved = write(shutil.copytree(root, tmp_path / str(step)), buffers)
                found = [(code, path) for path in texts for code in await session.codes(root / path)]
                assert sorted(each for each in found if each[0] != "not-analysed") == sorted(places(report(saved)))
