import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

export const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const read = (path: string) => readFileSync(inRepository(path), "utf8");
export const tracked = (...patterns: string[]) =>
  execFileSync("git", ["ls-files", ...patterns], { cwd: inRepository(""), encoding: "utf8" })
    .trim()
    .split("\n");

/** Padded, as the formatter would have it. */
function tableOf(cells: string[][]): string {
  const rows = cells.map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const [head, ...body] = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])));
  return [head, widths.map((width) => "-".repeat(width)), ...body].map((row) => `| ${row.join(" | ")} |\n`).join("");
}

/** The page must have each of these as the first table under its heading. `--update` writes them there. */
export async function expectTables(page: string, tables: Record<string, string[][]>) {
  let text = read(page);
  for (const [heading, rows] of Object.entries(tables)) {
    const start = text.indexOf(`# ${heading}\n`);
    expect(start, `the heading "${heading}" in ${page}`).toBeGreaterThanOrEqual(0);
    text = text.slice(0, start) + text.slice(start).replace(/(^\|.*\n)+/m, () => tableOf(rows));
  }
  await expect(text).toMatchFileSnapshot(inRepository(page));
}
