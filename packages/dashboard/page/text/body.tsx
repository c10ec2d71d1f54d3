import { useMemo } from "preact/hooks";
import { blocksOf } from "./blocks.ts";
import { Code } from "./code.tsx";
import { Markdown, Plain } from "./markdown.tsx";

interface Props {
  readonly text: string;
  /** How many characters to show. Default: all. */
  readonly length?: number;
  readonly asSent?: boolean;
}

/** Somebody's text, formatted. */
export function Body({ text, length = Infinity, asSent }: Props) {
  const drawn = useMemo(
    () => (asSent ? <Plain text={cut(text, length)} /> : formatted(text, length)),
    [text, length, asSent],
  );
  return <div class="body">{drawn}</div>;
}

const cut = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

function formatted(whole: string, length: number) {
  let left = length;
  return blocksOf(whole).map(({ type, text, language, indented }) => {
    if (left <= 0) return null;
    const shown = cut(text, left);
    left -= text.length + 1;
    if (type === "prose") return <Markdown text={shown} />;
    return <Code text={text} shown={shown} language={language} indented={indented} />;
  });
}
