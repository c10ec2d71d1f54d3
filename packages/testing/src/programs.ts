import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { promisify } from "node:util";
import { startChild } from "./child.ts";

const execute = promisify(execFile);

interface Sources {
  /** Other names that it goes by. */
  aliases?: string[];
  apt?: string;
  conda?: string;
  brew: string;
}

export type ProgramName =
  | "tmux"
  | "nats-server"
  | "mosquitto"
  | "openssl"
  | "curl"
  | "chromium"
  | "firefox-esr"
  | "zellij"
  | "ntfy"
  | "wine"
  | "ld"
  | "actionlint"
  | "systemd-analyze"
  | "zsh"
  | "fish";

const programs: Record<ProgramName, Sources> = {
  tmux: { apt: "tmux", conda: "tmux", brew: "tmux" },
  "nats-server": { apt: "nats-server", conda: "nats-server", brew: "nats-server" },
  mosquitto: { apt: "mosquitto", conda: "mosquitto", brew: "mosquitto" },
  openssl: { apt: "openssl", conda: "openssl", brew: "openssl" },
  curl: { apt: "curl", conda: "curl", brew: "curl" },
  chromium: { aliases: ["google-chrome", "chromium-browser"], apt: "chromium", brew: "--cask chromium" },
  "firefox-esr": { aliases: ["firefox"], apt: "firefox-esr", brew: "--cask firefox" },
  zellij: { conda: "zellij", brew: "zellij" },
  ntfy: { conda: "ntfy", brew: "ntfy" },
  actionlint: { conda: "actionlint", brew: "actionlint" },
  "systemd-analyze": { apt: "systemd", brew: "systemd" },
  zsh: { apt: "zsh", conda: "zsh", brew: "zsh" },
  fish: { apt: "fish", conda: "fish", brew: "fish" },
  wine: { apt: "wine wine64", brew: "--cask wine-stable" },
  ld: { apt: "binutils", brew: "binutils" },
};

/** The path of a program that tests need: the machine's own, else one installed from Debian or conda-forge. */
export async function provideProgram(name: ProgramName): Promise<string> {
  const { aliases = [], apt, conda, brew } = programs[name];
  const cached = [join(cacheFolder(), name, "bin"), join(cacheFolder(), name, "sbin")];
  const find = () => [name, ...aliases].map((candidate) => locate(candidate, cached)).find(Boolean);

  if (!find() && apt && (await mayUseApt())) await installWithApt(apt);
  if (!find() && conda && locate("micromamba")) await installWithConda(name, conda);
  const found = find();
  if (found) return found;

  const remedies = [
    apt && `sudo apt-get install ${apt}`,
    `brew install ${brew}`,
    conda && `micromamba create -y -c conda-forge -p "${join(cacheFolder(), name)}" ${conda}`,
  ];
  throw new Error(`The tests need ${name}. Install it with one of:\n  ${remedies.filter(Boolean).join("\n  ")}`);
}

/** The path of `command` from an exact version of an npm package, installed on first use. */
export async function provideNpmCommand(command: string, npmPackage: string, version: string): Promise<string> {
  const folder = await installOnce(`${command}-${version}`, async (cwd) => {
    await writeFile(join(cwd, "package.json"), '{ "private": true }\n');
    const flags = ["--prefix", cwd, "--no-audit", "--no-fund", "--loglevel=error"];
    const npm = startChild(["npm", "install", ...flags, `${npmPackage}@${version}`], cwd, process.env);
    npm.process.stdin.end();
    if ((await npm.exited).code !== 0) throw new Error(`npm could not install ${npmPackage}: ${npm.stderr}`);
  });
  return join(folder, "node_modules", ".bin", command);
}

export function provideBun(): Promise<string> {
  return provideNpmCommand("bun", "bun", "1.5.0");
}

/** A runtime for programs that need Node 22.19: this Node, else conda-forge's, else Bun, which npm alone can get. */
export async function provideNode22(): Promise<string> {
  if (process.versions.node.localeCompare("22.19", "en", { numeric: true }) >= 0) return process.execPath;
  if (!locate("micromamba")) return provideBun();
  return join(await installWithConda("node-22", "nodejs=22"), "bin", "node");
}

/** Outside the checkout, so that every clone and worktree shares it. */
function cacheFolder(): string {
  const { BRIDGE_TEST_TOOLS, XDG_CACHE_HOME } = process.env;
  return BRIDGE_TEST_TOOLS || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "bridge-harness", "test-tools");
}

/** Debian keeps servers in `/usr/sbin`, which is not on an ordinary user's `PATH`. */
function locate(name: string, moreFolders: string[] = []): string | undefined {
  const folders = [...(process.env.PATH?.split(delimiter) ?? []), "/usr/sbin", ...moreFolders];
  return folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
}

/**
 * The folder `name` among the tests' downloads, which `install` fills on first use. Each installer fills a folder of
 * its own and then links it, so racing or interrupted ones leave nothing half done.
 */
export async function installOnce(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const link = join(cacheFolder(), name);
  if (existsSync(link)) return link;
  await mkdir(cacheFolder(), { recursive: true });
  const folder = await mkdtemp(join(cacheFolder(), `.${name}-`));
  console.error(`Installing ${name} in ${cacheFolder()}`);
  try {
    await install(folder);
    await symlink(basename(folder), link, "junction");
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    if (!existsSync(link)) throw error;
  }
  return link;
}

function installWithConda(name: string, spec: string): Promise<string> {
  return installOnce(name, async (folder) => {
    // micromamba wants to create the folder itself.
    await rm(folder, { recursive: true });
    await execute("micromamba", ["create", "-qy", "--override-channels", "-c", "conda-forge", "-p", folder, spec]);
  });
}

function asRoot(...argv: string[]): Promise<unknown> {
  const command = ["DEBIAN_FRONTEND=noninteractive", ...argv];
  return process.getuid?.() === 0 ? execute("env", command) : execute("sudo", ["-n", "env", ...command]);
}

function mayUseApt(): Promise<boolean> {
  return asRoot("apt-get", "--version").then(
    () => true,
    () => false,
  );
}

/** A failure is reported and not thrown: conda-forge may have what this release of the distribution lacks. */
async function installWithApt(name: string): Promise<void> {
  const apt = (...args: string[]) => asRoot("apt-get", "-qy", "-o", "DPkg::Lock::Timeout=600", ...args);
  const report = (error: unknown) => console.error(String(error));
  console.error(`Installing ${name} with apt-get`);
  await apt("update").catch(report);
  await apt("install", "--no-install-recommends", ...name.split(" ")).catch(report);
}
