"""What coding clients share: a main conversation, permission rules, a sandbox, hooks and skills."""
