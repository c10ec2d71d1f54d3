import { wordsOf } from "@bridge-harness/system/json";

/** The variable that a key of the settings' `broker` section stands for: `BRIDGE_TLS_CA` for `tlsCa`. */
export function variableFor(key: string): string {
  const words = wordsOf(key);
  return words === "NAME" ? "BRIDGE_BROKER" : `BRIDGE_${words}`;
}

/** The key under which a variable is saved. */
export function keyFor(variable: string): string {
  return variable
    .replace(/^BRIDGE_/, "")
    .toLowerCase()
    .replace(/(?<=[a-z])_([a-z])(?=[a-z])/g, (_, letter: string) => letter.toUpperCase());
}
