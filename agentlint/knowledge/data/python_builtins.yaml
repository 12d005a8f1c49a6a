# Python's built-in behaviour, as the operations of agentlint/code/engine/operations. Words after an operation's name
# are its detail.
#
# A language may also set `globals`, the names that it defines everywhere, and these switches:
#   members_are_items   `a.b` is `a["b"]` on a table
#   options_objects     the entries of a library call's table arguments are its keyword arguments too
#   eager_async         an asynchronous function runs even when it is not awaited
#   runs_callbacks      an anonymous function that nothing is seen to call is an entry point

# Members of libraries that are constants.
constants: {os.sep: /, os.path.sep: /}

functions:
  same:
    [asyncio.run, asyncio.create_task, asyncio.ensure_future, asyncio.wait_for, asyncio.shield, asyncio.as_completed,
     concurrent.futures.as_completed, types.MappingProxyType, builtins.iter, builtins.aiter,
     textwrap.dedent, inspect.cleandoc, builtins.staticmethod, tqdm.tqdm, contextlib.closing, contextlib.aclosing,
     contextlib.nullcontext, os.fspath, os.path.normcase]
  copy 1: [copy.copy]
  copy 3: [copy.deepcopy]
  last: [typing.cast, unicodedata.normalize]
  measure: [builtins.hash, builtins.id, builtins.type, builtins.callable, builtins.sum, builtins.abs, builtins.range]
  exit: [sys.exit, builtins.exit, builtins.quit, os._exit]
  text: [builtins.str, builtins.repr, builtins.format, json.dumps, yaml.dump, yaml.safe_dump, pprint.pformat, orjson.dumps]
  parse:
    [json.loads, json.load, ast.literal_eval, yaml.safe_load, orjson.loads, json5.loads, json_repair.loads,
     tomllib.loads, xml.etree.ElementTree.fromstring, pydantic_core.from_json]
  parse by loader: [yaml.load]
  sanitize escaped: [html.escape, xml.sax.saxutils.escape, xml.sax.saxutils.quoteattr, markupsafe.escape]
  sanitize quoted: [shlex.quote, shlex.join]
  sanitize number: [builtins.int, builtins.float, builtins.round, decimal.Decimal]
  parse_strictly: [datetime.datetime.strptime]
  parse_strictly number: [uuid.UUID, datetime.date.fromisoformat]
  sanitize token: [base64.b64encode, urllib.parse.quote, urllib.parse.quote_plus, hashlib.sha256]
  sanitize rewrapped: [textwrap.shorten, textwrap.indent, textwrap.fill, base64.b64decode, builtins.compile]
  words: [shlex.split]
  length: [builtins.len]
  bool: [builtins.bool]
  all: [builtins.all]
  any: [builtins.any]
  list: [builtins.list, builtins.tuple, builtins.set, builtins.frozenset, builtins.sorted, builtins.reversed, collections.deque]
  table: [builtins.dict, collections.OrderedDict]
  table with a factory: [collections.defaultdict]
  one: [builtins.next, builtins.anext, builtins.min, builtins.max, random.choice, jsonschema.exceptions.best_match]
  enumerate: [builtins.enumerate]
  zip: [builtins.zip]
  map function first: [builtins.map]
  filter function first: [builtins.filter]
  reduce function first: [functools.reduce]
  append anywhere: [heapq.heappush]
  take: [heapq.heappop]
  method isalnum: [builtins.str.isalnum]
  method isalpha: [builtins.str.isalpha]
  method isdigit: [builtins.str.isdigit]
  variables: [builtins.locals]
  variables of the module: [builtins.globals]
  get_member: [builtins.getattr]
  import: [importlib.import_module]
  has_member: [builtins.hasattr]
  all_members: [inspect.getmembers]
  all_members names: [builtins.dir]
  set_member: [builtins.setattr, builtins.object.__setattr__]
  fields: [dataclasses.asdict, builtins.vars]
  copy_record: [dataclasses.replace, attrs.evolve, copy.replace]
  partial: [functools.partial]
  wrap functools.wraps(): [functools.update_wrapper]
  call anything: [asyncio.to_thread, anyio.to_thread.run_sync, anyio.run, "fastapi.concurrency.run_in_threadpool", starlette.concurrency.run_in_threadpool]
  call_target: [threading.Thread, threading.Timer, multiprocessing.Process]
  gather: [asyncio.gather]
  regex match: [re.match]
  regex fullmatch: [re.fullmatch]
  regex search: [re.search]
  regex findall: [re.findall, re.finditer]
  regex split: [re.split]
  regex sub: [re.sub, re.subn]
  validate raises second: [jsonschema.validate, jsonschema.validators.validate]
  validate raises first: [fastjsonschema.validate]
  convert second: [msgspec.convert]
  convert second text: [msgspec.json.decode]
  verify_output: [agentlint.verify_output, agentlint.verify.verify_output]

# Methods of libraries' objects, by patterns for their whole names.
library_methods:
  regex match: [re.compile().match]
  regex fullmatch: [re.compile().fullmatch]
  regex search: [re.compile().search]
  regex findall: [re.compile().findall, re.compile().finditer]
  regex split: [re.compile().split]
  regex sub: [re.compile().sub, re.compile().subn]
  group group: ["?match.group"]
  group groups: ["?match.groups", "?match.groupdict"]
  measure: ["?match.start", "?match.end", "?match.span"]
  parse: [json.JSONDecoder().decode]
  parse prefix: [json.JSONDecoder().raw_decode]
  render dollar: [string.Template().substitute, string.Template().safe_substitute]
  render mustache: [jinja2.Template().render]
  validate raises held: [jsonschema*().validate, fastjsonschema.compile()]
  validate boolean held: [jsonschema*().is_valid]
  validate errors held: [jsonschema*().iter_errors]
  convert held: ["*.TypeAdapter().validate_python"]
  convert held text: ["*.TypeAdapter().validate_json"]
  test startswith: ["*.startswith"]
  test endswith: ["*.endswith"]
  is_word: ["*.isalnum", "*.isalpha", "*.isdigit", "*.isdecimal", "*.isnumeric", "*.isidentifier"]
  search: ["*.find", "*.index", "*.count"]
  replace_unseen: ["?*.replace", "*().replace"]
  call:
    ["*.submit", "*.start_soon", "*.add_task", "*.call_soon", "*.call_soon_threadsafe", "*.call_later",
     contextvars.copy_context().run, "tenacity.*Retrying()"]
  call_target: ["*.add_job", "*.apply_async"]
  call third: ["*.run_in_executor"]
  call_with_handle: ["*.execute_write", "*.write_transaction"]
  call_with_handle read_transaction: ["*.execute_read", "*.read_transaction"]
  call_partial: [functools.partial()]
  wrap: [functools.wraps()]
  pool_map: ["*.map"]
  task: [asyncio*.create_task, "?*.create_task", "*.run_until_complete", "*.enter_context", "*.enter_async_context"]

# Methods by what they are called on. Untrusted `data` has those of `text` too.
methods:
  list:
    append: [append, add]
    append anywhere: [insert, appendleft]
    extend: [extend, extendleft, update]
    take: [pop, popleft, remove, discard, clear, sort, reverse]
    list: [copy, difference, intersection]
    list joined: [union]
    subset reversed: [issuperset]
  table:
    get: [get, pop]
    get or set: [setdefault]
    set: [set]
    entries keys: [keys]
    entries values: [values]
    entries pairs: [items]
    update: [update]
    table: [copy]
  text:
    same: [encode, decode]
    format: [format]
    format from a table: [format_map]
    join: [join]
    replace: [replace]
    edit strip: [strip]
    edit lstrip: [lstrip]
    edit rstrip: [rstrip]
    edit lower: [lower]
    edit upper: [upper]
    edit casefold: [casefold]
    edit title: [title, capitalize]
    edit removeprefix: [removeprefix]
    edit removesuffix: [removesuffix]
    edit translate: [translate, expandtabs]
    test startswith: [startswith]
    test endswith: [endswith]
    is_word: [isalnum, isalpha, isdigit, isdecimal, isnumeric, isidentifier]
    search: [find, index, count]
    measure: [rfind, isupper, islower, isspace, isascii]
  data:
    same: [copy, model_dump, model_copy, dict, to_dict, _asdict, __aiter__]
    get: [get, pop]
    entries keys: [keys]
    entries values: [values]
    entries pairs: [items]
    update: [update]
    parse once: [json]
    subset: [issubset]
    then: [add_done_callback]
  class:
    subclasses: [__subclasses__]
    schema_of: [model_json_schema, schema]
    build_model: [model_validate, parse_obj]
    build_model text: [model_validate_json, parse_raw]
  instance:
    fields: [model_dump, dict, _asdict, model_dump_json, json]
    copy_record: [_replace, model_copy, copy]

members:
  name: [__name__]
  doc: [__doc__]
  class: [__class__]
  fields: [__dict__]
  member name: [name]
  member value: [value]
  enum members: [__members__, _value2member_map_]

# The JSON type of each library type. What can hold no sentence counts as a number.
types:
  string: [str, StrictStr, constr, bytes, HttpUrl, AnyUrl, Path]
  integer: [int, StrictInt, PositiveInt, NonNegativeInt, conint]
  number: [float, Decimal, confloat, condecimal, PositiveFloat, UUID, UUID4, date, datetime, time, timedelta, EmailStr]
  boolean: [bool, StrictBool]
  object: [dict, Dict, Mapping]
  array: [list, List, Sequence, set, Set, frozenset, tuple, Tuple, conlist]

errors:
  invalid_data: [ValidationError, JsonSchemaException, JsonSchemaValueException]
  invalid_model: [ValidationError, ValueError]
  no_member: [ValueError, KeyError]
  missing_key: [KeyError, LookupError]
