import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "../core/world.ts";
import { gitIn } from "../repositories/git.ts";

const call = (name, input) => ({ call: { name, input } });
const writes = {
  claude: (file_path) => call("Write", { file_path, content: "x" }),
  gemini: (file_path) => call("write_file", { file_path, content: "x" }),
  qwen: (file_path) => call("write_file", { file_path, content: "x" }),
  copilot: (path) => call("create", { path, file_text: "x" }),
  pi: (path) => call("write", { path, content: "x" }),
};

/** Makes a host ask about any folder but the person's checkout. */
const trustCheckoutOnly = {
  async gemini(box) {
    const settings = JSON.parse(readFileSync(join(box.home, ".gemini/settings.json"), "utf8"));
    settings.security.folderTrust.enabled = true;
    await box.write(".gemini/settings.json", settings);
    await box.write(".gemini/trustedFolders.json", { [box.cwd]: "TRUST_FOLDER" });
  },
  async pi(box) {
    await box.write(join(box.cwd, ".pi/settings.json"), {});
    await box.write(".pi/agent/trust.json", { [box.cwd]: true });
  },
};

test.for([["claude", "--project"], ["pi", "--project"], ["gemini"], ["qwen"], ["copilot"]])(
  "%s, with edit, joins from a new worktree, edits it and runs the check with no dialog",
  async ([name, ...scope]) => {
    const { box, run, observe } = await createWorld();
    const worktree = `${box.cwd}.worktrees/api`;
    const { shell, approval } = hosts[name].controls;
    const steps = ["node check.mjs", "node other.mjs"].map((command) => (request) => shell(command, request));
    steps.unshift(() => writes[name](join(worktree, "made.txt")));
    const model = await startModel((request) => {
      if (request.tools.length === 0) return "A title";
      return (request.text.includes("Make it.") && steps.shift()?.(request)) || "Ready.";
    });
    box.defer(() => model.close());
    await prepareHost(box, hosts[name], model);
    await trustCheckoutOnly[name]?.(box);
    for (const script of ["check", "other"]) {
      await box.write(join(box.cwd, `${script}.mjs`), `(await import("node:fs")).writeFileSync("${script}.ran", "");`);
    }
    const agents = [{ name: "api", cli: name, worktree: true, permissions: "edit" }];
    await box.write(join(box.cwd, "bridge-team.json"), { name: "shop", work: { check: "node check.mjs" }, agents });
    const { git } = gitIn(box);
    for (const args of ["init", "add .", "commit -m Start"]) git(box.cwd, ...args.split(" "));
    expect(await run(["setup", name, ...scope])).toMatchObject({ code: 0 });

    expect((await run(["team", "up"])).stdout).toContain("api is online");
    await run(["send", "--to", "api", "Make it."]);
    const made = () => ["made.txt", "check.ran", "other.ran"].filter((file) => existsSync(join(worktree, file)));
    await expect.poll(() => made().slice(0, 2)).toEqual(["made.txt", "check.ran"]);
    if (!approval) return;
    const bridge = observe();
    await expect.poll(async () => (await entryOf(bridge, "api")).status).toBe("waiting");
    expect(made()).not.toContain("other.ran");
  },
);
