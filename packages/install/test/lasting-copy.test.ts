import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkHost, installedHosts, placeOf, setupHost, uninstallHost } from "@bridge-harness/install/internal";
import { expect, onTestFinished, test } from "vitest";

/** An adapter as `npx` leaves it, whose two dependencies need different versions of a third. */
function npxCache() {
  const root = mkdtempSync(join(tmpdir(), "bridge copy "));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const cache = join(root, "_npx", "node_modules");
  const write = (path, text) => {
    mkdirSync(dirname(join(cache, path)), { recursive: true });
    writeFileSync(join(cache, path), text);
  };
  const publish = (folder, version, code, needs = []) => {
    const dependencies = Object.fromEntries(needs.map((name) => [name, "*"]));
    const manifest = { name: folder.split("node_modules/").at(-1), version, exports: "./index.js", dependencies };
    write(`${folder}/package.json`, JSON.stringify({ ...manifest, optionalDependencies: { "other-platform": "*" } }));
    write(`${folder}/index.js`, code);
  };
  const release = (version) =>
    publish("@acme/host", version, `console.log("${version}", require("a"), require("b"))`, ["a", "b"]);
  release("1.0.0");
  publish("a", "1.0.0", 'module.exports = require("c")', ["c"]);
  publish("b", "1.0.0", 'module.exports = require("c")', ["c"]);
  publish("c", "1.0.0", 'module.exports = "old"');
  publish("b/node_modules/c", "2.0.0", 'module.exports = "new"');
  publish("unrelated", "1.0.0", "");

  const place = placeOf({ env: { HOME: root, BRIDGE_HOME: join(root, "bridge") } });
  const adapter = (name) => ({
    name,
    title: name,
    launch: [name, "--interactive"],
    module: pathToFileURL(join(cache, "@acme/host/index.js")).href,
    files: () => ({ folder: join(root, name) }),
    install: ({ files, packageFolder }) => [{ kind: "file", path: join(files.folder, "path"), value: packageFolder }],
  });
  const installed = async () => (await installedHosts(place.env))[0];
  return { cache, place, adapter, release, installed };
}

const run = ({ node, packageFolder }) => execFileSync(node, [join(packageFolder, "index.js")], { env: {} }).toString();

test("what a host is pointed at still runs once the npx cache is cleared", async () => {
  const { cache, place, adapter, installed } = npxCache();
  await setupHost(adapter("one"), place);
  rmSync(cache, { recursive: true });
  const host = await installed();
  expect(run(host)).toBe("1.0.0 old new\n");
  expect(host.launch).toEqual(["one", "--interactive"]);
  expect(existsSync(join(host.packageFolder, "..", "..", "unrelated"))).toBe(false);
});

test("an upgrade keeps the path, and the build that running agents use", async () => {
  const { place, adapter, release, installed } = npxCache();
  const builds = [];
  for (const version of ["1.0.0", "2.0.0", "3.0.0"]) {
    release(version);
    const [{ action }] = await setupHost(adapter("one"), place);
    expect(action).toBe(version === "1.0.0" ? "added" : "unchanged");
    expect(run(await installed())).toBe(`${version} old new\n`);
    builds.push(realpathSync((await installed()).packageFolder));
  }
  expect(builds.map((build) => existsSync(build))).toEqual([false, true, true]);
});

test("a damaged copy is found by the check and mended by setup", async () => {
  const { place, adapter, installed } = npxCache();
  await setupHost(adapter("one"), place);
  rmSync(join((await installed()).packageFolder, "..", "..", "a"), { recursive: true });
  expect(await checkHost(adapter("one"), place)).toMatchObject([
    { status: "failure", message: expect.stringContaining("cannot load") },
  ]);
  await setupHost(adapter("one"), place);
  expect(await checkHost(adapter("one"), place)).toMatchObject([
    { status: "ok" },
    { status: "warning", message: expect.stringContaining("only its files were checked") },
  ]);
});

test("the copy goes with the last host that uses it", async () => {
  const { place, adapter, installed } = npxCache();
  await setupHost(adapter("one"), place);
  await setupHost(adapter("two"), place);
  await uninstallHost("one", place);
  expect(run(await installed())).toBe("1.0.0 old new\n");
  await uninstallHost("two", place);
  expect(readdirSync(place.env.BRIDGE_HOME, { recursive: true }).sort()).toEqual(["adapters", "installs"]);
});
