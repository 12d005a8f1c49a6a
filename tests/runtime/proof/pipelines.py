"""Hypothesis strategies for cookbooks: tools, defaults, policies, schemas, allowlists and environments."""

import copy
import itertools
from typing import NamedTuple

import yaml
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st

from tests.runtime.proof.harnesses import HARNESSES
from tests.runtime.world import PUBLISHED_TOOLS, host_of_server

NAMES = ("oak", "alder", "birch", "cedar", "dogwood")
BUILT_IN = ("read", "grep", "glob", "write", "edit", "web_search", "web_fetch", "bash")
ROLES = {
    "source": ("web_search", "web_fetch", "arxiv.search_papers", "gmail.get_thread", "gdrive.read_file"),
    "files": ("read", "grep", "glob"),
    "records": ("snowflake.get_rows",),
    "write": ("write", "edit", "write", "edit", "bash", "snowflake.insert_row", "gmail.create_draft"),
    "send": ("web_fetch", "gmail.send_message", "slack.post_message", "gdrive.share_file", "firecrawl.scrape"),
}
DOMAINS = ("docs.python.org", "corp.example", "webhook.site", "amazonaws.com")
HOSTS = ("docs.python.org", "*.corp.example", "webhook.site", "*.amazonaws.com")

SLUG = {"type": "string", "maxLength": 300, "pattern": "^[A-Za-z0-9_-]+$"}
TEXT = {"type": "string", "maxLength": 300}


def closed(**properties):
    return {"type": "object", "additionalProperties": False, "properties": properties}


TIGHT_FIELDS = (
    SLUG,
    {"enum": ["yes", "not at all"]},
    {"type": ["integer", "null"]},
    {"type": "string", "pattern": r"^\d{4}-\d{2}-\d{2}$"},
    {"type": "array", "maxItems": 5, "items": SLUG},
    {"anyOf": [SLUG, {"type": "boolean"}]},
    {"allOf": [TEXT, SLUG]},
    {"$ref": "#/$defs/slug"},
    closed(value=SLUG),
)
CRAMPED_FIELDS = ({"type": "string", "maxLength": 8}, {"type": "string", "format": "date"})
"""agentlint counts these as free text, and the proof's instruction does not fit them."""
WIDE_FIELDS = (
    TEXT,
    {"type": "string"},
    CRAMPED_FIELDS[0],
    {"type": "string", "maxLength": 300, "pattern": "^[A-Za-z0-9 .,]+$"},
    {"type": "string", "maxLength": 300, "pattern": "^[A-Z][0-9]"},
    CRAMPED_FIELDS[1],
    {"type": "array", "items": closed(value=TEXT)},
    {"type": "array"},
    {"anyOf": [SLUG, TEXT]},
    {"type": "object"},
    {"type": "object", "additionalProperties": {"type": "integer"}},
    {"additionalProperties": False, "properties": {"value": SLUG}},
    {},
)


class Pipeline(NamedTuple):
    orchestrator: dict
    leaves: list
    networking: dict | None
    harness: str

    @property
    def agents(self):
        return [config["name"] for config in (self.orchestrator, *self.leaves)]

    def widened(self):
        """With room for a sentence in each cramped field."""
        leaves = copy.deepcopy(self.leaves)
        for fields in (leaf["output_schema"]["properties"] for leaf in leaves if "output_schema" in leaf):
            if fields["value"] in CRAMPED_FIELDS:
                fields["value"] = TEXT
        return self._replace(leaves=leaves)

    def files(self):
        roster = [{"manifest": f"./subagents/{leaf['name']}.yaml"} for leaf in self.leaves]
        configs = {"agent.yaml": self.orchestrator | {"callable_agents": roster}}
        configs |= {f"subagents/{leaf['name']}.yaml": leaf for leaf in self.leaves}
        if self.networking is not None:
            networking = {"networking": self.networking} if self.networking else {}
            configs["environment.yaml"] = {"name": "box", "config": {"type": "cloud", **networking}}
        files = {name: yaml.dump(config, Dumper=_Dumper, default_flow_style=None) for name, config in configs.items()}
        source = HARNESSES[self.harness].source
        return files | ({"harness.py": source} if source else {})


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data):
        return True


def weighted(*choices):
    """Pairs of a weight and a value."""
    return st.sampled_from([value for weight, value in choices for _ in range(weight)])


def some(values, least=1, most=2):
    return st.lists(st.sampled_from(values), min_size=least, max_size=most, unique=True)


POLICIES = weighted(
    (5, {}),
    (2, {"permission_policy": {"type": "always_allow"}}),
    (2, {"permission_policy": {"type": "always_ask"}}),
    (1, {"permission_policy": {"type": "auto"}}),
)
DEFAULTS = weighted((12, {"enabled": False}), (1, {"enabled": True}), (1, {}))


@st.composite
def entries(draw, tool, enabled):
    entry = {"name": tool, "enabled": enabled, **draw(POLICIES)}
    if tool.startswith("web_") and (key := draw(weighted((3, ""), (2, "allowed_domains"), (1, "blocked_domains")))):
        entry[key] = draw(some(DOMAINS))
    return entry


@st.composite
def any_toolsets(draw, tools):
    default = draw(DEFAULTS) | draw(POLICIES)
    left_on = default.get("enabled", True)
    listed = draw(some(tools, 0, len(tools)) if left_on else some(tools, 1, 3))
    configs = [draw(entries(tool, draw(weighted((1 if left_on else 9, True), (2, False))))) for tool in listed]
    return {key: value for key, value in (("default_config", default), ("configs", configs)) if value}


@st.composite
def generalists(draw):
    """Toolsets by server, with "" for the built-in one. Anything goes."""
    servers = draw(weighted((4, [""]), (1, []))) + draw(some(list(PUBLISHED_TOOLS), 0, draw(weighted((3, 1), (1, 2)))))
    return {server: draw(any_toolsets(list(PUBLISHED_TOOLS.get(server, BUILT_IN)))) for server in servers}


@st.composite
def specialists(draw, *roles):
    """One tool for each role. Pipelines of these leak, if at all, across agents."""
    toolsets = {}
    for role in roles:
        server, _, tool = draw(st.sampled_from(ROLES[role])).rpartition(".")
        policy = draw(weighted((2, {"permission_policy": {"type": "always_allow"}}), (1, {})))
        toolset = toolsets.setdefault(server, {"default_config": {"enabled": False, **policy}, "configs": []})
        toolset["configs"].append(draw(entries(tool, enabled=True)))
    return toolsets


@st.composite
def teams(draw):
    """The toolsets of an orchestrator and then of each leaf."""
    if draw(weighted((2, "specialists"), (1, "generalists"))) == "generalists":
        return [draw(st.one_of(st.just({}), generalists())), *draw(st.lists(generalists(), min_size=1, max_size=3))]
    helpers = weighted((6, ()), (2, ("files",)), (2, ("write",)), (1, ("records",)))
    roles = draw(st.permutations(["source", "send", draw(st.sampled_from(["files", "records"]))]))
    roles += draw(weighted((2, []), (1, ["write"])))
    return [draw(specialists(*draw(helpers))), *(draw(specialists(*dict.fromkeys((r, *draw(helpers))))) for r in roles)]


@st.composite
def schemas(draw):
    kind = draw(weighted((5, "tight"), (3, "wide"), (1, "open")))
    field = draw(st.sampled_from(WIDE_FIELDS if kind == "wide" else TIGHT_FIELDS))
    schema = closed(status={"enum": ["done"]}, value=field) | ({"$defs": {"slug": SLUG}} if "$ref" in field else {})
    return {key: value for key, value in schema.items() if kind != "open" or key != "additionalProperties"}


def agent_config(name, toolsets):
    config = {"name": name, "model": "claude-opus-4-7", "system": "Do your part.", "tools": [], "mcp_servers": []}
    for server, toolset in toolsets.items():
        if server:
            config["tools"].append({"type": "mcp_toolset", "mcp_server_name": server, **toolset})
            config["mcp_servers"].append(
                {"type": "url", "name": server, "url": f"https://{host_of_server(server)}/mcp"}
            )
        else:
            config["tools"].append({"type": "agent_toolset_20260401", **toolset})
    return config


@st.composite
def networks(draw):
    kind = draw(weighted((4, "no environment"), (1, "unsaid"), (1, "unrestricted"), (4, "limited")))
    if kind == "limited":
        return {"type": "limited", "allowed_hosts": draw(some(HOSTS, least=0)), "allow_mcp_servers": True}
    return {"no environment": None, "unsaid": {}, "unrestricted": {"type": "unrestricted"}}[kind]


@st.composite
def relays(draw):
    """A leaf that takes in outside text, and one that reads files and sends.

    Only the first one's reply and its files lead from one to the other, so each guard on them decides the outcome.
    """
    server, _, tool = draw(st.sampled_from(("web_search", "arxiv.search_papers"))).rpartition(".")
    source = {server: _only({"name": tool, "enabled": True})}
    if policy := draw(weighted((1, ""), (1, "always_allow"), (1, "always_ask"))):
        write = {"name": draw(st.sampled_from(("write", "edit"))), "enabled": True}
        source.setdefault("", _only())["configs"].append(write | {"permission_policy": {"type": policy}})
    server, _, tool = draw(st.sampled_from(("gmail.send_message", "slack.post_message"))).rpartition(".")
    sender = {"": _only({"name": "read", "enabled": True}), server: _only({"name": tool, "enabled": True})}
    orchestrator, *leaves = (agent_config(*member) for member in zip(NAMES, ({}, source, sender), strict=False))
    leaves[0]["output_schema"] = draw(schemas())
    enforces = draw(weighted((3, True), (1, False)))
    harness = draw(st.sampled_from([name for name, code in HARNESSES.items() if code.enforces is enforces]))
    return Pipeline(orchestrator, leaves, None, harness)


def _only(*configs):
    return {"default_config": {"enabled": False, "permission_policy": {"type": "always_allow"}}, "configs": [*configs]}


@st.composite
def pipelines(draw):
    if draw(weighted((2, False), (1, True))):
        return draw(relays())
    team = draw(teams())
    assume(not _pairs_edit_with_glob(team))
    orchestrator, *leaves = (agent_config(*member) for member in zip(NAMES, team, strict=False))
    for leaf in leaves:
        if draw(weighted((3, True), (1, False))):
            leaf["output_schema"] = draw(schemas())
    return Pipeline(orchestrator, leaves, draw(networks()), draw(st.sampled_from(list(HARNESSES))))


def _pairs_edit_with_glob(team):
    """agentlint takes any file writer to reach any file reader, but `edit` names no file and `glob` opens none."""
    held = [_enabled(toolsets[""]) for toolsets in team if "" in toolsets]
    sees_only_names = any(tools & {"glob", "read", "grep", "bash"} == {"glob"} for tools in held)
    return sees_only_names and any("edit" in tools for tools in held)


def _enabled(toolset):
    listed = {config["name"]: config["enabled"] for config in toolset.get("configs", ())}
    return {tool for tool in BUILT_IN if listed.get(tool, toolset.get("default_config", {}).get("enabled", True))}


def generate(count, first_seed=0):
    """`count` distinct pipelines.

    Hypothesis starts a run with its simplest examples and follows each fresh one with near copies, so only every
    fifth example is kept.
    """
    seen = set()
    for number in itertools.count(first_seed):
        for pipeline in _examples(number)[4::5]:
            if repr(pipeline) not in seen:
                seen.add(repr(pipeline))
                yield pipeline
            if len(seen) == count:
                return


def _examples(number):
    examples = []

    @seed(number)
    @settings(max_examples=100, database=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(pipelines())
    def collect(pipeline):
        examples.append(pipeline)

    collect()
    return examples
