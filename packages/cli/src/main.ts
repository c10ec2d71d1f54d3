#!/usr/bin/env node
// Every agent starts `mcp`, so it does not pay for loading the other commands.
if (process.argv.length === 3 && process.argv[2] === "mcp") await (await import("./serve-tools.ts")).serveTools();
else await (await import("./program.ts")).run(process.argv);

export {};
