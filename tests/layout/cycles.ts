import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { importPattern, packagesIn, sourcesOf } from "./imports.ts";

/** Every circle of imports between the files of a package, a line each. Lazy and type-only imports count. */
export function importCycles(root) {
  return circlesOf(importsIn(root));
}

/**
 * The same between folders. A folder counts with all that lies in it, and is compared with the folders beside it.
 * Each step names one import that makes it.
 */
export function folderCycles(root) {
  const steps = importsIn(root).flatMap(([from, to]) => {
    const [a, b] = [from, to].map((file) => dirname(file).split("/"));
    const depth = a.findIndex((name, at) => name !== b[at]) + 1;
    if (depth === 0 || depth > b.length) return [];
    return [[a.slice(0, depth).join("/"), b.slice(0, depth).join("/"), `${from} imports ${to}`]];
  });
  return circlesOf(steps);
}

function importsIn(root) {
  return packagesIn(root)
    .flatMap(({ folder }) => sourcesOf(root, folder))
    .flatMap((file) =>
      [...readFileSync(join(root, file), "utf8").matchAll(importPattern)]
        .map((match) => match[3])
        .filter((specifier) => /^\..*\.[jt]sx?$/.test(specifier))
        .map((specifier) => [file, join(dirname(file), specifier)]),
    );
}

function circlesOf(steps) {
  const circles = [];
  const visited = new Set();
  const why = (from, to) => steps.find((step) => step[0] === from && step[1] === to)[2];
  function visit(place, trail) {
    if (trail.includes(place)) {
      const circle = [...trail.slice(trail.indexOf(place)), place];
      const reasons = circle.slice(1).flatMap((to, at) => why(circle[at], to) ?? []);
      circles.push([circle.join(" -> "), ...reasons].join("\n  "));
    }
    if (visited.has(place)) return;
    visited.add(place);
    const targets = steps.filter(([from]) => from === place).map(([, to]) => to);
    for (const to of new Set(targets)) visit(to, [...trail, place]);
  }
  for (const [from] of steps) visit(from, []);
  return circles;
}
