import { relative } from "node:path";
import { loadInstructions } from "../config/instructions.ts";
import { memoryFile, readMemory, remember } from "../config/kept.ts";
import { unifiedDiff } from "../tools/files.ts";
import type { Command } from "./command.ts";

const initPrompt =
  "Study this project, then write AGENTS.md for the coding agents that will work in it: how to build, test and lint, " +
  "how the code is laid out, and the conventions that cannot be guessed. Keep it short, and state only what you " +
  "checked. If AGENTS.md or CLAUDE.md exists, improve that file instead.";

export const projectCommands: readonly Command[] = [
  {
    name: "diff",
    description: "Show this session's edits",
    atOnce: true,
    async run(_, { assistant: { session, extensions } }) {
      const changes = (await session.journal.changes()).filter(({ before, after }) => before !== after);
      const diffs = changes.map(({ path, before, after }) =>
        unifiedDiff(relative(extensions.setup.places.cwd, path), before, after),
      );
      return diffs.length > 0 ? { diff: diffs.join("") } : "This session has edited no file.";
    },
  },
  {
    name: "undo",
    description: "Undo the edits of the last turn that made any",
    async run(_, { assistant: { session, extensions } }) {
      const { restored, kept } = await session.journal.undo();
      const names = (paths: string[]) => paths.map((path) => relative(extensions.setup.places.cwd, path)).join(", ");
      if (restored.length > 0) session.notes.push(`[The person undid your last edits to ${names(restored)}.]`);
      const lines = [
        restored.length > 0 && `Restored ${names(restored)}.`,
        kept.length > 0 && `Left alone, as someone else changed them too: ${names(kept)}.`,
      ];
      return lines.filter(Boolean).join("\n") || "There are no edits to undo.";
    },
  },
  {
    name: "memory",
    hint: "[note]",
    description: "Show what is remembered of this project, or add a note",
    async run(note, { assistant }) {
      const { places } = assistant.extensions.setup;
      if (note) await remember(places, note);
      const instructions = (await loadInstructions(assistant.extensions.setup)).map(
        ({ file }) => `Instructions: ${file}`,
      );
      return [
        (await readMemory(places)) || "Nothing is remembered yet.",
        `Kept in ${memoryFile(places)}`,
        ...instructions,
      ].join("\n");
    },
  },
  { name: "init", description: "Have the agent write AGENTS.md", run: () => ({ text: initPrompt }) },
];
