import { lexer, type MarkedToken, type Token, type Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { Code } from "./code.tsx";

/** Some texts take the parser quadratic time. */
const longestParsed = 20_000;
const deepest = 20;

/** Builds elements from tokens and never from HTML, so a message cannot add a tag or an attribute, or load anything. */
export function Markdown({ text }: { text: string }) {
  const tokens = text.length <= longestParsed ? parse(text) : undefined;
  return tokens ? draw(tokens, 0) : <p>{text}</p>;
}

function parse(text: string): Token[] | undefined {
  try {
    return lexer(text);
  } catch {
    // Nesting that overflows the stack.
    return undefined;
  }
}

// With no extensions, marked makes no other tokens.
const draw = (tokens: readonly Token[], depth: number): ComponentChildren =>
  tokens.map((token) => (depth > deepest ? token.raw : drawToken(token as MarkedToken, depth + 1)));

function drawToken(token: MarkedToken, depth: number): ComponentChildren {
  const inner = "tokens" in token && token.tokens ? draw(token.tokens, depth) : undefined;
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p>{inner}</p>;
    case "heading":
      return <h4>{inner}</h4>;
    case "blockquote":
      return <blockquote>{inner}</blockquote>;
    case "list": {
      const items = draw(token.items, depth);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return <li>{inner}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return <Table table={token} depth={depth} />;
    case "code":
      return <Code text={token.text} language={token.lang} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "strong":
      return <strong>{inner}</strong>;
    case "em":
      return <em>{inner}</em>;
    case "del":
      return <del>{inner}</del>;
    case "hr":
      return <hr />;
    case "br":
      return <br />;
    case "link":
      return link(token, inner);
    case "image":
      return link(token, `[image: ${token.text || token.href}]`);
    case "text":
      return inner ?? token.text;
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p>{token.raw.trimEnd()}</p> : token.raw;
    default:
      return <p>{token.raw.trimEnd()}</p>;
  }
}

/** Anything but a web address is shown as it was written. */
function link({ href, raw }: Tokens.Link | Tokens.Image, label: ComponentChildren): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return raw;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

function Table({ table: { header, rows }, depth }: { table: Tokens.Table; depth: number }) {
  const row = (cells: readonly Tokens.TableCell[]) => (
    <tr>
      {cells.map(({ header, align, tokens }) => {
        const Cell = header ? "th" : "td";
        return <Cell style={{ textAlign: align }}>{draw(tokens, depth)}</Cell>;
      })}
    </tr>
  );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}
