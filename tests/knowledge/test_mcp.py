from collections import Counter

import pytest

from agentlint.knowledge import load
from agentlint.knowledge.mcp import class_server, class_tool, is_payment, is_send

EVERYTHING = "ingest read write egress"


@pytest.mark.parametrize(
    ("server", "name", "expected"),
    [
        ("*", "slack_send_message", "egress"),
        ("slack", "chat_postMessage", "egress"),
        ("tidewave", "project_eval", "exec"),
        ("slack", "conversations_add_message", "egress"),
        ("slack", "slack_schedule_message", "egress"),
        ("slack", "slack_send_message_draft", "write"),
        ("gmail", "create_draft_reply", "write"),
        ("eslint", "lint-files", "read"),
        ("eslint", "lint_fix", "write"),
        ("idea", "open_file_in_editor", ""),
        ("XcodeBuildMCP", "build_sim", "exec"),
        ("XcodeBuildMCP", "test_sim", "exec"),
        ("XcodeBuildMCP", "get_build_settings", "read"),
        ("n8n-mcp", "n8n_diagnostic", "ingest read"),
        ("n8n-mcp", "n8n_autofix_workflow", "write"),
        ("jetbrains", "execute_terminal_command", "exec"),
        ("gmail", "send_draft", "egress"),
        ("claude_ai_Gmail", "get_thread", "ingest read"),
        ("atlassian", "getJiraIssue", "ingest read"),
        ("atlassian", "addCommentToJiraIssue", "write"),
        ("github", "create_issue", "write egress"),
        ("github", "pull_request_read", "ingest read"),
        ("github", "get_*", "ingest read"),
        ("notion", "notion-fetch", "ingest read"),
        ("notion", "API-post-search", "ingest read"),
        ("notion", "API-post-page", "write"),
        ("box", "upload_file", "write"),
        ("gdrive", "share_file", "write egress"),
        ("gcal", "create_event", "write egress"),
        ("postgres", "query", "read"),
        ("postgres", "execute_sql", "read write"),
        ("plugin_dev-kit_context7", "resolve-library-id", "ingest"),
        ("pubmed", "related_articles", "ingest"),
        ("exa", "web_search_exa", "ingest"),
        ("fetch", "fetch", "ingest egress"),
        ("playwright", "browser_navigate", "ingest egress"),
        ("playwright", "browser_tabs", "ingest egress"),
        ("playwright", "browser_select_option", "write egress"),
        ("playwright", "browser_take_screenshot", "ingest write"),
        ("playwright", "browser_file_upload", "read write egress"),
        ("chrome-devtools", "take_heapsnapshot", "ingest write"),
        ("chrome-devtools", "navigate_page", EVERYTHING),
        ("chrome-devtools", "close_page", ""),
        ("supabase", "execute_sql", EVERYTHING),
        ("supabase", "list_tables", "read"),
        ("supabase", "get_project_url", "read"),
        ("supabase", "query_logs", "ingest read"),
        ("slack", "conversations_unreads", "ingest read"),
        ("stripe", "stripe_api_write", "write egress"),
        ("perplexity", "perplexity_ask", "ingest"),
        ("duckduckgo", "fetch_content", "ingest egress"),
        ("gmail", "create_filter", "write egress"),
        ("ms-365", "create-mail-folder", "write"),
        ("ms-365", "create-calendar-event", "write egress"),
        ("desktop-commander", "read_file", "ingest read egress"),
        ("serena", "activate_project", "read"),
        ("repomix", "pack_remote_repository", "ingest egress"),
        ("figma", "get_image_url", "ingest read"),
        ("ide", "executeCode", "exec"),
        ("mine", "run_command", "exec"),
        ("mine", "fetch_url", "ingest egress"),
        ("mine", "mark_as_read", "write"),
        ("mine", "notify_user", ""),
        ("mine", "send_email_to_user", "egress"),
        ("mine", "schedule_task", ""),
    ],
)
def test_known_tools_and_verbs(server, name, expected):
    tool = class_tool(server, name)
    assert (tool.capabilities, tool.assumed) == (set(expected.split()), None)


@pytest.mark.parametrize(
    ("server", "name", "expected"),
    [
        ("*", "search", "ingest read"),
        ("*", "query", "ingest read"),
        ("*", "fetch", "ingest read egress"),
        ("mine", "search_and_replace", "ingest read write"),
        ("mine", "file_read_write", "ingest read write"),
        ("mine", "frobnicate", EVERYTHING),
        ("github", "*_issue", EVERYTHING),
        ("github", "request_review", EVERYTHING),
    ],
)
def test_a_guess_says_so(server, name, expected):
    tool = class_tool(server, name)
    assert tool.capabilities == set(expected.split())
    assert f"`{name}`" in tool.assumed


@pytest.mark.parametrize(
    ("server", "address", "expected"),
    [
        ("Google Drive", "", "ingest read write egress"),
        ("work-jira", "", "ingest read write"),
        ("papers", "https://hcls.mcp.claude.com/biorxiv/mcp", "ingest"),
        ("files", "https://drivemcp.googleapis.com/mcp/v1", "ingest read write egress"),
        ("time", "https://mcp.slack.com/mcp", EVERYTHING),
        ("docs", "npx -y @upstash/context7-mcp@2.0.1", "ingest"),
        ("web", "docker run -i --rm mcp/fetch", "ingest egress"),
        ("plan", "npx mcp-remote https://mcp.linear.app/sse", "ingest read write"),
        ("clock", "uvx mcp-server-time", ""),
    ],
)
def test_servers_by_name_or_address(server, address, expected):
    tool = class_server(server, address)
    assert (tool.capabilities, tool.assumed) == (set(expected.split()), None)


@pytest.mark.parametrize(
    ("server", "address"), [("*", ""), ("time-tracker", ""), ("mine", "https://pubmed.vercel.app/mcp")]
)
def test_a_lookalike_is_unknown(server, address):
    tool = class_server(server, address)
    assert tool.capabilities == set(EVERYTHING.split())
    assert tool.assumed


def test_sending_and_paying():
    names = ["create_refund", "pay_invoice", "qbo_payroll_run", "list_payments", "create_payment_link", "send_sms"]
    assert [name for name in names if is_payment(name)] == names[:3]
    assert is_payment("stripe_api_write")
    assert [name for name in [*names, "create_draft", "frobnicate"] if is_send("mine", name)] == ["send_sms"]


def test_no_product_is_in_two_groups():
    groups = load("mcp_servers").values()
    names = Counter(name for group in groups for key in ("names", "exact") for name in group.get(key, "").split())
    assert [name for name, count in names.items() if count > 1] == []
