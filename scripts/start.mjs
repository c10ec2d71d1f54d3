// `npm start` runs the demo, and `npm start -- ARGS` runs `bridge-harness ARGS`. Either builds first if it must.
import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bootstrap } from "./bootstrap.mjs";
import { packageFolders, root } from "./packages.mjs";

const stamp = join(root, "node_modules", ".built");
const main = join(root, "packages", "cli", "dist", "main.js");

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function isBuilt(folder) {
  const output = modified(join(folder, "dist", "index.js"));
  const sources = readdirSync(join(folder, "src"), { recursive: true }).map((name) => join(folder, "src", name));
  // A build that is found in turbo's cache leaves the output's time as it was, hence the stamp.
  const built = output && Math.max(output, modified(stamp));
  return [join(folder, "package.json"), ...sources].every((path) => modified(path) <= built);
}

const packages = packageFolders.map((folder) => join(root, folder));

if (!existsSync(join(root, "packages", "cli", "node_modules")) || !packages.every(isBuilt)) {
  bootstrap();
  writeFileSync(stamp, "");
}

// npm moved to the checkout. The project, and `--project`, are where the person typed the command.
process.chdir(process.env.INIT_CWD ?? ".");
const args = process.argv.slice(2);
process.argv = [process.execPath, main, ...(args.length > 0 ? args : ["demo"])];
await import(pathToFileURL(main).href);
