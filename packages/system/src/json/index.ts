export { type Format, fromStored, stepsFrom, toStored, versionOf } from "./formats.ts";
export { describeIssue } from "./issue.ts";
export { checkNesting, nestedTooDeeply, nestingLimit } from "./nesting.ts";
export { foldKey, wordsOf } from "./spelling.ts";
export { parseTypedJson, typedKey } from "./typed-json.ts";
