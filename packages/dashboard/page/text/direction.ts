const rightToLeft = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;

/** That of most of its words. The browser's `auto` goes by the first, which is often a name from the code. */
export function directionOf(text: string): "ltr" | "rtl" {
  if (!rightToLeft.test(text)) return "ltr";
  const words = text
    .replace(/`[^`]*`/g, " ")
    .split(/\s+/)
    .filter((word) => /\p{L}/u.test(word));
  return 2 * words.filter((word) => rightToLeft.test(word)).length >= words.length ? "rtl" : "ltr";
}
