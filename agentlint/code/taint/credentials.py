"""The secrets that a sandbox is given."""

import re
from collections.abc import Iterator

from agentlint.code.engine.choices import leaves
from agentlint.code.engine.values import Const, Map, Opaque, Seq, Text, Value
from agentlint.code.engine.views import alternatives, constant, elements, is_a, wording
from agentlint.code.taint.paths import variable_name
from agentlint.code.taint.programs import program_name
from agentlint.knowledge.code import vocabulary
from agentlint.knowledge.secrets import names_a_secret
from agentlint.model.code import SandboxCredential

_ENVIRONMENTS = ("env", "envs", "environment", "env_vars", "secrets")


def credentials(call: Opaque, function: str) -> Iterator[SandboxCredential]:
    """The secrets among the variables that a sandbox is given."""
    given = [call.kwargs[key] for key in _ENVIRONMENTS if key in call.kwargs]
    given = [each.argument("value", 0) or each if is_a(each, "environments") else each for each in given]
    for command in alternatives(call.args[0]) if call.args else ():
        if isinstance(command, Seq) and program_name(command) in vocabulary("isolators"):
            given = [
                value
                for flag, value in zip(command.items, command.items[1:], strict=False)
                if constant(flag) in ("-e", "--env", "--setenv")
            ]
    for value in given:
        for place, name in _secrets(value):
            yield SandboxCredential(place.at, function, name, call.at)
    for secret in elements(call.kwargs.get("secrets")):
        if isinstance(secret, Opaque) and secret.callee.endswith("Secret.from_name") and secret.args:
            yield SandboxCredential(secret.at, function, wording(secret.args[0]) or "a secret", call.at)
    for volume in elements(call.kwargs.get("volumes")):
        mounts = (
            [*volume.keys.values(), *(key for key, _ in volume.rest if key)] if isinstance(volume, Map) else [volume]
        )
        for mount in mounts:
            links = mount.chain() if isinstance(mount, Opaque) else ()
            text = "/".join(map(wording, (mount, *(each for link in links for each in link.args))))
            for name in sorted(vocabulary("credential_paths").intersection(re.split("[/:]", text))):
                yield SandboxCredential(mount.at, function, name, call.at)


def _secrets(environment: Value) -> Iterator[tuple[Value, str]]:
    for each in alternatives(environment):
        named = (
            [(each.keys[key], str(key), value) for key, value in each.entries.items()] if isinstance(each, Map) else []
        )
        if isinstance(each, Const | Text):
            named = [(each, wording(each).partition("=")[0], each)]
        for place, name, value in named:
            sources = [leaf for leaf, _, _ in leaves(value) if isinstance(leaf, Opaque)]
            read = [variable_name(source) for source in sources]
            secret = next((each for each in read if each and names_a_secret(each)), None)
            passed_on = value is place and "=" not in wording(value)
            placeholder = any("placeholder" in source.name.lower() for source in sources)
            if secret or (names_a_secret(name) and (sources or passed_on) and not placeholder):
                yield place, secret or name
        if is_a(each, "whole_environment"):
            yield each, ""
        rest = [value for key, value in each.rest if not key or not each.filtered] if isinstance(each, Map) else []
        for inner in each.items if isinstance(each, Seq) else rest:
            if inner is not environment:
                yield from _secrets(inner)
