"""Abstract interpretation of the IR, with a summary for each function and kind of input."""
