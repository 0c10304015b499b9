"""Guesses about hypergeometric terms, made as if there were no poles. They prove nothing."""
