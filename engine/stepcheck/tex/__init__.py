"""LaTeX formulas to written terms: text → tokens → lexemes → neutral syntax → phrases → terms."""
