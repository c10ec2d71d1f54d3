/** People spell one key as `unreadDays`, `unread_days` or `UNREAD-DAYS`. All of them fold to the same text. */
export function foldKey(key: string): string {
  return wordsOf(key).replaceAll("_", "");
}

/** `TLS_CA` for `tlsCa`. */
export function wordsOf(key: string): string {
  return key
    .trim()
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[\s-]/g, "_")
    .toUpperCase();
}
