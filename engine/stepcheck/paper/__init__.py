"""Read a LaTeX or Markdown paper: files → tokens → passages → chains → steps over written terms."""
