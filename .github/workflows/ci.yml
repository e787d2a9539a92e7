name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - run: .ci/run
      - uses: ./
        if: ${{ !cancelled() && hashFiles('build/tests.xml') != '' }}
        with:
          reports: build/tests.xml
