import { constants, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cli } from "./account.ts";

/** Runs setup with a Node of nvm's, and then removes that Node. */
export async function setUpAndRemoveNode(box, ...hosts) {
  const folder = join(box.home, ".nvm", "versions", "node", "v20.19.0");
  mkdirSync(join(folder, "bin"), { recursive: true });
  copyFileSync(process.execPath, join(folder, "bin", "node"), constants.COPYFILE_FICLONE);
  const env = { LD_LIBRARY_PATH: join(process.execPath, "..", "..", "lib") };
  const outcome = await box.run([join(folder, "bin", "node"), cli[1], "setup", ...hosts], { env });
  expect(outcome).toMatchObject({ code: 0 });
  rmSync(folder, { recursive: true });
  return outcome;
}
