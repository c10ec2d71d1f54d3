import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { Code } from "./code.tsx";
import { directionOf } from "./direction.ts";
import { cut } from "./fold.ts";
import { MarkedText } from "./marked-text.tsx";
import { parse } from "./parse.ts";

const deepest = 20;

/** Builds elements from tokens and never from HTML, so a message cannot add a tag or an attribute, or load anything. */
export function Markdown({ text, length }: { text: string; length: number }) {
  const tokens = parse(text, length);
  return tokens ? draw(tokens, 0) : <Plain text={cut(text, length)} />;
}

export function Plain({ text }: { text: string }) {
  return (
    <pre class="plain">
      <MarkedText text={text} />
    </pre>
  );
}

function draw(tokens: readonly Token[], depth: number): ComponentChildren {
  return tokens.map((token, index) => {
    const isEmphasis = token.type === "strong" || token.type === "em" || token.type === "del";
    const isLiteral = isEmphasis && !meansEmphasis(tokens[index - 1]?.raw, token.raw, tokens[index + 1]?.raw);
    // With no extensions, marked makes no other tokens.
    return depth > deepest || isLiteral ? <MarkedText text={token.raw} /> : drawToken(token as MarkedToken, depth + 1);
  });
}

/** Agents write globs, paths, products and `__names__` without backticks. Only stars around whole words are formatting. */
function meansEmphasis(before = "", raw: string, after = ""): boolean {
  const touchesWord = /[\w/\\*.]/.test(before.slice(-1)) || /^(?:[\w/\\*]|\.\w)/.test(after);
  return !touchesWord && /^(?:\*+|~~)[^*/.\\,]/.test(raw) && !/[/\\]\*{1,3}$/.test(raw);
}

function drawToken(token: MarkedToken, depth: number): ComponentChildren {
  const inner = "tokens" in token && token.tokens ? draw(token.tokens, depth) : undefined;
  switch (token.type) {
    case "space":
      return null;
    case "paragraph":
      return <p dir={directionOf(token.raw)}>{inner}</p>;
    case "heading":
      return <h4 dir={directionOf(token.raw)}>{inner}</h4>;
    case "blockquote":
      return <blockquote dir={directionOf(token.raw)}>{inner}</blockquote>;
    case "list": {
      const List = token.ordered ? "ol" : "ul";
      return <List dir={directionOf(token.raw)}>{draw(token.items, depth)}</List>;
    }
    case "list_item": {
      // A number stays the one that was written, and a plus may mean that something was added.
      const marker = /^\s*(\d+[.)]|\+)/.exec(token.raw)?.[1];
      return (
        <li dir={directionOf(token.raw)} style={{ listStyleType: marker && `"${marker} "` }}>
          {inner}
        </li>
      );
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return hasSurplusCells(token) ? <Plain text={token.raw.trimEnd()} /> : <Table table={token} depth={depth} />;
    case "code":
      return (
        <Code text={token.text} shown={"shown" in token ? String(token.shown) : undefined} language={token.lang} />
      );
    case "codespan":
      return (
        <code dir="ltr">
          <MarkedText text={token.text} />
        </code>
      );
    case "strong":
      return <strong>{inner}</strong>;
    case "em":
      return <em>{inner}</em>;
    case "del":
      return <del>{inner}</del>;
    case "hr":
      return <hr />;
    case "link":
      return link(token, inner);
    case "image":
      return link(token, `[image: ${token.text || token.href}]`);
    default:
      // A backslash is far more often a path's than an escape, so it stays too.
      return inner ?? <MarkedText text={token.raw} />;
  }
}

/** Anything but a web address is shown as it was written. */
function link({ href, title, raw }: Tokens.Link | Tokens.Image, label: ComponentChildren): ComponentChildren {
  if (!/^https?:\/\//i.test(href)) return <MarkedText text={raw} />;
  return (
    <a href={href} title={title ? `${href} ${title}` : href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

/** The parser drops what a stray `|` pushes past the last column. */
function hasSurplusCells({ raw, header }: Tokens.Table): boolean {
  const cellsOf = (row: string) =>
    row
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/);
  return raw.split("\n").some((row) => cellsOf(row).length > header.length);
}

function Table({ table: { header, rows }, depth }: { table: Tokens.Table; depth: number }) {
  const row = (cells: readonly Tokens.TableCell[]) => (
    <tr>
      {cells.map(({ header, align, text, tokens }) => {
        const Cell = header ? "th" : "td";
        return (
          <Cell dir={directionOf(text)} style={{ textAlign: align, minWidth: `${Math.min(text.length + 3, 28)}ch` }}>
            {draw(tokens, depth)}
          </Cell>
        );
      })}
    </tr>
  );
  return (
    <div class="table" tabindex={0}>
      <table>
        <thead>{row(header)}</thead>
        <tbody>{rows.map(row)}</tbody>
      </table>
    </div>
  );
}
