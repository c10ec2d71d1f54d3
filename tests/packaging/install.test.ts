import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hosts, prepareHost, startHost, startModel } from "@bridge-harness/testing";
import { publint } from "publint";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { withRepeats } from "../repeats.ts";
import { deliverThrough, newAccount } from "../setup/account.ts";
import { checkout, committedTree, freshMachine, must } from "./machine.ts";

const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const published = ["packages", "brokers", "adapters"]
  .flatMap((group) => readdirSync(join(checkout, group)).map((name) => join(group, name)))
  .filter((folder) => existsSync(join(checkout, folder, "package.json")))
  .map((folder) => ({ folder, ...json(join(checkout, folder, "package.json")) }));
const { version } = published.find(({ name }) => name === "@bridge-harness/cli");

// One machine downloads and builds for all of these tests. What it installs is then run by a user of its own.
let machine: Awaited<ReturnType<typeof freshMachine>>;
let repository: string;
let started: Awaited<ReturnType<typeof machine.run>>;
beforeAll(async () => {
  machine = await freshMachine();
  machine.env.TURBO_CACHE_DIR = join(machine.root, "turbo");
  repository = await committedTree(machine);
  await machine.write(".cursor/mcp.json", "{}");
  started = await machine.run(["npm", "start"], { cwd: repository });
}, 600_000);
afterAll(() => machine?.close());

const builtCommand = () => ["node", join(repository, "packages", "cli", "dist", "main.js")];

describe("npm start, with only Node and npm", () => {
  test("builds, shows a scripted exchange and the hosts found, and changes no settings", async () => {
    expect(started.code, started.stderr).toBe(0);
    expect(started.stdout).toMatch(/scripted[\s\S]*alice → bob[\s\S]*bob → alice[\s\S]*npm start -- setup cursor/);
    expect(readdirSync(join(machine.home, ".cursor"))).toEqual(["mcp.json"]);
    expect(readFileSync(join(machine.home, ".cursor", "mcp.json"), "utf8")).toBe("{}");
    await expect.poll(() => machine.processes()).toEqual([]);
  });

  test("with arguments runs the command where it was typed, and builds only what is missing", async () => {
    const start = (...args) => machine.run(["npm", "--silent", "--prefix", repository, "start", "--", ...args]);
    expect(await start("--version")).toMatchObject({ code: 0, stdout: `${version}\n`, stderr: "" });
    rmSync(join(repository, "packages", "skills", "dist"), { recursive: true });
    expect((await start("skills", "cursor", "--project")).code).toBe(0);
    expect(existsSync(join(machine.cwd, ".agents", "skills", "agent-bridge", "SKILL.md"))).toBe(true);
    expect((await start("setup", "no-such-host")).code).not.toBe(0);
  });
});

describe("the packed packages", () => {
  const tarball = (name) => {
    const { version } = published.find((each) => each.name === name);
    return join(machine.root, "packed", `${name.slice(1).replace("/", "-")}-${version}.tgz`);
  };
  beforeAll(async () => {
    const pnpm = ["npx", "--yes", json(join(repository, "package.json")).packageManager];
    const filters = published.flatMap(({ name }) => ["--filter", name]);
    await must(machine, [...pnpm, ...filters, "pack", "--pack-destination", join(machine.root, "packed")], {
      cwd: repository,
    });
  });

  test.each(published)("$name passes publint and ships its types and licences", async ({ name, folder }) => {
    const pack = { tarball: new Uint8Array(readFileSync(tarball(name))).buffer };
    expect((await publint({ pack, level: "warning" })).messages).toEqual([]);
    const files = (await must(machine, ["tar", "-tzf", tarball(name)])).split("\n");
    expect(files).toEqual(expect.arrayContaining(["package/LICENSE", "package/README.md", "package/dist/index.d.ts"]));

    const dist = join(repository, folder, "dist");
    const code = files
      .filter((file) => /^package\/dist\/.*\.js$/.test(file))
      .map((file) => readFileSync(join(dist, file.slice("package/dist/".length)), "utf8"));
    const bundled = new Set(
      [...code.join("\n").matchAll(/^\/\/#region .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map((match) => match[1]),
    );
    for (const library of bundled)
      expect(readFileSync(join(dist, "THIRD-PARTY-NOTICES.txt"), "utf8")).toContain(`\n${library} `);
  });

  const closure = (name) => {
    const { dependencies = {} } = published.find((each) => each.name === name);
    return new Set([
      name,
      ...Object.keys(dependencies)
        .filter((each) => each.startsWith("@bridge-harness/"))
        .flatMap((each) => [...closure(each)]),
    ]);
  };
  const adapters = published.filter(({ folder, bin }) => folder.startsWith("adapters") && bin);

  const isFirst = ({ name }) => /(pi|claude-code|codex)$/.test(name);

  test.each(
    withRepeats(
      adapters.filter(isFirst),
      adapters.filter((each) => !isFirst(each)),
    ),
  )("$name installs alone, sets itself up and wakes its host once the install is gone", async ({ name, bin }) => {
    const host = name.split("/")[1];
    const folder = join(machine.root, host);
    await must(machine, ["npm", "install", "--prefix", folder, ...[...closure(name)].map(tarball)]);
    const others = published.filter((each) => each.folder.startsWith("adapters") && each.name !== name);
    expect(others.filter((each) => existsSync(join(folder, "node_modules", each.name)))).toEqual([]);
    expect(Object.keys(bin)).toEqual([`bridge-harness-${host}`]);

    const box = await newAccount();
    const model = await startModel(() => ({ text: "Noted." }));
    box.defer(() => model.close());
    const program = hosts[host === "claude-code" ? "claude" : host];
    await prepareHost(box, program, model);
    await must(box, [join(folder, "node_modules", ".bin", `bridge-harness-${host}`), "setup"]);
    rmSync(folder, { recursive: true });

    const terminal = await startHost(box, program);
    if (program.needsFirstPrompt) await terminal.submit("Hello.");
    // Nothing else talks to the bridge until the adapter has started the broker from its own copy.
    await expect.poll(() => box.brokerPid()).toBeGreaterThan(0);
    const cli = builtCommand();
    const online = async () =>
      JSON.parse(await must(box, [...cli, "agents", "--json"])).find((agent) => agent.wakeable);
    await expect.poll(online, { interval: 500 }).toBeDefined();
    await must(box, [...cli, "send", "--to", (await online()).name, "from a tarball"]);
    await model.requested("from a tarball");
  });
});

describe("the git URL", () => {
  const url = () => `git+file://${repository}`;
  const cursorEntry = (box) => json(join(box.home, ".cursor", "mcp.json")).mcpServers.bridge;

  test("packs, installs globally with no registry, and delivers a message", async () => {
    const packed = (await must(machine, ["npm", "pack", "--silent", url()])).trim();
    const box = await newAccount();
    await must(box, ["npm", "install", "--global", "--offline", "--prefix", box.root, join(machine.cwd, packed)]);
    expect(await must(box, ["bridge-harness", "--version"])).toBe(`${version}\n`);
    for (const word of ["mcp", "setup", "skills"]) {
      expect(await must(box, [`bridge-harness-${word}`, "--help"])).toContain(`bridge-harness ${word}`);
    }
    await must(box, ["bridge-harness", "setup", "cursor"]);
    await deliverThrough(box, cursorEntry(box), ["bridge-harness"]);
  });

  test.each(withRepeats([], ["npx"]))("runs through %s, and what it set up outlasts its cache", async () => {
    await must(machine, ["npx", "--yes", url(), "setup", "cursor"]);
    const cache = join(machine.home, ".npm", "_npx");
    for (const name of readdirSync(cache)) {
      if (existsSync(join(cache, name, "node_modules", "bridge-harness")))
        rmSync(join(cache, name), { recursive: true });
    }
    await deliverThrough(machine, cursorEntry(machine), builtCommand());
  });

  test("installs into a project, as a command and as the library that the docs show", async () => {
    const cwd = join(machine.root, "app");
    await machine.write(join(cwd, "package.json"), { type: "module" });
    await must(machine, ["npm", "install", url()], { cwd });
    expect(await must(machine, ["npx", "--no", "--", "bridge-harness", "demo"], { cwd })).toContain("alice wakes");

    const [, example] = /```js\n([^`]+)```/.exec(
      readFileSync(join(repository, "packages", "install", "README.md"), "utf8"),
    );
    await machine.write(join(cwd, ".cursor", "mcp.json"), {});
    await must(machine, ["node", await machine.write(join(cwd, "example.js"), example)], { cwd });
    expect(json(join(cwd, ".cursor", "mcp.json")).mcpServers.weather.command).toBe("weather-server");
  });
});
