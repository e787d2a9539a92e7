name: CI
on: [push, pull_request]
jobs:
  e2e:
    runs-on: [self-hosted, linux]
    strategy:
      matrix:
        spec: [api, cards, editor, move, search, badges]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm install
      - run: CHROMIUM_PATH=$(command -v chromium) npx playwright test tests/${{ matrix.spec }}.spec.js
