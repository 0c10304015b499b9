"""Worksheets: hints for whoever fills one in, and grades for what is handed in.

Only the checker says whether a step is true. This package decides whether true steps do what a worksheet asks.
"""
