packages:
  - packages/*
  - brokers/*
  - adapters/*
  - tests

catalog:
  "@modelcontextprotocol/sdk": ^1.32.3
  "@types/ws": ^8.18.2
  commander: ^14.0.3
  libsql: ^0.5.29
  ws: ^8.23.4
  zod: ^4.6.7

# The built-in agent does not offer the archive commands that load these native modules.
overrides:
  "just-bash>@mongodb-js/zstd": "-"
  "just-bash>node-liblzma": "-"
