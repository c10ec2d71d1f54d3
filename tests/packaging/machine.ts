import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createSandbox } from "@bridge-harness/testing";
import { expect } from "vitest";

export const checkout = join(import.meta.dirname, "..", "..");

const npmSetting = (name) => execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();

/** A sandbox with Node, npm and git, which is told how to reach the registry and nothing else. */
export async function freshMachine() {
  const cafile = npmSetting("cafile");
  const { NODE_EXTRA_CA_CERTS, SSL_CERT_FILE } = process.env;
  return createSandbox({
    env: {
      npm_config_registry: npmSetting("registry"),
      npm_config_audit: "false",
      npm_config_fund: "false",
      npm_config_update_notifier: "false",
      npm_config_prefer_offline: "true",
      ...(cafile !== "null" && { npm_config_cafile: cafile }),
      ...(NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS }),
      ...(SSL_CERT_FILE && { SSL_CERT_FILE }),
    },
  });
}

/** Runs a command that must succeed, and returns its standard output. */
export async function must(box, argv, options?) {
  const { code, stdout, stderr } = await box.run(argv, options);
  expect(code, `${argv.join(" ")}\n${stdout}\n${stderr}`).toBe(0);
  return stdout;
}

/** A repository in the sandbox with one commit: the tree that is committed in this checkout. */
export async function committedTree(box) {
  const folder = join(box.root, "repository");
  const archive = join(box.root, "tree.tar");
  execFileSync("git", ["archive", "--output", archive, "HEAD"], { cwd: checkout });
  await must(box, ["git", "init", "--quiet", folder]);
  const inside = (...argv) => must(box, argv, { cwd: folder });
  await inside("tar", "-xf", archive);
  await inside("git", "add", "--all");
  await inside("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Tree");
  return folder;
}
