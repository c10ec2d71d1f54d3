import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { packagesIn } from "./imports.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));
const prose = (path: string) => readFileSync(path, "utf8").replace(/^```.*?^```/gms, "");
const anchors = (path: string) =>
  [...prose(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link within the docs leads to a file and a heading that exist", () => {
  const pages = execFileSync("git", ["ls-files", "*.md"], { cwd: root, encoding: "utf8" }).trim().split("\n");
  const broken = pages.flatMap((page) =>
    [...prose(resolve(root, page)).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = resolve(root, ...(file ? [dirname(page), file] : [page]));
      return existsSync(target) && (!anchor || anchors(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(pages).toContain("README.md");
  expect(broken).toEqual([]);
});

test("the architecture page names every package, and none that is gone", () => {
  const named = prose(resolve(root, "docs/internals/architecture.md")).match(
    /(?<=`)(packages|brokers|adapters)\/[\w-]+(?=`)/g,
  );
  expect(new Set(named)).toEqual(new Set(packagesIn(root).map(({ folder }) => folder)));
});

test("CONTRIBUTING.md names every function and class that a built-in adapter takes from the adapters' packages", () => {
  const sources = execFileSync("git", ["ls-files", "adapters/*/src/*"], { cwd: root, encoding: "utf8" }).trim();
  const imports = /import \{([^}]*)\} from "@bridge-harness\/(?:kit|install|headless|mcp|skills)"/g;
  const used = sources
    .split("\n")
    .flatMap((file) => [...readFileSync(resolve(root, file), "utf8").matchAll(imports)])
    .flatMap(([, names]) => names.split(",").map((name) => name.trim()))
    .filter((name) => /^\w+$/.test(name));
  const guide = readFileSync(resolve(root, "CONTRIBUTING.md"), "utf8");
  expect(used).toContain("Membership");
  expect([...new Set(used)].filter((name) => !new RegExp(`\`(new )?${name}\\b`).test(guide))).toEqual([]);
});
