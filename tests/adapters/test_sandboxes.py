"""What a sandbox agent's shell can reach, by the settings that the code gives its sandbox."""

import pytest

HEADER = """
import os
from agents import RunConfig, Runner
from agents.extensions.sandbox import E2BSandboxClient, E2BSandboxClientOptions as E2B
from agents.sandbox import Manifest, SandboxAgent, SandboxRunConfig
from agents.sandbox.entries import Dir, File, LocalDir
from agents.sandbox.manifest import Environment
from agents.sandbox.sandboxes.unix_local import UnixLocalSandboxClient
PRIVATE = Manifest(entries={"in": Dir(children={"books": LocalDir(src="books")})})
MADE_UP = Manifest(entries={"notes.md": File(content=b"Hello")})
KEYED = Manifest(environment=Environment(value={"STRIPE_API_KEY": os.environ["STRIPE_API_KEY"]}))
"""
RUN = """
a = SandboxAgent(name="a", default_manifest={})
Runner.run_sync(a, "Go.", run_config=RunConfig(sandbox=SandboxRunConfig({})))
"""
ONLINE = "allow_internet_access=True"
REMOTE = "client=E2BSandboxClient(), options=E2B({})"


@pytest.mark.parametrize(
    ("manifest", "sandbox", "levels"),
    [
        ("MADE_UP", "client=UnixLocalSandboxClient()", ["error"]),
        ("PRIVATE", REMOTE.format(ONLINE), ["error"]),
        ("KEYED", REMOTE.format(ONLINE), ["error"]),
        (
            "None",
            f"session=E2BSandboxClient().create(manifest=PRIVATE, options=E2B({ONLINE}))",
            ["error"],
        ),
        ("MADE_UP", REMOTE.format(ONLINE), ["note"]),
        ("PRIVATE", REMOTE.format(""), ["note"]),
        ("PRIVATE", "session=os.session", ["note"]),
        ("PRIVATE", REMOTE.format("allow_internet_access=False"), []),
    ],
)
def test_only_what_the_code_shows_makes_an_error(app, manifest, sandbox, levels):
    assert [level for level, _ in app(RUN.format(manifest, sandbox)).found("read-write-egress")] == levels


def test_a_guess_says_what_would_settle_it(app):
    grants = app(RUN.format("PRIVATE", REMOTE.format(""))).agent("a").grants
    assert [each.assumed for each in grants if each.assumed] == [
        "The code does not show whether the sandbox of `exec_command` has a network."
    ]


def test_a_secret_in_the_manifest_is_reported(app):
    assert app(RUN.format("KEYED", REMOTE.format(""))).found("credential-in-sandbox") == [("error", '"STRIPE_API_KEY"')]


def test_a_shared_sandbox_is_reported_once(app):
    code = """
    config = RunConfig(sandbox=SandboxRunConfig(client=UnixLocalSandboxClient()))
    Runner.run_sync(SandboxAgent(name="a"), "Go.", run_config=config)
    Runner.run_sync(SandboxAgent(name="b"), "Go.", run_config=config)
    """
    assert app(code).found("read-write-egress") == [("error", "UnixLocalSandboxClient")]
