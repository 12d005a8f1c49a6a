"""The documented setup, in a real editor."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.engine.fixtures import PROJECT, SCOUT, agent
from tests.support import git, write

SCRIPT = """
local seen = {}
local function await(name, ready)
  assert(vim.wait(60000, ready), name)
  seen[name] = vim.tbl_map(function(each)
    return { each.code, vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})[1] }
  end, vim.diagnostic.get(0))
end
local function reported(code)
  return vim.iter(vim.diagnostic.get(0)):any(function(each) return each.code == code end)
end

vim.cmd.edit(arg[1])
await("opened", function() return reported("read-write-egress") end)
local first = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { first.lnum + 1, first.col })
local at = vim.lsp.util.make_position_params(0, vim.lsp.get_clients()[1].offset_encoding)
seen.hover = vim.lsp.buf_request_sync(0, "textDocument/hover", at, 60000)[1].result.contents.value
vim.api.nvim_buf_set_text(0, 3, 0, 3, 0, { "allowed-" })
await("edited", function() return reported("ineffective-restriction") end)
vim.api.nvim_win_set_cursor(0, { 4, 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("fixed", function() return not reported("ineffective-restriction") end)
io.write(vim.json.encode(seen))
"""


def has_neovim():
    recent = ["nvim", "--clean", "--headless", "+if !has('nvim-0.11') | cquit | endif", "+quit"]
    return shutil.which("nvim") and subprocess.run(recent, capture_output=True).returncode == 0


@pytest.mark.skipif(not has_neovim(), reason="Neovim 0.11 or later is not on PATH")
def test_neovim_shows_findings_hovers_and_applies_a_fix(tmp_path):
    setup = re.search(r"```lua\n(.*?)```", (PROJECT / "docs/integrations.md").read_text(), re.DOTALL)[1]
    write(tmp_path, {"init.lua": setup, "script.lua": SCRIPT})
    git(root := write(tmp_path / "repo", {SCOUT: agent("scout", "Read, Write, é🙂, WebFetch")}), "init")
    environment = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    command = ["nvim", "--headless", "-n", "-u", tmp_path / "init.lua", "-l", tmp_path / "script.lua", SCOUT]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert ["read-write-egress", "WebFetch"] in seen["opened"]
    assert seen["fixed"] == seen["opened"]
    assert ["ineffective-restriction", "allowed-tools"] in seen["edited"]
    assert seen["hover"].startswith("`WebFetch` can:")
