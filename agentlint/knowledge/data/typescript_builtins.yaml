# JavaScript's built-in behaviour, as the operations of agentlint/code/engine/operations. The format is that of
# python_builtins.yaml.

members_are_items: true
options_objects: true
eager_async: true
runs_callbacks: true

globals:
  [AbortController, AbortSignal, Array, ArrayBuffer, BigInt, Blob, Boolean, Buffer, Bun, Date, Deno, Error, File,
   FormData, Function, Headers, Infinity, Intl, JSON, Map, Math, NaN, Number, Object, Promise, Proxy, RangeError,
   ReadableStream, Reflect, RegExp, Request, Response, Set, String, Symbol, SyntaxError, TextDecoder, TextEncoder,
   TransformStream, TypeError, URL, URLSearchParams, Uint8Array, WeakMap, WeakSet, WebSocket, __dirname, __filename, atob,
   btoa, clearInterval, clearTimeout, confirm, console, crypto, decodeURI, decodeURIComponent, encodeURI,
   encodeURIComponent, eval, fetch, isFinite, isNaN, parseFloat, parseInt, performance, process, prompt, queueMicrotask,
   require, setImmediate, setInterval, setTimeout, structuredClone]

functions:
  same:
    [builtins.Promise.resolve, builtins.structuredClone, builtins.Object.freeze, builtins.Object.seal, builtins.Proxy,
     builtins.Buffer.from, builtins.Response, util.promisify, lodash.cloneDeep, stream.text, get-stream,
     builtins.TextDecoder().decode]
  measure: [builtins.Buffer.byteLength, builtins.Symbol, builtins.isNaN, builtins.Number.isNaN]
  exit: [builtins.process.exit, builtins.Deno.exit]
  throw: [builtins.Promise.reject]
  require: [assert, assert.ok, assert.strict, tiny-invariant, invariant]
  text: [builtins.String, builtins.JSON.stringify, js-yaml.dump, yaml.stringify, util.inspect]
  template:
    [builtins.String.raw, dedent, ts-dedent, ts-dedent.dedent, outdent, common-tags.stripIndent, common-tags.oneLine,
     common-tags.stripIndents, common-tags.source, common-tags.codeBlock]
  parse: [builtins.JSON.parse, json5.parse, yaml.parse, js-yaml.load, stream.json]
  read_input: [fs.readFileSync, fs.readFile, fs.createReadStream]
  sanitize escaped: [escape-html, he.escape, he.encode, lodash.escape, validator.escape]
  sanitize quoted: [shell-quote.quote, shell-escape, shlex.quote, shlex.join, shescape.Shescape().quote, shescape.Shescape().quoteAll]
  sanitize number:
    [builtins.Number, builtins.BigInt, builtins.parseInt, builtins.parseFloat, builtins.Number.parseInt,
     builtins.Number.parseFloat, builtins.Date, builtins.Date.parse, builtins.Math.floor, builtins.Math.ceil,
     builtins.Math.round, builtins.Math.trunc, builtins.Math.abs, builtins.Math.min, builtins.Math.max]
  sanitize token: [builtins.encodeURIComponent, builtins.btoa, querystring.escape, querystring.stringify, slugify]
  sanitize rewrapped: [builtins.atob, builtins.decodeURIComponent, builtins.decodeURI, builtins.encodeURI]
  words: [shell-quote.parse, shlex.split, string-argv]
  bool: [builtins.Boolean]
  instance array: [builtins.Array.isArray]
  instance number: [builtins.Number.isInteger, builtins.Number.isSafeInteger, builtins.Number.isFinite, builtins.isFinite]
  contains: [builtins.Object.hasOwn, builtins.Reflect.has, lodash.has, lodash.includes]
  list: [builtins.Set, builtins.WeakSet, lodash.uniq]
  list_from: [builtins.Array.from]
  table: [builtins.Map, builtins.WeakMap, builtins.Object.fromEntries]
  update: [builtins.Object.assign, lodash.merge]
  entries keys: [builtins.Object.keys]
  entries values: [builtins.Object.values]
  entries pairs: [builtins.Object.entries]
  one: [builtins.Promise.race, builtins.Promise.any]
  map: [lodash.map, lodash.forEach, p-map]
  gather list: [builtins.Promise.all]
  settle: [builtins.Promise.allSettled]
  concatenate: [builtins.Buffer.concat]

library_methods:
  regex search: [builtins.RegExp().test, builtins.RegExp().exec, "path.*().match", "builtins.*.match"]
  convert_with: [zod.*().parse, zod.*().parseAsync, mcp.*ToolSchema.parse]
  convert_with result: [zod.*().safeParse, zod.*().safeParseAsync]
  validate boolean held: [ajv*.compile()]
  test startswith: ["*.startsWith"]
  test endswith: ["*.endsWith"]
  contains: ["*().includes", "*().has", "?*.includes", "?*.has"]
  measure: ["*.indexOf", "*.lastIndexOf", "*.findIndex", "*.localeCompare"]
  replace first: ["path.*().replace", "builtins.*.replace"]
  replace: ["path.*().replaceAll", "builtins.*.replaceAll"]
  same: ["path.*().toLowerCase"]
  map: ["*.map"]
  any: ["*.some"]
  all: ["*.every"]
  for_each: ["*.forEach"]

methods:
  list:
    append: [push, add]
    append anywhere: [unshift]
    take: [pop, shift, splice, delete, clear]
    one: [at]
    same: [sort, reverse, values, keys]
    list: [toSorted, toReversed]
    concat: [concat]
    flatten: [flat]
    slice: [slice]
    join items first: [join, toString]
    contains: [includes, has]
    map: [map]
    flat_map: [flatMap]
    for_each: [forEach]
    filter: [filter]
    find: [find, findLast]
    reduce: [reduce]
    all: [every]
    any: [some]
    enumerate: [entries]
  table:
    get: [get]
    set: [set]
    contains: [has, hasOwnProperty]
    entries keys: [keys]
    entries values: [values]
    entries pairs: [entries]
    for_each: [forEach]
    measure: [delete, clear, toString]
  text:
    same: [toString, valueOf, normalize]
    concatenate: [concat]
    slice: [slice, substring, substr]
    replace first: [replace]
    replace: [replaceAll]
    edit strip: [trim]
    edit lstrip: [trimStart]
    edit rstrip: [trimEnd]
    edit lower: [toLowerCase, toLocaleLowerCase]
    edit upper: [toUpperCase, toLocaleUpperCase]
    edit pad: [padStart, padEnd]
    test startswith: [startsWith]
    test endswith: [endsWith]
    contains: [includes]
    regex search: [match]
    regex findall: [matchAll]
    search: [indexOf]
    sanitize number: [toFixed]
    measure: [lastIndexOf, search, charCodeAt, localeCompare, findIndex]
  data:
    same: [sort, reverse, flat, text, read, finalMessage, finalText, setEncoding, resume, toArray]
    parse once: [json]
    one: [at, pop, shift]
    join items first: [join]
    map: [map]
    flat_map: [flatMap]
    for_each: [forEach]
    filter: [filter]
    find: [find, findLast]
    reduce: [reduce]
    all: [every]
    any: [some]
    enumerate: [entries]
    listen: ["on", once]

members:
  length: [length]
  name: [name]
  class: [constructor]

types:
  array: [Array]

errors: {}

constants: {path.sep: /, os.EOL: "\n"}
