// What a search means. The embedded broker's index and the dashboard's page go by it too, so it imports nothing.

/** The words and quoted phrases of a search, in lower case. */
export function termsOf(search: string): string[] {
  const parts = search
    .toLowerCase()
    .normalize("NFC")
    .matchAll(/["“]([^"“”]*)["”]|\S+/g);
  return [...parts].map(([word, phrase]) => (phrase ?? word).trim().replace(/\s+/g, " ")).filter(Boolean);
}

/** A text in lower case and then, if it has accents, without them. So `cafe` finds `café`, and `café` only itself. */
export function spellingsOf(text: string): string[] {
  const lower = text.toLowerCase().normalize("NFC");
  const apart = lower.normalize("NFD");
  const bare = apart.replace(/[\u0300-\u036f]/g, "");
  return bare === apart ? [lower] : [lower, bare.normalize("NFC")];
}

export function holdsTerms(text: string, terms: readonly string[]): boolean {
  if (terms.length === 0) return true;
  const spellings = spellingsOf(terms.some((term) => term.includes(" ")) ? text.replace(/\s+/g, " ") : text);
  return terms.every((term) => spellings.some((spelling) => spelling.includes(term)));
}
