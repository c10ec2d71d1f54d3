# Copy to .github/workflows/review.yml. Set the secrets, and the variable BRIDGE_HARNESS_URL to this project's git URL.
name: Review

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  review:
    # A fork's pull request gets no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Before the checkout, so that the change has no say in what is installed.
      - name: Install
        run: npm install --global @anthropic-ai/claude-code @openai/codex "./$(npm pack --silent "git+$URL")"
        working-directory: ${{ runner.temp }}
        env:
          URL: ${{ vars.BRIDGE_HARNESS_URL }}
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Review
        run: bridge-harness review "origin/$GITHUB_BASE_REF..HEAD" --host claude --host codex --markdown > "$RUNNER_TEMP/review.md"
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Comment
        if: ${{ !cancelled() }}
        run: if [ -s "$RUNNER_TEMP/review.md" ]; then gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/review.md"; fi
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
