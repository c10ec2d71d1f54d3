export { withoutSecrets } from "../protocol/secret-text.ts";
export {
  type Access,
  type DenyRule,
  denierOf,
  pathRule,
  type RuleBases,
  rulesOfIgnoreFile,
  rulesOfPermissions,
} from "./deny-rules.ts";
export { hasSecretName, looksLikeSecret } from "./secret-files.ts";
