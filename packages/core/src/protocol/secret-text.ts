/** Variables by name, as in `process.env`. */
export type Variables = Readonly<Record<string, string | undefined>>;

const secretName = /(KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Shorter values are placeholders such as `ollama`, and also ordinary words. */
const shortestSecret = 12;
/** A host may keep its key in a file, or out of our environment. The well-known kinds are told by how they start. */
const wellKnownKey =
  /(?<![\w-])(sk-|sk_live_|AIza|gh[opsur]_|github_pat_|glpat-|xox[abp]-|Bearer (?=[\w.-]{0,200}\d))[\w.-]{15,}[\w-]/g;

/** For text that is passed on or stored unasked. A variable's value becomes its name, as in `[OPENAI_API_KEY]`. */
export function withoutSecrets(text: string, variables: Variables): string {
  const secrets = Object.entries(variables)
    .map(([name, value = ""]) => ({ name, value: value.trim() }))
    .filter(({ name, value }) => secretName.test(name) && value.length >= shortestSecret)
    // One secret may be a part of another.
    .sort((a, b) => b.value.length - a.value.length);
  const named = secrets.reduce((clean, { name, value }) => clean.replaceAll(value, () => `[${name}]`), text);
  return named.replace(wellKnownKey, "$1…");
}
