"""Asking git, without letting the repository's own config run anything."""

import os
import subprocess
from pathlib import Path

_INERT = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", "-c", "protocol.allow=never")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


def git_root(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def git(root: Path, *arguments: str, stdin: bytes = b"", timeout: float | None = None) -> bytes | None:
    """The output of a plumbing command, or None when it fails. Commands that apply filters are not safe here."""
    command = ["git", "--no-pager", *_INERT, f"--work-tree={root}", *arguments]
    try:
        done = subprocess.run(
            command, cwd=root, input=stdin, env=os.environ | _ENVIRONMENT, capture_output=True, timeout=timeout
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout
