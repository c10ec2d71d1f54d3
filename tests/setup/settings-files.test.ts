import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { placeOf, setupHost, uninstallHost } from "@bridge-harness/install/internal";
import { describe, expect, test } from "vitest";
import { builtInAdapters } from "../../packages/cli/src/hosts.ts";
import { newAccount, snapshot } from "./account.ts";

const jsonSample = ({ kind, at }) => {
  const [first, ...rest] = kind === "json" ? at.slice(0, -1) : at;
  const theirs = rest.reduceRight(
    (inner, key) => `{ "${key}": ${inner} }`,
    kind === "json" ? '{ "other": {} }' : '["other"]',
  );
  const beside = first === undefined ? "" : `\t"${first}": ${theirs}, /* another tool's */\n`;
  return { own: `{\n\t// mine\n${beside}\t"theme": "dark"\n}\n`, broken: '{\n  "theme": "dark"\n  "font": 1\n}\n' };
};

/** What a person may have in a file that setup edits, and a form of it with a mistake on line 3. */
const samples = {
  json: jsonSample,
  "json-item": jsonSample,
  toml: () => ({
    own: '# mine\nmodel = "m"\n\n[mcp_servers.other] # a tool\ncommand = "x"\n',
    broken: "# mine\n\na = = 1\n",
  }),
  block: ({ name }) => ({ own: "# Mine\n\nBe brief.\n", broken: `# Mine\n\n<!-- BEGIN ${name} -->\n` }),
};

const cases = (await builtInAdapters()).flatMap((adapter) =>
  (adapter.userOnly ? ["user"] : ["user", "project"]).map((scope) => [adapter.name, scope, adapter]),
);

describe.each(cases)("%s, for the %s", (_, scope, adapter) => {
  async function account() {
    const box = await newAccount();
    const place = placeOf({ env: box.env, project: scope === "project" ? box.cwd : undefined });
    const changes = await adapter.install({ ...place, files: adapter.files(place), node: "node", packageFolder: "/p" });
    const shared = new Map(
      changes.flatMap((change) => (change.kind === "file" ? [] : [[change.path, samples[change.kind](change)]])),
    );
    return { box, place, changes, shared };
  }

  test("setting up twice and uninstalling leaves comments, other entries, CRLF, a BOM and links as they were", async () => {
    const { box, place, changes, shared } = await account();
    await box.write(join(adapter.files(place).folder, "mine.txt"), "mine");
    for (const [index, [path, { own }]] of [...shared].entries()) {
      const target = await box.write(`dotfiles/${index}`, `\uFEFF${own.replaceAll("\n", "\r\n")}`);
      chmodSync(target, 0o640);
      mkdirSync(dirname(path), { recursive: true });
      symlinkSync(target, path);
    }
    const before = snapshot(box);

    expect(await setupHost(adapter, place)).toEqual(changes.map(() => expect.objectContaining({ action: "added" })));
    const after = snapshot(box);
    for (const path of shared.keys()) {
      expect(after[path]).toBe(before[path]);
      expect(readFileSync(path, "utf8")).toMatch(/^\uFEFF[\s\S]*mine/i);
      expect(readFileSync(path, "utf8")).not.toMatch(/[^\r]\n/);
    }
    expect(await setupHost(adapter, place)).toEqual(
      changes.map(() => expect.objectContaining({ action: "unchanged" })),
    );
    expect(snapshot(box)).toEqual(after);

    await uninstallHost(adapter.name, place);
    expect(snapshot(box)).toEqual(before);
  });

  test("a malformed or read-only file is named with the cause, and nothing is touched", async () => {
    const { box, place, changes, shared } = await account();
    const refuses = async (path, cause, options?) => {
      const before = snapshot(box);
      const error = await setupHost(adapter, place, options).catch((error) => error);
      expect(error.message).toContain(path);
      expect(error.message).toMatch(cause);
      expect(snapshot(box)).toEqual(before);
    };
    for (const [path, { own, broken }] of shared) {
      await refuses(await box.write(path, broken), /line 3/);
      await box.write(path, own);
    }
    const { path } = changes.find((change) => shared.has(change.path)) ?? changes[0];
    chmodSync(await box.write(path, shared.get(path)?.own ?? "mine"), 0o444);
    await refuses(path, /read-only/, { force: true });
  });
});
