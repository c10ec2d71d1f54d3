// What a search means. The embedded broker's index and the dashboard's page go by it too, so it imports nothing.

const curlyApostrophes = /[‘’]/g;

/** Accents, Hebrew's points and Arabic's vowel signs. */
const marks = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u064b-\u0652\u0670]/g;

/** The words and quoted phrases of a search, in lower case. */
export function termsOf(search: string): string[] {
  const parts = search
    .toLowerCase()
    .normalize("NFC")
    .replace(curlyApostrophes, "'")
    .matchAll(/["“]([^"“”]*)["”]|\S+/g);
  return [...parts].map(([word, phrase]) => (phrase ?? word).trim().replace(/\s+/g, " ")).filter(Boolean);
}

/** A text in lower case and then, if it has accents, without them. So `cafe` finds `café`, and `café` only itself. */
export function spellingsOf(text: string): string[] {
  const lower = text.toLowerCase().normalize("NFC");
  const apart = lower.normalize("NFD");
  const bare = apart.replace(marks, "");
  return bare === apart ? [lower] : [lower, bare.normalize("NFC")];
}

export function holdsTerms(text: string, terms: readonly string[]): boolean {
  if (terms.length === 0) return true;
  const typed = text.replace(curlyApostrophes, "'");
  // A phrase may run over a line's end, or into a word that is bold.
  const forms = terms.some((term) => term.includes(" "))
    ? [typed, typed.replace(/[*~`]/g, "")].map((form) => form.replace(/\s+/g, " "))
    : [typed];
  const spellings = forms.flatMap(spellingsOf);
  return terms.every((term) => spellings.some((spelling) => spelling.includes(term)));
}
