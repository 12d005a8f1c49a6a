"""The limits on `web_fetch` and `web_search`: where their URLs may come from, and what the API takes for a domain."""

import re
from collections.abc import Iterator

from agentlint.model.facts import Reason, Rejected
from agentlint.syntax.node import Node

_WEB_TOOLS = ("web_search", "web_fetch")
_DOMAIN = r"(?:[^\W_][\w-]*+\.)++(?!\d+\.?(?:/|$))[^\W_][\w-]*+\.?"


def follows_results(config: Node, body: Node) -> bool:
    """Whether the result of some tool, and so text that an outsider wrote, can offer `web_fetch` a URL."""
    return any(_admitted(config["url_sources"][key], names) for key, names in _result_sources(body).items())


def check_web_tools(agent: str, body: Node) -> Iterator[Rejected]:
    for toolset in (each for each in body["tools"] if each["type"].text.startswith("agent_toolset")):
        for config in (each for each in toolset["configs"] if each["name"].text in _WEB_TOOLS):
            yield from _check_sources(agent, config, body)
            tool = config["name"].text
            pattern = _DOMAIN + r"(/[^*\s]*)?" * (tool == "web_search")
            for domain in (*config["allowed_domains"], *config["blocked_domains"]):
                if domain.text and "${" not in domain.text and not re.fullmatch(pattern, domain.text):
                    reason = Reason("managed-agents.domain", agent=agent, tool=tool, domain=domain.text)
                    yield Rejected(domain.at, reason, f"domains of {config.at}")


def _check_sources(agent: str, config: Node, body: Node) -> Iterator[Rejected]:
    sources, results = config["url_sources"], _result_sources(body)
    if all(_kind(sources[key]) == "none" for key in ("user_input", *results)):
        yield Rejected(config.key_at("url_sources"), Reason("managed-agents.no-url-source", agent=agent))
    for key, known in results.items():
        listed = sources[key]["tools"]
        if _kind(sources[key]) in ("only", "except") and not listed.value:
            yield Rejected(listed.head, Reason("managed-agents.empty-url-source", agent=agent, key=key))
        for name in (each["name"] for each in listed if each["name"].text not in ("", *known)):
            yield Rejected(name.at, Reason("managed-agents.unknown-url-source", agent=agent, key=key, tool=name.text))


def _result_sources(body: Node) -> dict[str, set[str]]:
    """The keys of `url_sources` that stand for tools' results, each with its tools."""
    custom = {tool["name"].text for tool in body["tools"] if tool["type"].text == "custom"}
    return {"client_tool_results": custom, "server_tool_results": set(_WEB_TOOLS)}


def _kind(source: Node) -> str:
    return source.text or source["type"].text


def _admitted(source: Node, tools: set[str]) -> set[str]:
    listed = {each["name"].text for each in source["tools"]}
    return {"none": set(), "only": tools & listed, "except": tools - listed}.get(_kind(source), tools)
