"""Built-in operations: what a language's library functions and methods do, under neutral names.

`knowledge/data/LANGUAGE_builtins.yaml` says which function or method is which operation. A method's receiver is its
first argument. The words after an operation's name are its `detail`.
"""

from agentlint.code.engine.operations import callbacks, checks, collections, objects, reflection, texts
from agentlint.code.engine.operations.registry import OPERATIONS

__all__ = ["OPERATIONS", "callbacks", "checks", "collections", "objects", "reflection", "texts"]
