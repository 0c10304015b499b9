"""The language server: the checker's verdicts, and help with names, in any editor."""
