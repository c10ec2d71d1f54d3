export { withoutSecrets } from "../protocol/secret-text.ts";
export {
  type Access,
  coversProject,
  type DenyRule,
  type DenyRules,
  denierOf,
  pathRule,
  type RuleBases,
  type RulePlace,
  rulesOfIgnoreFile,
  rulesOfPermissions,
} from "./deny-rules.ts";
export { entriesAt, homeIn, projectFolders, rulesOfSettings, settingsIn, stringsAt } from "./host-settings.ts";
export { hasSecretName, looksLikeSecret } from "./secret-files.ts";
