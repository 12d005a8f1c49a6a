# Tests that make untrusted data safe for a kind of sink. Allowlists, schemas and full matches count for every kind, and
# are not listed here. A guard holds when one of its entries does on every path to the sink.
#
#   tests      `startswith`, `endswith`, `contains`, `in`, `is`, a regular expression's `match` or `search`, or the last
#              name of a library call, such as `is_relative_to`
#   outcome    what the test gave; true unless it says otherwise
#   operands   a pattern for the start of what it was tested against, with `{}` for a part that is not constant. Every
#              operand of a test that held must match it, and one operand of a test that failed
#   after      a pattern for a library call that the data went through before the test

formula:
  - {tests: [startswith, in], outcome: false, operands: "="}
  - {tests: [is], outcome: false, operands: string}
arithmetic:
  - {tests: [arithmetic]}
host:
  - {tests: [startswith], operands: "https?://[^/]+/"}
select:
  - {tests: [startswith], operands: "(?i)select|with|show|describe|explain|pragma"}
