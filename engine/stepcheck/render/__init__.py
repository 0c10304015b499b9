"""From terms and verdicts to what people and programs read: script text, LaTeX, the terminal, JSON and reports."""
