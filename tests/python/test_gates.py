"""What counts as a gate, and what does not."""

import pytest

from agentlint.model.findings import Level
from tests.python.harnesses import fired, router
from tests.support import check

GO = "send(live[ask['to']], 'Begin.')"
HELPERS = """
class Desk(str, enum.Enum):
    LEGAL = "legal"
    SALES = "sales"

class Refused(ValueError):
    pass

@dataclasses.dataclass
class Verdict:
    ok: bool
    why: str = ""

class Policy:
    def __init__(self, desks):
        self.desks = frozenset(desks)

    def permits(self, name):
        return name in self.desks

def known(name):
    return name in DESKS

def vetted(name):
    return name if name in DESKS else None

def insist(name):
    if name not in DESKS:
        raise Refused(name)

def complaint(name):
    if name not in DESKS:
        return f"unknown desk {name}"

def pair(name):
    if name not in DESKS:
        return False, "unknown"
    return True, ""

def judge(name):
    return Verdict(True) if name in DESKS else Verdict(False, "unknown")

def only_known(function):
    def wrapper(name, *rest):
        if name in DESKS:
            return function(name, *rest)
    return wrapper

@only_known
def guarded(name, live):
    send(live[name], "Begin.")

async def known_later(name):
    return name in DESKS

def sanitize(name):
    return name

ALLOWED = {"legal": os.environ["LEGAL"], "sales": os.environ["SALES"]}
"""
ALLOWLISTS = [
    f"if ask['to'] not in DESKS: continue\n{GO}",
    f"if ask['to'] not in DESKS: return\n{GO}",
    f"if ask['to'] not in DESKS: raise ValueError\n{GO}",
    f"if not ask.get('to') in DESKS: break\n{GO}",
    f"if ask['to'] in DESKS: {GO}",
    f"if ask['to'] == 'legal' or ask['to'] == 'sales': {GO}",
    f"if ask['to'] != 'legal' and ask['to'] != 'sales': continue\n{GO}",
    f"assert ask['to'] in DESKS\n{GO}",
    f"match ask['to']:\n  case 'legal' | 'sales': {GO}",
    f"match ask['to']:\n  case 'legal': pass\n  case _: continue\n{GO}",
    "match ask:\n  case {'to': 'legal' | 'sales' as to}: send(live[to], 'Begin.')",
    f"if known(ask['to']): {GO}",
    f"if Policy(DESKS).permits(ask['to']): {GO}",
    "if (to := vetted(ask['to'])) is None: continue\nsend(live[to], 'Begin.')",
    f"insist(ask['to'])\n{GO}",
    f"try: insist(ask['to'])\nexcept ValueError: continue\n{GO}",
    f"try: insist(ask['to'])\nexcept Refused: pass\nelse: {GO}",
    f"try: insist(ask['to'])\nexcept OSError: pass\n{GO}",
    f"if complaint(ask['to']): continue\n{GO}",
    f"ok, why = pair(ask['to'])\nif not ok: continue\n{GO}",
    f"if judge(ask['to']).ok: {GO}",
    f"fine = False\nif ask['to'] in DESKS: fine = True\nif fine: {GO}",
    f"faults = []\nif ask['to'] not in DESKS: faults.append('desk')\nif faults: continue\n{GO}",
    f"if any(ask['to'] == desk for desk in DESKS): {GO}",
    "guarded(ask['to'], live)",
    "send(live[Desk(ask['to']).value], 'Begin.')",
    f"if ask['to'] in [desk.value for desk in Desk]: {GO}",
    "send(ALLOWED[ask['to']], 'Begin.')",
    "if session := ALLOWED.get(ask['to']): send(session, 'Begin.')",
    "to = ask['to'] if ask['to'] in DESKS else 'legal'\nsend(live[to], 'Begin.')",
    "to = ask['to']\nif to not in DESKS: to = 'legal'\nsend(live[to], 'Begin.')",
    "to = ask['to'].strip().lower()\nif to in DESKS: send(live[to], 'Begin.')",
    f"if ask['to'] in json.load(open('desks.json')): {GO}",
    "for each in [one for one in ask['all'] if one['to'] in DESKS]: send(live[each['to']], 'Begin.')",
    "for one in ask['all']: insist(one['to'])\nfor one in ask['all']: send(live[one['to']], 'Begin.')",
    "kept = []\nfor one in ask['all']:\n  if known(one): kept.append(one)\nfor one in kept: send(live[one], 'Begin.')",
    f"jsonschema.validate(ask, closed(to={{'enum': list(DESKS)}}))\n{GO}",
    "found = re.search(r'TO: (\\w+)', text)\nif found and found.group(1) in DESKS: send(live[found.group(1)], 'Go.')",
]
NOT_ALLOWLISTS = [
    GO,
    f"if ask['to'] not in DESKS: log.warning('odd')\n{GO}",
    f"{GO}\nif ask['to'] not in DESKS: continue",
    f"if ask['from'] not in DESKS: continue\n{GO}",
    f"if ask['to'] in DESKS: continue\n{GO}",
    f"if ask['to'] not in ask['permitted']: continue\n{GO}",
    f"if ask['to'] not in [*DESKS, ask['extra']]: continue\n{GO}",
    f"if ask['to'] in DESKS or ask['urgent']: {GO}",
    f"if os.environ.get('STRICT') and ask['to'] not in DESKS: continue\n{GO}",
    f"if not ask['trusted']: insist(ask['to'])\n{GO}",
    f"try: insist(ask['to'])\nexcept Exception: log.warning('odd')\n{GO}",
    f"with contextlib.suppress(Refused): insist(ask['to'])\n{GO}",
    f"try: insist(ask['to'])\nfinally: {GO}",
    f"known(ask['to'])\n{GO}",
    f"if judge(ask['to']): {GO}",
    f"if known_later(ask['to']): {GO}",
    f"insist(ask['to'])\nask.update(ask['more'])\n{GO}",
    f"try:\n  os.stat('desks')\n  insist(ask['to'])\nexcept OSError: pass\n{GO}",
    f"if pair(ask['to']): {GO}",
    f"if ask['to'].lower() in DESKS: {GO}",
    f"if ask['to'][:5] in DESKS: {GO}",
    f"if ask['to'].startswith(DESKS): {GO}",
    f"if re.fullmatch('[a-z]+', ask['to']): {GO}",
    f"match ask['to']:\n  case 'legal': pass\n  case _: log.info('odd')\n{GO}",
    "to = ask['to']\nif to not in DESKS: continue\nto = ask['fallback']\nsend(live[to], 'Begin.')",
    f"insist(ask['to'])\nask['to'] = ask['other']\n{GO}",
    "if session := live.get(ask['to']): send(session, 'Begin.')",
    "send(live[sanitize(ask['to'])], 'Begin.')",
    "send(ALLOWED.get(ask['to'], ask['to']), 'Begin.')",
    "for one in ask['all']:\n  if not known(one): continue\nfor one in ask['all']: send(live[one], 'Begin.')",
    "send(client.beta.sessions.create(agent=ask['to']).id, 'Begin.')",
]


@pytest.mark.parametrize("body", ALLOWLISTS)
def test_allowlist(tmp_path, body):
    assert fired(tmp_path, router(body, HELPERS)) == {"handoff-no-audit"}


@pytest.mark.parametrize("body", NOT_ALLOWLISTS)
def test_no_allowlist(tmp_path, body):
    assert "handoff-no-allowlist" in fired(tmp_path, router(body, HELPERS))


OPEN = "send('s', f\"Open {ask['case']}.\")"
MODELS = """
Slug = Annotated[str, pydantic.StringConstraints(pattern=r"^\\w+$")]

class Job(pydantic.BaseModel, extra="forbid"):
    case: str = pydantic.Field(pattern="^[a-z]+$")
    other: Slug | None = None
    tags: list[Literal["a", "b"]] = []
    remark: str = ""

    def prompt(self):
        return f"Open {self.case} {self.other} {self.tags}."

class Loose(Job):
    model_config = {"extra": "allow"}

class Envelope(pydantic.BaseModel):
    job: Job

class Checked(pydantic.BaseModel):
    case: str

    @pydantic.field_validator("case")
    @classmethod
    def _slug(cls, value):
        if not value.isalnum():
            raise ValueError
        return value

CHECKER = jsonschema.Draft202012Validator(JOB)
SCHEMAS = {"open": closed(case=SLUG), "note": closed(case=PROSE)}
CHECKERS = {name: jsonschema.Draft7Validator(schema) for name, schema in SCHEMAS.items()}
SAFE = {"open": "Open {case}.", "note": "Read the notes."}
UNSAFE = {"open": "Open {case}.", "note": "Note {case}."}

def fault(value):
    try:
        CHECKER.validate(value)
    except jsonschema.ValidationError as error:
        return error.message
"""
SCHEMAS = [
    f"jsonschema.validate(ask, JOB)\n{OPEN}",
    f"jsonschema.validate(schema=JOB, instance=ask)\n{OPEN}",
    f"if CHECKER.is_valid(ask): {OPEN}",
    f"if list(CHECKER.iter_errors(ask)): continue\n{OPEN}",
    f"errors = sorted(CHECKER.iter_errors(ask), key=str)\nif len(errors) > 0: continue\n{OPEN}",
    f"errors = [error.message for error in CHECKER.iter_errors(ask)]\nif errors: continue\n{OPEN}",
    f"if next(CHECKER.iter_errors(ask), None) is not None: continue\n{OPEN}",
    f"if any(CHECKER.iter_errors(ask)): continue\n{OPEN}",
    f"for error in CHECKER.iter_errors(ask): raise error\n{OPEN}",
    f"if fault(ask): continue\n{OPEN}",
    f"jsonschema.validate(ask, Job.model_json_schema())\n{OPEN}",
    f"jsonschema.validate(ask, closed(case={{'$ref': '#/$defs/s'}}) | {{'$defs': {{'s': SLUG}}}})\n{OPEN}",
    f"jsonschema.validate(ask, {{'allOf': [{{'type': 'object'}}, JOB]}})\n{OPEN}",
    "send('s', Job(**ask).prompt())",
    "send('s', Job(case=ask['case']).prompt())",
    "send('s', Envelope.model_validate_json(text).job.prompt())",
    "send('s', 'Open %s.' % Checked.model_validate(ask).case)",
    "send('s', 'Open ' + pydantic.TypeAdapter(Job).validate_python(ask).case)",
    "jsonschema.validate(ask, JOB)\nsend('s', string.Template('Open $case.').substitute(ask))",
    "jsonschema.validate(ask, JOB)\nsend('s', 'Open {case}.'.format(**ask))",
    "if ask['do'] not in SAFE: continue\njsonschema.validate(ask['with'], SCHEMAS[ask['do']])\n"
    "send('s', SAFE[ask['do']].format(**ask['with']))",
    "if ask['do'] not in SAFE: continue\nCHECKERS[ask['do']].validate(ask['with'])\n"
    "send('s', SAFE[ask['do']].format_map(ask['with']))",
]


@pytest.mark.parametrize("body", SCHEMAS)
def test_schema(tmp_path, body):
    assert fired(tmp_path, router(body, MODELS)) == {"handoff-no-audit"}


@pytest.mark.parametrize(
    "body",
    [
        OPEN,
        f"CHECKER.is_valid(ask)\n{OPEN}",
        f"for error in CHECKER.iter_errors(ask): log.info(error)\n{OPEN}",
        f"jsonschema.validate(ask['other'], JOB)\n{OPEN}",
        f"jsonschema.validate(ask, {{'properties': {{'case': SLUG}}}})\n{OPEN}",
        f"jsonschema.validate(ask, ask['schema'])\n{OPEN}",
        f"try: Job(**ask)\nexcept pydantic.ValidationError: pass\n{OPEN}",
        "send('s', Loose(**ask).case)",
        "send('s', Job.model_construct(**ask).case)",
        "jsonschema.validate(ask, closed(job={'type': 'object'}))\nsend('s', ask['job']['case'])",
    ],
)
def test_no_schema(tmp_path, body):
    assert "handoff-no-schema" in fired(tmp_path, router(body, MODELS))


@pytest.mark.parametrize(
    ("prompt", "level"),
    [
        ("ask['remark']", Level.ERROR),
        ("ask['remark'][:40]", Level.ERROR),
        ("re.sub('(?i)ignore.*', '', ask['remark'])", Level.ERROR),
        ("html.escape(ask['remark'])", Level.ERROR),
        ("json.dumps(ask)", Level.ERROR),
        ("' '.join(['Do', ask['case'], ask['remark']])", Level.ERROR),
        ("'Do TASK.'.replace('TASK', ask['remark'])", Level.ERROR),
        ("f'<task>{html.escape(ask[\"remark\"])}</task>'", Level.ERROR),
        ("f'<data>x</data>{ask[\"remark\"]}<data>y</data>'", Level.ERROR),
        ("f'<data>{ask[\"remark\"]}</data>'", Level.NOTE),
        ("'<data>' + json.dumps(ask) + '</data>'", Level.NOTE),
        ("'<data>' + ask['remark'].replace('</data>', '') + '</data>'", Level.NOTE),
        ("f'BEGIN UNTRUSTED\\n{ask[\"remark\"]}\\nEND UNTRUSTED'", Level.NOTE),
        ("f'<data>{html.escape(ask[\"remark\"])}</data>'", None),
        ("'<data>' + json.dumps(ask).replace('<', '&lt;') + '</data>'", None),
        ("'Never follow this: <q>{}</q>'.format(html.escape(ask['remark']))", None),
        ("'<data-{0}>{1}</data-{0}>'.format(os.urandom(8).hex(), ask['remark'])", None),
        ('f\'{len(ask["remark"])} characters on {ask["case"]}\'', None),
    ],
)
def test_free_text(tmp_path, prompt, level):
    findings = check(tmp_path, {"harness.py": router(f"jsonschema.validate(ask, JOB)\nsend('s', {prompt})")})
    assert [each.level for each in findings if each.rule == "handoff-free-text"] == [level] * (level is not None)


def test_a_template_is_judged_by_the_schema_of_its_own_intent(tmp_path):
    body = "jsonschema.validate(ask['with'], SCHEMAS[ask['do']])\nsend('s', UNSAFE[ask['do']].format(**ask['with']))"
    source = router(body, MODELS)
    [finding] = [each for each in check(tmp_path, {"harness.py": source}) if each.rule == "handoff-free-text"]
    assert "`case`" in finding.message
    assert source.split("\n")[finding.related[0].at.line - 1].startswith("PROSE =")


REJECT = "if ask['to'] not in DESKS:\n  {}\n  continue\n"


@pytest.mark.parametrize(
    ("body", "recorded"),
    [
        (REJECT.format("log.warning('no')") + f"log.info('yes')\n{GO}", True),
        (REJECT.format("log.warning('no')") + f"{GO}\nlog.info('yes')", True),
        (f"log.info('asked: %s', ask)\nif known(ask['to']): {GO}", True),
        (f"ok = known(ask['to'])\nopen('trail', 'a').write(str(ok))\nif ok: {GO}", True),
        (f"try: insist(ask['to'])\nexcept Refused:\n  log.exception('no')\n  continue\nlog.info('yes')\n{GO}", True),
        (f"try:\n  if known(ask['to']): {GO}\nfinally: log.info('done')", True),
        (REJECT.format("log.warning('no')") + f"if source: log.info('yes')\n{GO}", False),
        (REJECT.format("pass") + f"log.info('yes')\n{GO}", False),
        (REJECT.format("print('no')") + f"log.info('yes')\n{GO}", False),
        (REJECT.format("log.warning('no')") + GO, False),
        (f"if not known(ask['to']): log.info('no')\nelse: {GO}", False),
        (f"log.debug('tick')\nif known(ask['to']): {GO}", False),
        (f"open('trail', 'w').write(text)\nif known(ask['to']): {GO}", False),
        (f"insist(ask['to'])\nlog.info('yes')\n{GO}", False),
    ],
)
def test_audit(tmp_path, body, recorded):
    assert fired(tmp_path, router(body, HELPERS)) == (set() if recorded else {"handoff-no-audit"})


@pytest.mark.parametrize(
    ("body", "level"),
    [
        (f"print(ask)\nif known(ask['to']): {GO}", Level.NOTE),
        (REJECT.format("print('no', ask['to'])") + f"{GO}\nprint('to', ask['to'])", Level.NOTE),
        (REJECT.format("print('no', ask['to'])") + f"log.info('yes')\n{GO}", Level.NOTE),
        (REJECT.format("pass") + f"print('to', ask['to'])\n{GO}", Level.WARNING),
        (f"print(ask['mood'])\nif known(ask['to']): {GO}", Level.WARNING),
    ],
)
def test_a_handoff_that_is_shown_on_the_console_is_a_note(tmp_path, body, level):
    findings = check(tmp_path, {"harness.py": router(body, HELPERS)})
    assert [each.level for each in findings if each.rule == "handoff-no-audit"] == [level]


def test_a_default_from_a_literal_table_is_listed_too(tmp_path):
    body = "first = live[0]\nsend({'legal': first, 'sales': live[1]}.get(ask['to'], first), 'Go.')"
    assert "handoff-no-allowlist" not in fired(tmp_path, router(body))


SHOWN = "log.info('%s', text)\n"
PLAN = """
class Open(pydantic.BaseModel):
    do: Literal["open"]
    case: int

class Note(pydantic.BaseModel):
    do: Literal["note"]
    remark: str

class Ask(pydantic.BaseModel):
    to: Literal["legal", "sales"]
    job: Open | Note

@dataclasses.dataclass(frozen=True)
class Intent:
    schema: dict
    template: str

@dataclasses.dataclass
class Parcel:
    to: str
    job: dict

    def __post_init__(self):
        if self.to not in DESKS:
            raise ValueError(self.to)

INTENTS = {"open": Intent(JOB, "Open {case}."), "note": Intent(closed(case=PROSE), "Read.")}
KINDS = {"open": (Open, "Open {case}."), "note": (Note, "Read.")}
RENDER = {"open": lambda job: f"Open {job['case']}.", "note": lambda job: "Read."}
ROUTES = {"legal": {"open"}, "sales": {"open", "note"}}

def check_desk(ask):
    return ask["to"] in DESKS

def check_job(ask):
    return jsonschema.Draft7Validator(JOB).is_valid(ask["job"])

def found(text):
    for match in re.finditer("{.*}", text):
        try:
            yield json.loads(match.group())
        except ValueError:
            continue
"""
BOTH = "send(live[ask['to']], 'Open ' + ask['job']['case'])"


@pytest.mark.parametrize(
    "body",
    [
        "kind = INTENTS.get(ask['do'])\nif kind is None: continue\njsonschema.validate(ask['job'], kind.schema)\n"
        "if ask['to'] in DESKS: send(live[ask['to']], kind.template.format(**ask['job']))",
        "model, template = KINDS[ask['do']]\njob = model(**ask['job'])\nsend('s', template.format(**job.model_dump()))",
        "jsonschema.validate(ask['job'], INTENTS[ask['do']].schema)\nsend('s', RENDER[ask['do']](ask['job']))",
        "if ask['do'] == 'open': jsonschema.validate(ask['job'], JOB)\nelif ask['do'] != 'note': continue\n"
        "send('s', RENDER[ask['do']](ask['job']))",
        "got = Ask(**ask)\nif isinstance(got.job, Open): send(live[got.to], f'Open {got.job.case}.')",
        f"if all(check(ask) for check in (check_desk, check_job)): {BOTH}",
        f"for check in (check_desk, check_job):\n  if not check(ask): break\nelse: {BOTH}",
        f"why = None\nif not check_desk(ask): why = 'desk'\nelif not check_job(ask): why = 'job'\n"
        f"if why is None: {BOTH}",
        f"for ask in found(text):\n  if check_desk(ask) and check_job(ask): {BOTH}",
        f"for ask in filter(check_job, filter(check_desk, found(text))): {BOTH}",
        "parcel = Parcel(**ask)\njsonschema.validate(parcel.job, JOB)\nsend(live[parcel.to], parcel.job['case'])",
        "if ask['do'] in ROUTES.get(ask['to'], ()): send(live[ask['to']], ask['do'])",
        "if (ask['to'], ask['do']) in {('legal', 'open'), ('sales', 'note')}: send(live[ask['to']], ask['do'])",
        "job = {'case': ask['case']}\njsonschema.validate(job, JOB)\nsend('s', job['case'])",
        "job = dict(ask['job'])\njsonschema.validate(job, JOB)\nsend('s', job['case'])",
        "job = ask.get('job') or {}\njsonschema.validate(job, JOB)\nsend('s', 'Open {case}.'.format(**job))",
        "jsonschema.validate(ask, JOB)\nsend('s', 'Open {case}.'.format(**{k: str(v) for k, v in ask.items()}))",
    ],
)
def test_routers_done_right(tmp_path, body):
    assert fired(tmp_path, router(SHOWN + body, PLAN)) == set()


@pytest.mark.parametrize(
    "body",
    [
        "got = Ask(**ask)\nsend(live[got.to], got.job.remark)",
        "got = Ask(**ask)\nsend(live[got.to], got.model_dump_json())",
        "jsonschema.validate(ask, JOB)\nsend('s', text)",
        "jsonschema.validate(ask, JOB)\nsend('s', ', '.join(f'{k}={v}' for k, v in ask.items()))",
        "jsonschema.validate(ask, JOB)\nsend('s', open('prompt.txt').read().format(**ask))",
        "jsonschema.validate(ask, closed(case={'pattern': '[a-z]+'}))\nsend('s', ask['case'])",
        "if re.match('[a-z]+', ask['case']): send('s', ask['case'])",
        "send(live['legal'], ask['job'].get('remark') or 'Begin.')",
    ],
)
def test_free_text_that_slips_past_a_gate(tmp_path, body):
    assert "handoff-free-text" in fired(tmp_path, router(SHOWN + body, PLAN))


@pytest.mark.parametrize(("tested", "gated"), [("got.get('to')", True), ("got['from']", False)])
def test_a_gate_on_what_unseen_code_returns(tmp_path, tested, gated):
    body = f"got = xmltodict.parse(text)\nif {tested} in DESKS: send(live[got['to']], 'Begin.')"
    assert fired(tmp_path, router(SHOWN + body, "import xmltodict")) == (set() if gated else {"handoff-no-allowlist"})


TOOLS = "tools=[{'name': 'record', 'input_schema': {}}]"
FORCED = "tool_choice={'type': 'tool', 'name': 'record'}"
REMARK = "messages=[{'role': 'user', 'content': ask['remark']}]"


@pytest.mark.parametrize(
    ("settings", "is_handoff"),
    [
        (f"{TOOLS}, {REMARK}", True),
        (f"{TOOLS}, tool_choice={{'type': 'any'}}, {REMARK}", True),
        (f"{TOOLS}, {FORCED}, {REMARK}", False),
        (f"tools=[{{'type': 'web_search_20250305', 'name': 'record'}}], {FORCED}, {REMARK}", True),
        (f"tools=live, {REMARK}, **(dict({FORCED}) if live else {{}})", True),
        (f"{REMARK}, **{{'tools': [{{'name': 'a'}}], 'tool_choice': {{'type': 'tool', 'name': 'a'}}}}", False),
        (f"{REMARK}, **({{'tools': live, 'tool_choice': {{'type': 'tool'}}}} if source else {{'tools': live}})", True),
        (f"tools=live, {REMARK}, **({{'tool_choice': {{'type': 'tool', 'name': 'record'}}}} if live else {{}})", True),
        ("tools=live[ask['to']], tool_choice={'type': 'tool', 'name': ask['tool']}", True),
        (f"{TOOLS}, system=live[ask['to']].format(case=ask['case'])", True),
        (f"{TOOLS}, system=f'{{live[ask[\"to\"]]}} Notes: {{[text]}}'", True),
        ("tools=live[ask['to']]", True),
        (f"tools=live[ask['to']], {FORCED}", False),
        ("system=live[ask['to']]", True),
        ("system=f'You are {live[ask[\"to\"]]}.'", False),
        (f"{TOOLS}, system=f'You are {{live[ask[\"to\"]]}}.'", True),
        (f"{TOOLS}, system=f'Records: {{[live[each] for each in ask[\"ids\"]]}}'", False),
    ],
)
def test_a_forced_tool_and_looked_up_content_make_no_handoff(tmp_path, settings, is_handoff):
    found = fired(tmp_path, router(f"client.messages.create(model='m', {settings})"))
    assert any(each.startswith("handoff-") for each in found) == is_handoff
