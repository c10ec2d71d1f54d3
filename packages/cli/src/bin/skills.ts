#!/usr/bin/env node
process.argv.splice(2, 0, "skills");
await import("../main.ts");

export {};
