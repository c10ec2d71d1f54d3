name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          # The compatibility tests build each released commit.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # zellij, ntfy, actionlint and Node for Windows come from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: ${{ github.event_name == 'pull_request' && '.ci/run' || 'npm run test:all' }}

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: brew install tmux nats-server mosquitto && echo "$(brew --prefix)/sbin" >> "$GITHUB_PATH"
      - run: npm start
      - run: npm run test:quick

  windows:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm start
      - run: npm run test:windows
