"""From scripts to verdicts: scopes, budgets and worker processes."""
