// The least that attaches text to a prompt of Gemini CLI.
const { readFileSync } = require("node:fs");

console.log(JSON.stringify({ hookSpecificOutput: { additionalContext: readFileSync(process.argv[2], "utf8") } }));
