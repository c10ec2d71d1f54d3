name: Release

# Keeps a pull request open that applies the pending changesets. Merging it publishes the new versions to npm, which
# trusts this workflow by its file's name. It is off until the repository has the variable RELEASE set to "true".
on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  # The tests run other people's programs, so they are kept from the job that may publish.
  test:
    if: vars.RELEASE == 'true'
    uses: ./.github/workflows/ci.yml

  release:
    needs: test
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
      # pnpm exchanges this token for one that publishes.
      id-token: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: pnpm install --frozen-lockfile
      - uses: changesets/action@v1
        with:
          version: pnpm changeset version
          publish: pnpm release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
