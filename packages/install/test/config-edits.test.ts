import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { applyChanges, type Place, placeOf } from "@bridge-harness/install/internal";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { afterEach, beforeEach, describe, expect, test } from "vitest";

let folder: string;
let place: Place;
let path: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "bridge edits "));
  mkdirSync(join(folder, "home"));
  place = placeOf({ env: { HOME: join(folder, "home"), BRIDGE_HOME: join(folder, "bridge") } });
  path = join(place.root, "settings");
});
afterEach(() => rmSync(folder, { recursive: true }));

const apply = async (changes, options?, owner = "test") =>
  (await applyChanges(owner, changes, place, options)).map((outcome) => outcome.action);
const text = () => readFileSync(path, "utf8");
const server = { command: 'C:\\a "b"\\node', args: ["mcp", "$& é"] };
const jsonChanges = () => [
  { kind: "json", path, at: ["servers", "bridge"], value: server },
  { kind: "json-item", path, at: ["permissions", "allow"], value: "send" },
  { kind: "json-item", path, at: ["permissions", "allow"], value: "read" },
];
const tomlChanges = () => [
  { kind: "toml", path, at: ["servers", "bridge"], value: server },
  { kind: "toml", path, at: ["delay"], value: 1 },
];
const blockChanges = () => [{ kind: "block", path, name: "bridge", value: "Be brief.\n\n$& stays." }];

const formats = {
  JSON: {
    changes: jsonChanges,
    check(content) {
      const errors = [];
      const settings = parse(content, errors, { allowTrailingComma: true });
      expect(errors).toEqual([]);
      expect(settings.servers.bridge).toEqual(server);
      expect(settings.permissions.allow.slice(-2)).toEqual(["send", "read"]);
    },
    samples: [
      "",
      "{}",
      "// only a comment\n",
      '{"a":1}',
      '{ "servers": {}, "permissions": { "allow": [] } }\n',
      '{\n\t"a": 1 // last, really\n}\n',
      '{\n    // why\n    "servers": {\n        "x": { "command": "x" }, /* a, b */\n    },\n}\n',
      '{\n  "permissions": {\n    "allow": ["mine"]\n  },\n  "servers": {\n    // none yet\n  }\n}',
      '{\n  "servers": { "old": 1 },\n  "servers": { "new": 1 }\n}\n',
    ],
  },
  TOML: {
    changes: tomlChanges,
    check: (content) =>
      expect(getStaticTOMLValue(parseTOML(content))).toMatchObject({ delay: 1, servers: { bridge: server } }),
    samples: [
      "",
      'model = "m" # mine',
      "#:schema ./config.json\n\n[a]\nb = 1\n",
      '# top\n[servers.other]\ncommand = "x"\n\n# bottom\n\n\n',
      'note = """\n[servers.bridge]\n"""\nservers.other.command = "x"\n\n[[list]]\nwhen = 2020-01-01\n',
    ],
  },
  Markdown: {
    changes: blockChanges,
    check: (content) => expect(content.replaceAll("\r", "")).toContain("\nBe brief.\n\n$& stays.\n"),
    samples: ["", "# Rules", "# Rules\n\n- one\n", "# Rules\n\n\n"],
  },
};

describe.each(Object.entries(formats))("%s", (_, { changes, check, samples }) => {
  const forms = samples.flatMap((sample) => [sample, `\uFEFF${sample.replaceAll("\n", "\r\n")}`]);
  test.each(forms)("adding twice and removing gives back the same bytes: %j", async (original) => {
    writeFileSync(path, original);
    await apply(changes());
    const added = text();
    check(added.replace(/^\uFEFF/, ""));
    if (original.includes("\r\n")) expect(added).not.toMatch(/[^\r]\n/);
    expect(new Set(await apply(changes()))).toEqual(new Set(["unchanged"]));
    expect(text()).toBe(added);
    await apply([]);
    expect(text()).toBe(original);
  });

  test("a file and folders that were made for it are removed with it", async () => {
    path = join(place.root, "a", "b", "settings");
    await apply(changes());
    check(text());
    await apply([]);
    expect(readdirSync(place.root)).toEqual([]);
  });
});

test.each(["# a\r\n# b\n", "# a\n# b\r\n", "# a\r# b\r"])(
  "mixed line endings come back as they were: %j",
  async (original) => {
    writeFileSync(path, original);
    await apply(blockChanges());
    await apply([]);
    expect(text()).toBe(original);
  },
);

test("any JSON layout comes back byte for byte", async () => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", " /* a, } */ ", " // b, ]\n");
  const pair = fc.tuple(gap, fc.constantFrom('"a"', '"b,"', '"//"'), gap, fc.json({ maxDepth: 1 }), gap);
  const object = fc
    .tuple(fc.array(pair, { minLength: 1, maxLength: 3 }), fc.constantFrom("", ","), gap)
    .map(
      ([pairs, comma, end]) => `{${pairs.map((p) => `${p[0]}${p[1]}:${p[2]}${p[3]}${p[4]}`).join(",")}${comma}${end}}`,
    );
  const property = fc.asyncProperty(object, async (original) => {
    writeFileSync(path, original);
    await apply(jsonChanges());
    formats.JSON.check(text());
    await apply([]);
    expect(text()).toBe(original);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("what the person adds afterwards, even right beside ours, stays", async () => {
  await apply(jsonChanges());
  writeFileSync(path, text().replace('"read"', '// mine\n"read", "mine"'));
  await apply([]);
  expect(parse(text())).toEqual({ permissions: { allow: ["mine"] } });
  expect(text()).toContain("// mine");
});

test("an item that the person already had is not taken away", async () => {
  writeFileSync(path, '{"permissions":{"allow":["send"]}}');
  await apply(jsonChanges());
  await apply([]);
  expect(text()).toBe('{"permissions":{"allow":["send"]}}');
});

test("keys that the host adds to our table go with it", async () => {
  writeFileSync(path, "a = 1\n");
  await apply(tomlChanges());
  writeFileSync(path, `${text()}\n[servers.bridge.tools.send]\nok = true\n\n# theirs\n[other]\nb = 2\n`);
  await apply([]);
  expect(text()).toBe("a = 1\n\n# theirs\n[other]\nb = 2\n");
});

test("an upgrade updates what it wrote and takes back what it no longer needs", async () => {
  await apply(jsonChanges());
  const next = [{ ...jsonChanges()[0], value: { command: server.command } }, jsonChanges()[2]];
  expect(await apply(next)).toEqual(["removed", "updated", "unchanged"]);
  expect(parse(text())).toEqual({ servers: { bridge: { command: server.command } }, permissions: { allow: ["read"] } });
});

test("somebody else's entry is refused, replaced with force, and put back on removal", async () => {
  writeFileSync(path, '{"servers":{"bridge":{"command":"old"}}}');
  await expect(apply(jsonChanges())).rejects.toThrow(/CONFLICT: servers\.bridge in .*settings.*--force/);
  await apply(jsonChanges(), { force: true });
  formats.JSON.check(text());
  await apply([]);
  expect(parse(text())).toEqual({ servers: { bridge: { command: "old" } } });
});

test("an edited file outlasts an upgrade and a removal, unless forced", async () => {
  const file = (value) => [{ kind: "file", path, value, optional: true }];
  await apply(file("one"));
  expect(await apply(file("two"))).toEqual(["updated"]);
  writeFileSync(path, "mine");
  expect(await apply(file("three"))).toEqual(["kept"]);
  expect(await apply([], { dryRun: true })).toEqual(["kept"]);
  expect(text()).toBe("mine");
  expect(await apply(file("three"), { force: true })).toEqual(["updated"]);
  expect(text()).toBe("three");
});

test("what two owners share stays until both have left", async () => {
  const shared = [{ kind: "file", path: join(place.root, "skills", "SKILL.md"), value: "text" }];
  await apply(shared, {}, "first");
  await apply(shared, {}, "second");
  await apply([], {}, "first");
  expect(existsSync(shared[0].path)).toBe(true);
  await apply([], {}, "second");
  expect(readdirSync(place.root)).toEqual([]);
});

test("a link stays a link, and a file keeps its mode", async () => {
  const target = join(folder, "dotfile");
  writeFileSync(target, "{}", { mode: 0o600 });
  symlinkSync(target, path);
  await apply(jsonChanges());
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o600);
  formats.JSON.check(readFileSync(target, "utf8"));
});

test("a dry run reports the changes and writes nothing", async () => {
  expect(await apply(jsonChanges(), { dryRun: true })).toEqual(["added", "added", "added"]);
  expect(readdirSync(folder, { recursive: true })).toEqual(["home"]);
});

test.each([
  ["broken JSON", '{\n"a": 1\n"b": 2}', jsonChanges, /comma expected on line 3/],
  ["a key of the wrong type", '{"servers": []}', jsonChanges, /servers on line 1 is not an object/],
  ["broken TOML", "a = 1\nb = = 2\n", tomlChanges, /line 2/],
  ["an inline TOML table", "servers = { a = 1 }\n", tomlChanges, /servers must be a \[table\]/],
  ["half a block", "<!-- BEGIN bridge -->\nmine\n", blockChanges, /line 1 has no <!-- END bridge -->/],
  ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), jsonChanges, /utf-8/],
  ["a read-only file", "{}", jsonChanges, /is read-only/, 0o444],
])("%s is named, and no file is touched", async (_, content, changes, cause, mode = 0o644) => {
  writeFileSync(path, content);
  chmodSync(path, mode);
  const error = await apply([{ kind: "file", path: `${path}2`, value: "" }, ...changes()]).catch((error) => error);
  expect(error.message).toMatch(cause);
  expect(error.message).toContain(path);
  expect(readFileSync(path)).toEqual(Buffer.from(content));
  expect(readdirSync(place.root)).toEqual(["settings"]);
});

test("a record from a newer version is refused and left as it is", async () => {
  await apply(blockChanges());
  const installs = join(folder, "bridge", "installs");
  const record = join(installs, readdirSync(installs)[0]);
  writeFileSync(record, '{"version":2}');
  await expect(apply([])).rejects.toThrow(/UNSUPPORTED_VERSION/);
  expect(readFileSync(record, "utf8")).toBe('{"version":2}');
});
