import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ownWorktree, readWork } from "@bridge-harness/landing";
import { hosts, prepareHost, startModel } from "@bridge-harness/testing";
import { expect, test } from "vitest";
import { createWorld, entryOf } from "../core/world.ts";
import { withRepeats } from "../repeats.ts";
import { gitIn } from "../repositories/git.ts";
import { killMember, screenOf } from "./killing.ts";

const call = (name, input) => ({ call: { name, input } });
const writes = {
  claude: (file_path) => call("Write", { file_path, content: "x" }),
  gemini: (file_path) => call("write_file", { file_path, content: "x" }),
  qwen: (file_path) => call("write_file", { file_path, content: "x" }),
  copilot: (path) => call("create", { path, file_text: "x" }),
  pi: (path) => call("write", { path, content: "x" }),
};
const reads = {
  claude: (file_path) => call("Read", { file_path }),
  gemini: (file_path) => call("read_file", { file_path }),
  qwen: (file_path) => call("read_file", { file_path }),
  copilot: (path) => call("view", { path }),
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

// Those that need no dialog for any command have no `writes`, and make the file in their shell.
const members = withRepeats(
  [
    { name: "claude", scope: ["--project"], other: "node other.mjs" },
    { name: "gemini", other: "node other.mjs" },
    { name: "pi", scope: ["--project"], other: "node other.mjs" },
    { name: "codex", hasVariables: false },
  ],
  [
    { name: "qwen", other: "node other.mjs" },
    { name: "copilot", other: "touch other.ran" },
    { name: "omp", scope: ["--project"], hasRead: false },
    { name: "opencode", scope: ["--project"], hasRead: false },
    { name: "opencode2", cli: "opencode", hasRead: false },
  ],
);

test.for(members)(
  "$name joins from a new worktree, edits and checks there with no dialog, with read changes nothing, and comes back from kill -9 as it was",
  async (row) => {
    const { name, cli = name, scope = [], other, hasRead = true, hasVariables = true } = row;
    const { box, run, observe } = await createWorld();
    const worktree = `${box.cwd}.worktrees/api`;
    const shell = (command) => (request) => hosts[name].controls.shell(command, request);
    const work = (folder) => [
      writes[name] ? () => writes[name](join(folder, "made.txt")) : shell("touch made.txt"),
      shell("node check.mjs"),
    ];
    const steps = {
      api: [...work(worktree), ...(other ? [shell(other)] : [])],
      critic: [...work(box.cwd), () => "Looked."],
    };
    const model = await startModel((request) => {
      if (request.tools.length === 0) return "A title";
      return steps[/Make it, (\w+)/.exec(request.text)?.[1]]?.shift()?.(request) ?? "Ready.";
    });
    box.defer(() => model.close());
    await prepareHost(box, hosts[name], model);
    await trustCheckoutOnly[name]?.(box);
    for (const script of ["check", "other"]) {
      const source = `(await import("node:fs")).writeFileSync("${script}.ran", [process.env.BRIDGE_WORKTREE_NUMBER, process.env.SHOP].join(""));`;
      await box.write(join(box.cwd, `${script}.mjs`), source);
    }
    const agents = [
      ...(hasRead ? [{ name: "critic", cli, permissions: "read" }] : []),
      { name: "api", cli, worktree: true, permissions: "edit", env: hasVariables ? ["SHOP=open"] : [] },
    ];
    const team = { name: "shop", work: { check: "node check.mjs", review: hasRead ? "critic" : "user" }, agents };
    await box.write(join(box.cwd, "bridge-team.json"), team);
    const { git } = gitIn(box);
    for (const args of ["init", "add .", "commit -m Start"]) git(box.cwd, ...args.split(" "));
    expect(await run(["setup", cli, ...scope])).toMatchObject({ code: 0 });

    expect((await run(["team", "up"])).stdout.match(/is online/g)).toHaveLength(agents.length);
    const { number } = ownWorktree(worktree);
    const { reviewsFolder } = await readWork({ cwd: box.cwd, into: "team/shop" }, box.env);
    const toReview = await box.write(join(reviewsFolder, "critic/change.txt"), "under review");
    if (reads[name]) steps.critic.unshift(() => reads[name](toReview));
    await run(["send", "--to", "api", "Make it, api."]);
    const made = (folder) => ["made.txt", "check.ran", "other.ran"].filter((file) => existsSync(join(folder, file)));
    if (hasRead) {
      expect((await run(["ask", "--to", "critic", "--timeout", "60", "Make it, critic."])).stdout).toContain("Looked.");
      expect(made(box.cwd)).toEqual([]);
      if (reads[name]) await model.requested("under review");
    }
    await expect.poll(() => made(worktree)).toEqual(["made.txt", "check.ran"]);
    await expect
      .poll(() => readFileSync(join(worktree, "check.ran"), "utf8"), { timeout: 5000 })
      .toBe(hasVariables ? `${number}open` : "");
    await model.requested(`number is ${number}`);
    const bridge = observe();
    await expect.poll(async () => (await entryOf(bridge, "api")).status).toBe(other ? "waiting" : "idle");
    expect(made(worktree)).not.toContain("other.ran");

    const { id } = await entryOf(bridge, "api");
    rmSync(join(worktree, "check.ran"));
    steps.api.push(shell("node check.mjs"));
    await killMember(box, "api");
    // Its daemon loads the conversation anew for the new terminal, and ends a turn that began just before.
    if (name === "codex") await expect.poll(() => screenOf(box, "api")).toContain("Ready.");
    await run(["send", "--to", "api", "Are you back?"]);
    const { text } = await model.requested(({ tools, text }) => tools.length > 0 && text.includes("Are you back?"));
    expect(text.match(/Make it, api|You are api/g).sort()).toEqual(["Make it, api", "You are api"]);
    await expect.poll(() => made(worktree)).toContain("check.ran");
    expect(await entryOf(bridge, "api")).toMatchObject({ id, cwd: worktree, team: "shop" });
    await expect
      .poll(() => bridge.ledger.delays())
      .toContainEqual(
        expect.objectContaining({ kind: "restart", agent: { id, name: "api" }, cause: "it was ended by SIGKILL" }),
      );
  },
);
