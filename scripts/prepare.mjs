// Makes this repository installable from its git URL. npm runs this in its clone, and then packs `files`.
// The command's dependencies are copied to packages/node_modules, where Node finds them from packages/cli,
// so the installed package needs nothing from a registry.
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { bootstrap } from "./bootstrap.mjs";

const packages = new URL("../packages/", import.meta.url);
const remove = (path) => rmSync(new URL(path, packages), { recursive: true, force: true });

if (process.argv.includes("--clean")) {
  remove("node_modules");
} else if (!process.env.npm_config_user_agent?.startsWith("pnpm/")) {
  remove("node_modules");
  bootstrap();
  const { copyPackage } = await import("../packages/install/dist/internal.js");
  await copyPackage(new URL("cli/package.json", packages).href, fileURLToPath(packages));
  remove("node_modules/@bridge-harness/cli");
}
