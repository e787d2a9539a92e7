name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  actions: read
  contents: read
  pull-requests: write

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: .ci/run
      - uses: ./
        if: ${{ !cancelled() && hashFiles('build/tests.xml') != '' }}
        with:
          reports: build/tests.xml

  # Most tests need Linux's sandbox or a POSIX shell, so each leg runs those that can pass there.
  # whyred's own action runs them, which also tries its install and its wrapper on that system.
  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            python: 3.x # the newest
            tests: -m 'not slow'
          - os: macos-latest
            python: "3.12"
            tests: tests/cli/test_wrapper.py tests/cli/test_windows.py tests/history tests/plumbing
          - os: windows-latest
            python: "3.12"
            tests: tests/cli/test_windows.py tests/ecosystems/test_native_formats.py
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --quiet --constraint constraints.txt '.[dev]'
      - run: whyred demo --probe --out "$RUNNER_TEMP/demo"
      - uses: ./
        with:
          name: ${{ matrix.os }}-${{ matrix.python }}
          run: pytest -q ${{ matrix.tests }}
