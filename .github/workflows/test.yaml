name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # The oldest Node that a user may have, on Debian, whose packages the tests fetch.
    container: { image: "node:20-bookworm", options: --init }
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - uses: mamba-org/setup-micromamba@v3
        with: { init-shell: none }
      - run: bash .ci/run
      - run: npm run test:package
