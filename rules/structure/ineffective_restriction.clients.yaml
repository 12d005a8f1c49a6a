# Config that was written for one client and copied to another.
client.foreign-event:
  message: "{client} has no `{event}` event, so the hooks under it never run."
  fix: Write `{meant}`, and check the hook's matcher and input against {client}'s.
client.foreign-tool:
  message: "{client} has no tool called `{entry}`, so this entry stops nothing."
  fix: Write `{meant}`.
client.unwrapped-event:
  message: The `{event}` hooks are not inside a `hooks` key, so {client} never runs them.
  fix: Move `{event}` into `hooks`.
client.flat-hook:
  message: This `{event}` handler is not inside a `hooks` list, so {client} never runs it.
  fix: Put it in a `hooks` list beside the matcher.
client.too-late:
  message: The `{event}` hook tries to block an event that cannot be blocked.
  fix: Move it to an event that comes before the tool call or the prompt.
