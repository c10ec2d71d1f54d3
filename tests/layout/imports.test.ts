import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderCycles, importCycles } from "./cycles.ts";
import { hostsNamedOutsideAdapters } from "./host-names.ts";
import { layoutViolations } from "./imports.ts";

test("every import in the repository follows the layout", () => {
  expect(layoutViolations(join(import.meta.dirname, "..", ".."))).toEqual([]);
});

test("no files of a package import each other in a circle", () => {
  expect(importCycles(join(import.meta.dirname, "..", ".."))).toEqual([]);
});

test("no folders of a package import each other in a circle", () => {
  expect(folderCycles(join(import.meta.dirname, "..", ".."))).toEqual([]);
});

test("only the adapters know a host by name", () => {
  expect(hostsNamedOutsideAdapters(join(import.meta.dirname, "..", ".."))).toEqual([]);
});

const violationsWith = (file, content) => layoutViolations(treeWith({ [file]: content }));

function treeWith(files) {
  const root = mkdtempSync(join(tmpdir(), "bridge-layout-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const folder of [
    "packages/core",
    "packages/connect",
    "packages/kit",
    "packages/testing",
    "brokers/ws",
    "adapters/a",
    "adapters/b",
  ]) {
    write(`${folder}/package.json`, JSON.stringify({ name: `@x/${folder.split("/")[1]}` }));
    write(`${folder}/src/index.ts`, "");
  }
  for (const [file, content] of Object.entries(files)) write(file, content);
  return root;
}

test.each([
  ["packages/core/src/a.ts", 'import { a } from "@x/ws";', "imports run one way"],
  ["packages/core/src/a.ts", 'import type {\n  A,\n  B,\n} from "@x/kit/hooks";', "imports run one way"],
  ["packages/kit/src/a.ts", 'const a = await import("@x/a");', "imports run one way"],
  ["adapters/a/src/deep/a.ts", 'export * from "@x/b";', "imports run one way"],
  ["adapters/a/package.json", '{"name":"@x/a","dependencies":{"@x/b":"1"}}', "imports run one way"],
  ["adapters/a/src/a.ts", 'import "@x/ws";', "an adapter knows no broker"],
  ["adapters/a/src/a.ts", 'import { b } from "../../b/src/index.ts";', "it leaves the package"],
  ["packages/connect/src/a.ts", 'import { ws } from "@x/ws";', "brokers load lazily"],
  ["packages/kit/src/a.ts", 'import { a } from "@x/testing";', "only tests use the testing package"],
  ["packages/testing/src/broker/a.ts", 'import { a } from "@x/kit";', "the broker suite needs only the core"],
])("the check fails on %s with %j", (file, content, reason) => {
  expect(violationsWith(file, content)).toEqual([expect.stringMatching(`^${file} .*: ${reason}$`)]);
});

test("connect may load a broker lazily and name its types", () => {
  expect(
    violationsWith("packages/connect/src/a.ts", 'import type { A } from "@x/ws";\nawait import("@x/ws");'),
  ).toEqual([]);
});

test.each(['import { a } from "../a.ts";', 'import type { A } from "../a.ts";', 'await import("../a.ts");'])(
  "the check finds a circle that %s closes",
  (line) => {
    const [a, b] = ["packages/kit/src/a.ts", "packages/kit/src/deep/b.ts"];
    expect(importCycles(treeWith({ [a]: 'export * from "./deep/b.ts";', [b]: line }))).toEqual([
      `${a} -> ${b} -> ${a}`,
    ]);
  },
);

test("the check finds a circle of folders whose files form none", () => {
  const tree = treeWith({
    "packages/kit/src/mail/a.ts": 'import "../wake/deep/b.ts";',
    "packages/kit/src/wake/deep/b.ts": "",
    "packages/kit/src/wake/c.ts": 'import "../mail/d.ts";',
    "packages/kit/src/mail/d.ts": "",
  });
  expect([importCycles(tree), folderCycles(tree)]).toEqual([[], [expect.stringMatching(/mail -> .*wake -> .*mail/)]]);
});

test("the check finds a host's name or variable, and not a word that holds one", () => {
  const lines = [
    "env.CODEX_THREAD_ID;",
    "// As in Pi.",
    "isClaude();",
    "api(Math.PI, pipe, compare, decline, cursor);",
  ];
  const tree = treeWith({ "packages/kit/src/a.ts": lines.join("\n"), "adapters/a/src/a.ts": lines.join("\n") });
  expect(hostsNamedOutsideAdapters(tree)).toEqual(
    lines.slice(0, 3).map((line, at) => `packages/kit/src/a.ts:${at + 1}: ${line}`),
  );
});
