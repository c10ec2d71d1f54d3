import { useMemo } from "preact/hooks";
import { cut } from "./fold.ts";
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
    () => (asSent ? <Plain text={cut(text, length)} /> : <Markdown text={text} length={length} />),
    [text, length, asSent],
  );
  return <div class="body">{drawn}</div>;
}
