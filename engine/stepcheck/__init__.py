"""Check the equation chains of mathematical papers, step by step."""
