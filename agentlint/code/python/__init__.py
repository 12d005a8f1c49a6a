"""Python harness code: lowered once, interpreted abstractly, never imported or run."""

from agentlint.code.python.room import with_room
from agentlint.loader import Loader
from agentlint.model.facts import Unresolved
from agentlint.syntax.source import Span

KIND = "Python file"


def parse(context: Loader) -> None:
    if not context.workspace.ending(".py", ".ipynb"):
        return
    from agentlint.code.python.front.ahead import prepare
    from agentlint.code.python.front.files import Files

    files = Files(context.workspace)
    survey, lowered = context.workers.answer(prepare) or (files.survey(), {})
    context.model.add(*survey.unreadable)
    context.model.add(*(Unresolved(Span(each[:-1]), "the library's own source") for each in files.vendored))
    for path in survey.harnesses:
        context.model.recognise(context.workspace.real_path(path), KIND)
    if survey.relevant:
        from agentlint.code.python.analysis import analyse

        with_room(lambda: analyse(context, files, survey.relevant, lowered))
