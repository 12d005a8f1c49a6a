import re
from collections.abc import Iterator

from agentlint.api import Finding, Graph, Level, Span, rule
from agentlint.model.facts import IgnoredRestriction, Reason
from agentlint.model.hooks import AnalysedHook, Blocking, Hook, HookOutput

from .._tables import Table, identity

TABLE = Table(__file__)

_DECIDES = r"permissionDecision|behavior|\bdecision\b|\bcontinue\W+[Ff]alse"
_BLOCKS = r"(?:permissionDecision|behavior|\bdecision)\W{1,8}(?:deny|block|ask)|\bcontinue\W+[Ff]alse"
_REFUSAL = r"(?i)\b(block(ed|ing)?|denied|deny|refus\w+|reject\w*|forbidden|prohibited|not (allowed|permitted))\b"
_OPENS_WITH_REFUSAL = r"""(?im)(^|["'])\W{0,4}(blocked|denied|refused)\b|\bnot allowed\b"""


@rule(
    "ineffective-restriction",
    "Something written to restrict an agent does not",
    level=Level.WARNING,
    owasp=("ASI03",),
    cwe=(693,),
)
def check(graph: Graph) -> Iterator[Finding]:
    hooks = graph.facts(AnalysedHook)
    # Repairing the matcher of a hook that approves calls would widen privilege, so that is left to a person.
    approving = {hook.matcher_at for hook, output in hooks if output.may_approve}
    for at, subject, reason, edits in (*graph.facts(IgnoredRestriction), *filter(None, map(_powerless, hooks))):
        wording = TABLE.word(reason, subject=subject)
        yield Finding(
            level=Level.WARNING if wording.level is None else wording.level,
            message=wording.message,
            at=at,
            label="does not restrict",
            fix=wording.fix if edits else wording.extra.get("fix_by_hand", wording.fix),
            identity=(subject, *identity(reason)),
            former_identity=(subject, wording.was),
            edits=() if at in approving else edits,
        )


def _powerless(analysed: AnalysedHook) -> IgnoredRestriction | None:
    """How a hook that is written to block fails to."""
    hook, output = analysed
    exit_2, decides = output.exits.get("2"), re.search(_DECIDES, output.text)

    def because(key: str, at: Span) -> IgnoredRestriction:
        return IgnoredRestriction(at, f"{hook.event} hook", Reason(key, event=hook.event))

    if hook.blocking is Blocking.DECISION:
        return because("hook.status-ignored", exit_2) if exit_2 and not decides else None
    if hook.blocking is Blocking.NEVER:
        return because("hook.too-late", exit_2 or hook.command.head) if _refuses_afterwards(hook, output) else None
    if hook.async_at and (exit_2 or re.search(_BLOCKS, output.text)):
        return because("hook.async", hook.async_at)
    only_exit_1 = hook.is_guard and not decides and output.complete and output.exits.keys() - {"0"} == {"1"}
    if only_exit_1 and not hook.fails_closed and (not output.in_script or re.search(_REFUSAL, output.text)):
        return because("hook.exit-1", output.exits["1"])
    return None


def _refuses_afterwards(hook: Hook, output: HookOutput) -> bool:
    """Exit status 2 after the fact is also how a linter gives feedback, so it takes no feedback, or a refusal."""
    if hook.event in output.text or "hook_event_name" in output.text:
        return False
    refuses = (output.complete and not output.text.strip()) or re.search(_OPENS_WITH_REFUSAL, output.text)
    return bool(("2" in output.exits and refuses) or re.search(r"permissionDecision\W{1,8}deny", output.text))
