#!/usr/bin/env node
process.argv.splice(2, 0, "setup");
await import("../main.ts");

export {};
