# Save this as .github/workflows/stepcheck.yml, with the address of stepcheck's repository and your own folder.
name: stepcheck
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "git+https://example.com/OWNER/stepcheck.git@REVISION"
      - run: stepcheck check --format github derivations
      - run: stepcheck report derivations -o derivations.html
      - uses: actions/upload-artifact@v4
        with:
          name: derivations
          path: derivations.html
