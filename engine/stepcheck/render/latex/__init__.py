"""Terms and users' text as LaTeX."""

from stepcheck.render.latex.terms import latex_text

__all__ = ["latex_text"]
