import { join } from "node:path";
import {
  type Adapter,
  type Change,
  type CheckContext,
  type Finding,
  type HostFiles,
  loaderFile,
  type Place,
  type SetupContext,
} from "@bridge-harness/install";
import { skillIn } from "@bridge-harness/skills";
import { ompHeadless, piHeadless } from "./headless.ts";
import { offFlag, offLine } from "./host.ts";

const broken = "bridge-harness did not load. Run `bridge-harness setup` again. The cause: ";

function filesIn(folder: string, { scope, root }: Place): HostFiles {
  return {
    folder,
    skills: join(folder, "skills"),
    instructions: join(scope === "user" ? folder : root, "AGENTS.md"),
    httpEntry: (server) => ({ type: "http", ...server }),
    mcp: (name, server) => ({
      kind: "json",
      path: join(folder, "mcp.json"),
      at: ["mcpServers", name],
      value: { ...server },
    }),
  };
}

/** Both hosts load what is in their `extensions` folder, so no settings file is touched. */
function install({ files, node, packageFolder }: SetupContext): Change[] {
  return [
    loaderFile({
      path: join(files.folder, "extensions", "bridge-harness.js"),
      module: join(packageFolder, "dist", "extension.js"),
      create: "createExtension",
      options: { node },
      otherwise: `(pi) => pi.on("session_start", (_, { ui }) => ui.notify(${JSON.stringify(broken)} + error.message, "warning"))`,
    }),
    skillIn(join(files.folder, "skills")),
  ];
}

/** Starts the host with a flag that only the extension knows, and that keeps it off the roster. No model is called. */
async function check({ run, files }: CheckContext): Promise<Finding[]> {
  const { output } = await run("--mode", "rpc", "--no-session", `--${offFlag}`);
  if (output.includes(offLine)) return [{ status: "ok", message: "it loads the extension" }];
  const [said] = output.trim().split("\n");
  if (!output.includes(offFlag)) {
    return [{ status: "warning", message: `it did not start: ${said}`, remedy: "Fix that, and run `doctor` again." }];
  }
  const remedy = `Start it to see why: the extension may be disabled in ${files.folder}, or the project not trusted.`;
  return [{ status: "failure", message: `it does not load the extension: ${said}`, remedy }];
}

function userFolder({ root, env }: Place, usual: string): string {
  return env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => root) || usual;
}

export const pi: Adapter = {
  name: "pi",
  title: "Pi",
  wakes: "an extension",
  program: "pi",
  accountVariables: ["PI_CODING_AGENT_DIR"],
  testedVersions: ["1.10.0"],
  launch: ["pi"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  headless: piHeadless,
  gaps: { questions: "Only other extensions ask any, and Pi gives no way to answer for them." },
  advice: "A Pi that is already running joins after /reload.",
  files(place) {
    const own = join(place.root, ".pi");
    return filesIn(place.scope === "user" ? userFolder(place, join(own, "agent")) : own, place);
  },
  install,
  check,
};

export const omp: Adapter = {
  name: "omp",
  title: "omp",
  wakes: "an extension",
  aliases: ["oh-my-pi"],
  program: "omp",
  accountVariables: ["PI_CODING_AGENT_DIR", "PI_CONFIG_DIR", "OMP_PROFILE", "PI_PROFILE"],
  testedVersions: ["18.2.3"],
  launch: ["omp"],
  launchFlags: "dist/launch.js",
  module: import.meta.url,
  headless: ompHeadless,
  gaps: {
    sideRequests: "It does not record its requests for a title or a summary.",
    answers: "Our extension only sees that a dialog is open.",
  },
  files(place) {
    const { scope, root, env } = place;
    if (scope === "project") return filesIn(join(root, ".omp"), place);
    const own = join(root, env.PI_CONFIG_DIR || ".omp");
    const profile = env.OMP_PROFILE ?? env.PI_PROFILE;
    const named = profile && profile !== "default";
    return filesIn(named ? join(own, "profiles", profile, "agent") : userFolder(place, join(own, "agent")), place);
  },
  install,
  check,
};
