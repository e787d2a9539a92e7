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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 2
      - run: .ci/run
      - uses: ./
        if: ${{ !cancelled() && hashFiles('build/tests.xml') != '' }}
        with:
          reports: build/tests.xml
