/** People spell one key as `unreadDays`, `unread_days` or `UNREAD-DAYS`. All of them fold to the same text. */
export function foldKey(key: string): string {
  return wordsOf(key).replaceAll("_", "");
}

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

function wordsOf(key: string): string {
  return key
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s-]/g, "_")
    .toUpperCase();
}
