import type { Token } from "marked";

export const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** The tokens that begin in the first `length` characters. A link stays whole, and code keeps all of its text to copy. */
export function fold(tokens: readonly Token[], length: number): Token[] {
  let left = length;
  return tokens.flatMap((token) => {
    const room = left;
    left -= token.raw.length;
    if (room <= 0) return [];
    return left >= 0 ? token : shortened(token, room);
  });
}

function shortened(token: Token, length: number): Token {
  const raw = cut(token.raw, length);
  switch (token.type) {
    case "code":
      return { ...token, shown: cut(token.text, length) };
    case "list":
      return { ...token, raw, items: fold(token.items, length) };
    case "table":
      return { ...token, raw, rows: token.rows.slice(0, Math.max(raw.split("\n").length - 2, 0)) };
    case "paragraph":
    case "heading":
    case "blockquote":
    case "list_item":
    case "text":
      return { ...token, raw, tokens: token.tokens && fold(token.tokens, length) };
    default:
      return token;
  }
}
