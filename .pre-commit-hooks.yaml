- id: stepcheck
  name: stepcheck
  description: Check every step of the .deriv scripts that a commit changes.
  entry: stepcheck check
  language: python
  files: \.deriv$
  require_serial: true  # it starts its own workers
- id: stepcheck-papers
  name: stepcheck (papers)
  description: Look for refuted steps in the LaTeX and Markdown files that a commit changes.
  entry: stepcheck check
  language: python
  files: \.(tex|md)$
  require_serial: true
