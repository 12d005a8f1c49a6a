# Guards that make untrusted data safe for a kind of sink. Allowlists, schemas, patterns and the removal of a character
# count for every kind, and are not listed here. A guard holds when one of its entries does on every path to the sink.
#
#   tests      `startswith`, `endswith`, `contains`, `in`, `is`, `equals` (a constant, a setting or a member of a set),
#              `same` (another form of itself), a regular expression's `match` or `search`, or the last name of a
#              library call, such as `is_relative_to`
#   outcome    what the test gave, or `any`; true unless it says otherwise
#   operands   a pattern for the start of what it was tested against, with `{}` for a part that is not constant
#   after      a pattern for the last names of the calls and members that the tested value went through, space-separated
#   through    in place of a test: a pattern for the last name of a sanitizer
#   calls      in place of a test: patterns for calls that all get the argument, anywhere in the tool

formula:
  - {tests: [startswith, in], outcome: false, operands: "="}
  - {tests: [is], outcome: false, operands: string}
arithmetic:
  - {tests: [arithmetic]}
host:
  - {tests: [startswith], operands: "https?://[^/]+/"}
select:
  - {tests: [startswith], operands: "(?i)select|with|show|describe|explain|pragma"}

# What is left holds none of the argument's text, or is not text.
constant:
  - through: hexdigest|digest|uuid[345]|UUID|strftime|strptime|fromisoformat|isoformat|timedelta|timestamp|ip_address|ip_network|ObjectId|slugify|suffix|extname|read|readline|readlines|guess_extension|mkdtemp|mkstemp|NamedTemporaryFile|BytesIO|StringIO|encodeURIComponent|urlencode

query:
  - through: Identifier|Literal|Placeholder|bindparams?|literal|mogrify|quote\w*|\w*escape\w*|escapeId|format_query_value
  - through: select|insert|update|delete|where|filter|filter_by|values|like|ilike|in_|order_by
  - {tests: [is], operands: Composable}
parsed query:
  - calls: ['^(sqlglot|pglast|sqlparse|node-sql-parser|pgsql-ast-parser)\b.*\.(parse\w*|astify|whiteListCheck|split)$']
only select:
  - {tests: [startswith], operands: "(?i)select"}
weak query:
  - {tests: [startswith, match, search, contains], outcome: any, operands: '(?i).*\b(select|insert|update|delete|drop|create|merge)\b|.*\\b\W*(select|insert|drop|delete|\{\})'}
  - {tests: [equals], outcome: any, after: '(upper|lower).* split|split.* (upper|lower)'}

path:
  - {tests: [is_relative_to, relative_to], after: &resolved '\b(resolve|realpath|realpathSync|abspath|normpath|normalize)\b'}
  - {tests: [startswith], operands: '.+[/\\]$', after: *resolved}
  - {tests: [equals], after: '\b(resolve|realpath|realpathSync|abspath|normpath|normalize)( \1| Path)?( commonpath| parent| dirname|$)'}
  - {tests: [equals], after: '\b(resolve|realpath|abspath|normpath)\b.* commonpath'}
  - {tests: [contains], operands: '\{\}', after: '\bresolve\b.* parents'}
  - {tests: [startswith], outcome: false, operands: '\.\.', after: '\b(relpath|relative)\b'}
  - {tests: [same], after: '\b(basename|name)$'}
  - through: basename|name|stem|with_name|secure_filename|safe_join|sanitize_filename|sanitize|filenamify
# It starts with a marker that is no folder's name, so it names no file unless `..` is collapsed first.
marked path:
  - {tests: [startswith], operands: '<\w'}
# No guard: a path that may start from the home folder is not one that the tool keeps under a folder of its own.
home path:
  - {tests: [startswith], operands: '~'}
relative:
  - {tests: [isabs, is_absolute, isAbsolute], outcome: false}
no parents:
  - {tests: [contains, in], outcome: false, operands: '\.\.$'}
  - {tests: [startswith], outcome: false, operands: '\.\.', after: '\b(normpath|normalize)\b'}
weak path:
  - {tests: [startswith], operands: '\{\}|\.?/\w'}
  - {tests: [is_relative_to, relative_to]}
  - {tests: [contains, in, startswith], outcome: false, operands: '\.\.'}
  - {tests: [equals], after: commonp}

url:
  - {tests: [startswith], operands: 'https?://[^/]+/|\{\}/'}
  - {tests: [match, fullmatch], operands: '\^?https\??:\\?/\\?/(?!\.|\[\^|\\S)[^/]*\\\.[^/]*/'}
  - {tests: [equals], after: '\b(hostname|netloc|host|origin)\b'}
  - {tests: [endswith], operands: '\.', after: '\b(hostname|netloc|host)\b'}
  - through: pathname|realpath|realpathSync|abspath
  - calls: ['getaddrinfo|gethostbyname|\bdns\b.*(resolve|lookup)']
# It starts with a slash, which ends a host that stands before it.
url path:
  - {tests: [startswith], operands: '/'}
weak url:
  - {tests: [startswith], operands: 'https?://\w|\{\}'}
  - {tests: [equals, endswith, startswith, contains, match, search], outcome: any, after: '\b(hostname|netloc|host)\b'}
  - {tests: [contains, startswith, search, match], outcome: false, operands: '.*(localhost|127\\?\.|169\\?\.254)'}
  - calls: ['^(ipaddr|private-ip|is-(private|local)|ip\.is(Private|Public|Loopback)|netaddr|net\.isIP)']

options:
  - through: resolve|realpath|abspath|absolute|hexsha
  - {tests: [equals], after: '\b(scheme|protocol)\b'}
  - {tests: [exists, is_file, is_dir, isfile, isdir, existsSync]}
  - calls: ['\.rev_parse$']
weak options: []

expression:
  - {tests: [arithmetic]}
  - calls: ['^ast\.parse$', '\.(walk|visit|generic_visit|iter_child_nodes)$']
  - {tests: [is], outcome: any, after: '\bparse\b'}
weak expression: []
weak template: []
object:
  - calls: ['\.(compare_digest|timingSafeEqual)$']
weak object: []
