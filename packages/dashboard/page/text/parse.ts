import { Lexer, type Token, Tokenizer, type Tokens } from "marked";
import { diffStartIn, leadingDiff } from "./diffs.ts";
import { restoreCode } from "./exact-code.ts";
import { fold } from "./fold.ts";

/** Some texts take the parser quadratic time. */
const longestParsed = 100_000;
const longestParagraph = 10_000;

/** The tokens of a text's first `length` characters. Undefined for nesting that overflows the stack. */
export function parse(text: string, length = Infinity): Token[] | undefined {
  try {
    const tokens = new BoundedLexer(Math.min(length, longestParsed)).lex(text);
    restoreCode(tokens, text);
    return text.length > length ? fold(tokens, length) : tokens;
  } catch {
    return undefined;
  }
}

/** Markdown as agents write it: a diff needs no fence, and nothing is HTML. */
class MessageTokenizer extends Tokenizer {
  // Each of these would swallow lines.
  override lheading = () => undefined;
  override def = () => undefined;
  override html = () => undefined;

  override fences(source: string): Tokens.Code | undefined {
    const diff = this.lexer.state.top && leadingDiff(source);
    return diff ? { type: "code", raw: diff, text: diff, lang: "diff" } : super.fences(source);
  }

  override blockquote(source: string): Tokens.Blockquote | undefined {
    return super.blockquote(source.slice(0, longestParsed));
  }

  override list(source: string): Tokens.List | undefined {
    if (!this.rules.block.list.test(source)) return undefined;
    const bounded = source.slice(0, longestParsed);
    const fence = bounded.search(/^(?:```|~~~)/m);
    const diff = diffStartIn(fence < 0 ? bounded : bounded.slice(0, fence));
    return super.list(diff > 0 ? bounded.slice(0, diff) : bounded);
  }

  override paragraph(source: string): Tokens.Paragraph | undefined {
    const whole = this.rules.block.paragraph.exec(source)?.[0] ?? "";
    const starts = [diffStartIn(whole), whole.search(/^[-+]/m)];
    const diffs = starts.filter((at) => at > 0 && leadingDiff(source.slice(at)));
    return super.paragraph(diffs.length > 0 ? source.slice(0, Math.min(...diffs)) : source);
  }
}

/** Formats the first `left` characters of prose. The rest is text. */
class BoundedLexer extends Lexer {
  #left: number;
  #isNested = false;

  constructor(left: number) {
    super({ gfm: true, tokenizer: new MessageTokenizer() });
    this.#left = left;
  }

  override inlineTokens(text: string, tokens: Token[] = []): Token[] {
    if (this.#isNested) return super.inlineTokens(text, tokens);
    this.#isNested = true;
    if (this.#left > 0 && text.length <= longestParagraph) super.inlineTokens(text, tokens);
    else tokens.push({ type: "text", raw: text, text });
    this.#isNested = false;
    this.#left -= text.length;
    return tokens;
  }
}
