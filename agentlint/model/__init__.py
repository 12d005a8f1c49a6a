"""Plain data types: what platforms declare, the linker resolves and rules judge."""
