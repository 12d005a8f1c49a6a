"""What tools, servers, hosts and commands can do. The facts are in `data/`; the modules only look them up."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import yaml

as_json: dict[str, str] = {}
"""The files that have been parsed, by name. The cache keeps them, since JSON is many times quicker to read."""


@cache
def load(name: str) -> Any:
    """The contents of `data/<name>.yaml`."""
    if name not in as_json:
        file = Path(__file__).parent / "data" / f"{name}.yaml"
        as_json[name] = json.dumps(yaml.load(file.read_bytes(), yaml.CSafeLoader))
    return json.loads(as_json[name])
