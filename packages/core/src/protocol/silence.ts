/** The last line with which a model says that it has nothing more to send. */
export const silence = "NO_REPLY";

const silentLine = /^[\s*`"']*NO_REPLY[\s*`"'.]*$/;

/** A turn's closing words without a last line `NO_REPLY`, and whether there was one. */
export function splitSilence(closing: string): { readonly words: string; readonly isSilent: boolean } {
  const text = closing.trim();
  const start = text.lastIndexOf("\n") + 1;
  const isSilent = silentLine.test(text.slice(start));
  return { words: isSilent ? text.slice(0, start).trim() : text, isSilent };
}
