import { join, resolve } from "node:path";
import {
  type DenyRules,
  homeIn,
  projectFolders,
  rulesOfIgnoreFile,
  settingsIn,
  stringsAt,
} from "@bridge-harness/core/guards";

/** `.geminiignore`, and the other ignore files that the settings name. */
export const denyRules: DenyRules = ({ cwd, env }) =>
  projectFolders(cwd).flatMap((project) => {
    const custom = [env.GEMINI_CLI_HOME || homeIn(env), project].flatMap((folder) =>
      stringsAt(
        settingsIn(join(folder, ".gemini", "settings.json")),
        "context",
        "fileFiltering",
        "customIgnoreFilePaths",
      ),
    );
    return [".geminiignore", ...custom]
      .flatMap((file) => rulesOfIgnoreFile(resolve(project, file)))
      .map((rule) => ({ ...rule, folder: project }));
  });
