import { spellingsOf, termsOf } from "@bridge-harness/core/search";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What to mark in the text below it. */
export const Search = createContext("");

const mostMarks = 200;

/** Without case and accents, and of the same length, so that a position in it is one in the text. */
function levelled(text: string): string {
  return text.replace(/[A-Z]|\P{ASCII}/gu, (letter) => {
    const bare = /[‘’]/.test(letter) ? "'" : (spellingsOf(letter).at(-1) ?? letter);
    return bare.length === letter.length ? bare : letter;
  });
}

/** Marks may follow any letter. Where a word of a phrase is bold, a text holds only the phrase's start or its end. */
function patternsOf(term: string): string[] {
  const escaped = (letter: string) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const words = levelled(term)
    .split(" ")
    .map((word) => [...word].map((letter) => `${escaped(letter)}\\p{M}*`).join(""));
  const run = (from: number, to?: number) => words.slice(from, to).join("\\s+");
  const parts = words.slice(1).flatMap((_, at) => [`${run(0, at + 1)}(?=\\s*$)`, `(?<=^\\s?)${run(at + 1)}`]);
  return [run(0), ...parts];
}

/** Where each match starts and ends. */
export function matchesIn(text: string, search: string): [start: number, end: number][] {
  const patterns = termsOf(search).flatMap(patternsOf);
  if (patterns.length === 0) return [];
  const found = [...levelled(text).matchAll(new RegExp(patterns.join("|"), "gu"))];
  return found.slice(0, mostMarks).map(({ index, 0: match }) => [index, index + match.length]);
}

export function MarkedText({ text }: { text: string }) {
  const matches = matchesIn(text, useContext(Search));
  return (
    <>
      {matches.map(([start, end], index) => [
        text.slice(matches[index - 1]?.[1], start),
        <mark key={start}>{text.slice(start, end)}</mark>,
      ])}
      {text.slice(matches.at(-1)?.[1])}
    </>
  );
}
