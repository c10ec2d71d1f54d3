import { join } from "node:path";
import type { Sandbox } from "@bridge-harness/testing";

const flags = `export const flagsFor = ({ model, permissions, commands }) => ({
  args: [
    ...(model ? ["--model", model] : []),
    ...(permissions ? ["--may=" + permissions, ...commands.map((command) => "--run=" + command)] : []),
  ],
});`;

/** Records a command as a host that has been set up. */
export async function addHost(box: Sandbox, name: string, launch: string[]) {
  await box.write("flags.mjs", flags);
  const from = { node: "node", packageName: name, packageVersion: "1.0.0", packageFolder: box.home };
  const host = { name, aliases: [], scope: "user", root: box.home, launch, launchFlags: "flags.mjs", ...from };
  const receipt = { version: 1, owner: name, root: box.home, entries: [], created: [], host };
  await box.write(join(box.bridgeHome, "installs", `${name}.json`), receipt);
}
