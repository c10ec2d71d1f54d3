// npm takes a package from a trusted publisher only if its `repository` is the one that the workflow runs in.
import { readFileSync, writeFileSync } from "node:fs";
import { packageFolders, root } from "./packages.mjs";

const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;

for (const directory of GITHUB_REPOSITORY ? packageFolders : []) {
  const file = `${root}/${directory}/package.json`;
  const repository = { type: "git", url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git`, directory };
  writeFileSync(file, `${JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), repository }, null, 2)}\n`);
}
