name: CI
on: [push, pull_request]
jobs:
  test:
    runs-on: [self-hosted, linux]
    env:
      DISPATCHD_SIGNING_KEY: ${{ secrets.SANDBOX_SIGNING_KEY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -e '.[test]'
      - run: pytest --junitxml=report.xml
