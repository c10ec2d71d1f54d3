name: Release

# Keeps a pull request open that applies the pending changesets. Merging it publishes the new versions to npm.
# It is off until the repository has the variable RELEASE set to "true" and the secret NPM_TOKEN.
on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  release:
    if: vars.RELEASE == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          # The compatibility tests build each released commit.
          fetch-depth: 0
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: .ci/run
      - uses: changesets/action@v1
        with:
          version: pnpm changeset version
          publish: pnpm release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
