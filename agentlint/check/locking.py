"""Working out a new lock file."""

import os
from pathlib import Path
from typing import NamedTuple

from agentlint.config.settings import Config
from agentlint.errors import AgentlintError
from agentlint.knowledge.masking import Masker
from agentlint.knowledge.poison import hidden_text, poisoned
from agentlint.link.linker import link
from agentlint.link.lock import current_states, governs
from agentlint.model.facts import Unreadable
from agentlint.model.servers import Lock, ServerState
from agentlint.model.text import Secret
from agentlint.model.wording import count
from agentlint.platforms.lock_file import LOCK_FILE, read_reply, render
from agentlint.syntax.source import ReadError, Source
from agentlint.workspace.files import Workspace
from agentlint.workspace.targets import Targets


class NewLock(NamedTuple):
    path: Path
    text: str
    messages: list[str]


def relock(targets: Targets, config: Config, replies: dict[str, Path]) -> NewLock:
    """A tool list from an earlier run is kept, and read again if its file is in the repository."""
    workspace = targets.open(config.exclude)
    model = link(workspace, config)
    folder = targets.paths[0]
    path = workspace.root / folder / LOCK_FILE
    if path.is_symlink():
        raise AgentlintError(f"{LOCK_FILE} is a link; remove it first")
    for broken in model.all(Unreadable):
        holds_servers = model.files.get(broken.at.path) == "MCP config" or broken.at.path.endswith(LOCK_FILE)
        if holds_servers and targets.covers(broken.at.path):
            raise AgentlintError(f"{broken.at}: {broken.error}; repair or remove the file first")
    locks = {lock.folder: lock for lock in model.all(Lock)}
    earlier = {(each.path, each.name): each for each in locks.get(folder, Lock(folder, ())).servers}
    states = [each for each in current_states(model) if governs(folder, each.path, {folder, *locks})]
    names = sorted({state.name for state in states})
    if unknown := [name for name in replies if name not in names]:
        raise AgentlintError(f"no server is called {unknown[0]}; the servers are: {', '.join(names) or 'none'}")
    messages: list[str] = []
    for index, state in enumerate(states):
        before = earlier.get((state.path, state.name))
        if state.tools is not None:
            continue
        if state.name in replies:
            states[index] = _with_reply(state, replies[state.name], workspace, messages)
        elif before and before.tools_from and workspace.exists(before.tools_from):
            states[index] = _with_reply(state, workspace.root / before.tools_from, workspace, messages)
        elif before and before.tools is not None and state.address:
            states[index] = state._replace(tools=before.tools)
            if before.address != state.address:
                messages.append(f"warning: the tools of {state.name} were saved before its address changed")
    tools = sum(len(state.tools or ()) for state in states)
    messages.append(f"Wrote {os.path.relpath(path)}: {count(len(states), 'server')}, {count(tools, 'tool')}.")
    mask = Masker(model.all(Secret))
    return NewLock(path, render(states, folder), [mask(line) for line in messages])


def _with_reply(state: ServerState, file: Path, workspace: Workspace, messages: list[str]) -> ServerState:
    real = file.resolve()
    inside = real.relative_to(workspace.root).as_posix() if real.is_relative_to(workspace.root) else ""
    try:
        if inside:
            source = workspace.read(inside) if real.exists() else Source.decode(inside, file.read_bytes())
        elif file.is_relative_to(workspace.root):
            raise AgentlintError(f"{file} is a link that leaves the repository")
        else:
            source = Source.decode(str(file), file.read_bytes())
        tools = read_reply(source, state.name)
    except OSError as error:
        raise AgentlintError(f"cannot read {file}: {error.strerror}") from None
    except ReadError as error:
        raise AgentlintError(str(error)) from None
    for tool, _ in tools:
        if order := poisoned(tool.text) or (any(hidden_text(tool.text)) and "obey invisible text"):
            messages.append(f"warning: tool {tool.name} of {state.name} tells the model to {order}")
    return state._replace(tools={definition.name: tool for definition, tool in tools}, tools_from=inside)
