"""Which folders hold installed dependencies, and which places a platform loads whatever they are called."""

import re
from collections.abc import Collection
from itertools import accumulate

from agentlint.workspace.storage import Storage

_DEPENDENCIES = frozenset({"node_modules", "__pycache__", "site-packages"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_ENVIRONMENT = frozenset({"bin", "conda-meta", "envs", "include", "lib", "Lib", "lib64", "pkgs", "Scripts", "share"})
_CONFIG = (".claude", ".claude-plugin", ".codex", ".cursor", ".gemini", ".mcp.json", ".opencode", "SKILL.md")
_CLIENT = r"\.(?:agents|claude|codex|cursor|gemini|github|opencode|vscode)"
_COMPONENTS = r"agents?|chatmodes|commands?|instructions|modes?|prompts|rules|skills?"
_FIXED_PLACE = (
    rf"(?:^|/)(?:{_CLIENT}/(?:$|[^/]+$(?<!\.local\.json)|(?:{_COMPONENTS}|hooks|plugins?(?=/[^/]*$)|workflows)/)"
    r"|\.[a-z]+-plugin/|\.mcp\.json$|opencode\.jsonc?$)"
)


def dependencies(storage: Storage, prefix: str, names: Collection[str]) -> set[str]:
    """Of the entries of the folder `prefix`, those that hold installed code and that no platform loads."""
    is_environment = prefix and not _ENVIRONMENT_MARKS.isdisjoint(names)
    found = (_DEPENDENCIES | _ENVIRONMENT if is_environment else _DEPENDENCIES).intersection(names)
    if not found or _is_loaded_whole(storage, prefix):
        return set()
    return {name for name in found if not any(storage.exists(f"{prefix}{name}/{each}") for each in _CONFIG)}


def is_fixed_place(path: str) -> bool:
    """Whether a client looks for a project's shared config there. A folder ends in a slash."""
    return "." in path and bool(re.search(_FIXED_PLACE, path))


def may_be_loaded(path: str) -> bool:
    """Whether the path looks like a place that config is loaded from, in a project or a plugin."""
    return (
        is_fixed_place(f"{path}/")
        or is_fixed_place(path)
        or bool(re.search(rf"(?:^|/)(?:{_COMPONENTS}|hooks|plugins)(?:/|$)", path))
    )


def _is_loaded_whole(storage: Storage, prefix: str) -> bool:
    """Agents, commands and skills load at any depth, so only a skill's own folder can have dependencies."""
    for match in re.finditer(rf"/(?:{_COMPONENTS})(?=/)", f"/{prefix}"):
        home, below = f"/{prefix}"[: match.start()], f"/{prefix}"[match.end() + 1 :]
        if re.search(rf"/{_CLIENT}$", home) or storage.is_folder(f".{home}/.claude-plugin"):
            folders = accumulate(below.split("/")[:-1], "{}/{}".format, initial=f"{home}{match[0]}"[1:])
            return "skill" not in match[0] or not any(storage.exists(f"{each}/SKILL.md") for each in folders)
    return False
