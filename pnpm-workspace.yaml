packages:
  - packages/*
  - brokers/*
  - adapters/*
  - scripts
  - examples
  - tests

# The tools are listed in scripts/package.json and linked into the root from there. If the root listed them,
# an install from the git URL would have npm fetch them all before pnpm does.
publicHoistPattern:
  - "@biomejs/biome"
  - "@changesets/cli"
  - "@types/node"
  - fast-check
  - publint
  - tsdown
  - turbo
  - typescript
  - vitest

catalog:
  "@agentclientprotocol/sdk": ^2.12.1
  "@modelcontextprotocol/sdk": ^1.32.3
  "@types/split2": ^4.2.3
  "@types/ws": ^8.18.2
  commander: ^14.0.3
  it-pushable: ^3.2.4
  libsql: ^0.5.29
  p-limit: ^7.3.3
  quick-lru: ^7.3.0
  split2: ^4.2.0
  ws: ^8.23.4
  zod: ^4.6.7

# The built-in agent does not offer the archive commands that load these native modules.
overrides:
  "just-bash>@mongodb-js/zstd": "-"
  "just-bash>node-liblzma": "-"
