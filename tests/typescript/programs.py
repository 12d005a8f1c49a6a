"""Small TypeScript programs, and what is found in them."""

from textwrap import dedent

from agentlint.model.agents import Agent
from agentlint.model.facts import Unresolved
from tests.support import check, graph_of

HEAD = """\
import { exec, execFile, execSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
const server = new McpServer({ name: "desk", version: "1.0.0" });
"""
KIT = """\
import { readFile, writeFile } from "node:fs/promises";
export const load = async ({ name }) => readFile(name, "utf8");
export const store = async ({ name, text }) => writeFile(name, text);
export const visit = async ({ url }) => (await fetch(url)).text();
"""


def tool(body, schema="z.string()", description="Look a unit up."):
    """A server whose one tool has this body, with the model's `input`. What follows `---` is at the top level."""
    inside, _, outside = dedent(body).partition("---")
    start = (
        f'server.tool("look", "{description}", {{ input: {schema} }}, async (args) => {{\nconst {{ input }} = args;\n'
    )
    return f"{HEAD}{start}{inside}\n}});\n{outside}"


def found(root, files, rule):
    return [each for each in check(root, files) if each.rule == rule]


def runs_input(root, body, schema="z.string()", **others):
    """Whether the tool's argument is found to reach a shell or `eval`."""
    files = {"src/index.ts": tool(body, schema), **others}
    assert not [each for each in notices(root, files) if "agentlint failed" in each]
    findings = check(root, files)
    assert not [each.message for each in findings if each.rule == "parse-error"]
    return any(each.rule == "unsandboxed-execution" for each in findings)


def notices(root, files):
    return [each.what for each in graph_of(root, files).facts(Unresolved)]


def agents(root, app, **others):
    """Each agent's tools with their capabilities, and a `?` on those that a person approves."""
    graph = graph_of(root, {"app.ts": app, "kit.ts": KIT, **others})
    return {
        agent.name: {
            each.tool: " ".join(sorted(each.capabilities)) + "?" * (not each.unattended) for each in agent.grants
        }
        for agent in graph.facts(Agent)
    }
