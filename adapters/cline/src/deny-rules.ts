import { join } from "node:path";
import { type DenyRules, projectFolders, rulesOfIgnoreFile } from "@bridge-harness/core/guards";

export const denyRules: DenyRules = ({ cwd }) =>
  projectFolders(cwd).flatMap((project) => rulesOfIgnoreFile(join(project, ".clineignore")));
