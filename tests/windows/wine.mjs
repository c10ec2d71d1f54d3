// A Windows machine for the cases in this folder: Wine, the Windows build of Node, and a copy of the built packages.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cp, rm, symlink, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { copyPackage } from "@bridge-harness/install/internal";
import { createSandbox, hosts, installOnce, provideProgram } from "@bridge-harness/testing";

const execute = promisify(execFile);
const checkout = join(import.meta.dirname, "..", "..");

/** The locked version of the last package in a chain, each of which needs the next. */
function locked(...chain) {
  const find = (from, name) => createRequire(from).resolve(`${name}/package.json`);
  return JSON.parse(readFileSync(chain.reduce(find, import.meta.filename), "utf8")).version;
}

export async function provideWindows() {
  const [wine, ld] = [await provideProgram("wine"), await provideProgram("ld")];
  await hosts.pi.provide();
  return { wine, ld, node: await provideWindowsNode(), modules: await provideWindowsModules() };
}

function provideWindowsNode() {
  return installOnce("windows-node-22", async (folder) => {
    await rm(folder, { recursive: true });
    const flags = ["-qy", "--override-channels", "-c", "conda-forge", "--platform", "win-64"];
    await execute("micromamba", ["create", ...flags, "-p", folder, "nodejs=22"]).catch((cause) => {
      throw new Error(`The tests get Node for Windows from conda-forge, with micromamba: ${cause.message}`);
    });
  });
}

/** The libraries that hold native code, as npm installs them on Windows. */
function provideWindowsModules() {
  const versions = {
    vitest: locked("vitest"),
    vite: locked("vitest", "vite"),
    rolldown: locked("vitest", "vite", "rolldown"),
    libsql: JSON.parse(readFileSync(join(checkout, "tests/node_modules/libsql/package.json"), "utf8")).version,
  };
  return installOnce(`windows-modules-${Object.values(versions).join("-")}`, async (cwd) => {
    await writeFile(join(cwd, "package.json"), JSON.stringify({ dependencies: versions }));
    const flags = ["--os=win32", "--cpu=x64", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    await execute("npm", ["install", "--prefix", cwd, ...flags], { cwd });
  });
}

/** `vitest(args)` runs the cases there, and `close()` ends all that runs under this Wine. */
export async function startWindows() {
  const { wine, ld, node, modules } = await provideWindows();
  const box = await createSandbox({ env: { WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree=;mshtml=" } });
  const drive = join(box.root, "wine", "drive_c");
  const copy = join(drive, "checkout");
  box.env.WINEPREFIX = join(box.root, "wine");
  box.env.BRIDGE_TEST_TOOLS = `Z:${dirname(node)}`;

  /** Node for Windows cannot write to a Unix pipe, and Wine's services would keep one open. */
  async function run(argv, cwd) {
    const log = join(box.root, "output.txt");
    const { code } = await box.run(["/bin/sh", "-c", '"$@" </dev/null >"$0" 2>&1', log, ...argv], { cwd });
    return { code, output: readFileSync(log, "utf8") };
  }
  async function must(...argv) {
    const { code, output } = await run(argv);
    if (code !== 0) throw new Error(`${argv.join(" ")} failed: ${output}`);
  }

  try {
    await must(wine, "winecfg", "-v", "win10");
    // Code written in Rust needs this library, which Wine 8 lacks. Its one function is that of an older library.
    const library = join(drive, "windows", "system32", "bcryptprimitives.dll");
    const definition = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n";
    if (!existsSync(library)) {
      await must(ld, "-m", "i386pep", "--shared", "-e", "0", "-o", library, await box.write("library.def", definition));
    }
    await symlink(node, join(drive, "nodejs"));
    await copyCheckout(copy, modules);
  } catch (error) {
    await box.close();
    throw error;
  }
  return {
    box,
    copy,
    /** Runs the command from a Unix shell, with its output in a file. */
    bridge: (...args) =>
      run([wine, "C:\\nodejs\\node.exe", "node_modules/@bridge-harness/cli/dist/main.js", ...args], copy),
    vitest(...args) {
      const config = ["--config", "tests/windows/vitest.config.mjs"];
      return run([wine, "C:\\nodejs\\node.exe", "node_modules/vitest/vitest.mjs", "run", ...config, ...args], copy);
    },
    close: () => box.close(),
  };
}

/** Wine does not tell Node where a link leads, so pnpm's folders of links are laid out as npm would. */
async function copyCheckout(copy, modules) {
  const packages = ["packages/cli", "packages/testing", "tests/node_modules/cmd-shim"];
  for (const folder of packages) await copyPackage(pathToFileURL(join(checkout, folder, "package.json")).href, copy);
  await cp(join(modules, "node_modules"), join(copy, "node_modules"), { recursive: true });
  for (const folder of ["windows", "embedded"]) {
    await cp(join(checkout, "tests", folder), join(copy, "tests", folder), { recursive: true });
  }
  await writeFile(join(copy, "package.json"), '{ "type": "module" }\n');
}
