import { join } from "node:path";
import {
  type DenyRules,
  homeIn,
  projectFolders,
  rulesOfIgnoreFile,
  rulesOfSettings,
  settingsIn,
  stringsAt,
} from "@bridge-harness/core/guards";
import { homeOf } from "./host.ts";

/** The `deny` and `ask` rules of the user's and the project's settings, and its ignore files. */
export const denyRules: DenyRules = (place) =>
  projectFolders(place.cwd).flatMap((project) => {
    const files = [homeOf(place.env, homeIn(place.env)), join(project, ".qwen")].map((folder) =>
      join(folder, "settings.json"),
    );
    const custom = files.flatMap((file) =>
      stringsAt(settingsIn(file), "context", "fileFiltering", "customIgnoreFiles"),
    );
    return [
      ...files.flatMap((file) => rulesOfSettings(file, { ...place, cwd: project }, project)),
      ...[".qwenignore", ".agentignore", ".aiignore", ...custom].flatMap((name) =>
        rulesOfIgnoreFile(join(project, name)),
      ),
    ];
  });
