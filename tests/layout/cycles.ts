import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { importPattern, packagesIn, sourcesOf } from "./imports.ts";

/** Every circle of imports between the files of a package, a line each. Lazy and type-only imports count. */
export function importCycles(root) {
  const cycles = [];
  const visited = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" -> "));
    if (visited.has(file)) return;
    visited.add(file);
    const specifiers = [...readFileSync(join(root, file), "utf8").matchAll(importPattern)].map((match) => match[3]);
    for (const specifier of new Set(specifiers.filter((each) => /^\..*\.[jt]sx?$/.test(each)))) {
      visit(join(dirname(file), specifier), [...trail, file]);
    }
  }
  for (const { folder } of packagesIn(root)) for (const file of sourcesOf(root, folder)) visit(file, []);
  return cycles;
}
