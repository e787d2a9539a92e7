on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    env:
      TOLL_ZONE: Europe/Lisbon
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
      - run: go test -json -count=1 ./... > report.json
