name: CI
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install -r requirements.txt
      - run: pytest --junitxml=report.xml
        env:
          LENDERY_LINK_KEY: ${{ secrets.LENDERY_LINK_KEY }}
