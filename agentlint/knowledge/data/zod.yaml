# What Zod's types and string formats admit, as JSON Schema. A pattern is as wide as the format, or a little wider.
types:
  string: {type: string}
  number: &number {type: number}
  int: *number
  int32: *number
  bigint: *number
  date: *number
  boolean: &boolean {type: boolean}
  stringbool: *boolean
  "null": &nothing {type: "null"}
  undefined: *nothing
  void: *nothing

formats:
  url: {format: uri}
  httpUrl: {format: uri}
  email: {format: email, pattern: "^[\\w][\\w+'.-]*@[\\w.-]+$"}
  uuid: &hex {pattern: "^[0-9a-fA-F][0-9a-fA-F-]*$"}
  guid: *hex
  uuidv4: *hex
  uuidv7: *hex
  hex: *hex
  cuid2: &word {pattern: "^[0-9a-zA-Z]+$"}
  ulid: *word
  nanoid: {pattern: "^[\\w-]+$"}
  base64url: {pattern: "^[\\w=-]+$"}
  base64: {pattern: "^[\\w+/=]+$"}
  datetime: &time {pattern: "^[0-9][0-9TZ:+.-]*$"}
  date: *time
  time: *time
  ip: &address {pattern: "^[0-9a-fA-F:.]+$"}
  ipv4: *address
  ipv6: *address
  hostname: {pattern: "^\\w[\\w.-]*$"}
