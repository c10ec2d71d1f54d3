// Everything in Unicode's control category but tab, line feed and CRLF, and the marks that reorder a line.
const hidden = /(?![\t\n]|\r\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Shows control characters as symbols (ESC as ␛), so that a terminal cannot obey them. The length is unchanged. */
export function printable(text: string): string {
  return text.replace(hidden, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : "\ufffd";
  });
}

export function excerpt(text: string): string {
  return text.length > 80 ? `${text.slice(0, 80)}…` : text;
}

/** Somebody's text, short and on one line, for an error or a header. */
export function quote(text: string): string {
  return printable(JSON.stringify(excerpt(text)));
}

/** Like `quote` for a path, whose end says most. */
export function quotePath(path: string): string {
  return printable(JSON.stringify(path.length > 200 ? `…${path.slice(-200)}` : path));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A number of bytes as people write it, such as `64 kB`. */
export function size(bytes: number): string {
  const [unit, each] = Object.entries({ GB: 1e9, MB: 1e6, kB: 1e3 }).find(([, each]) => bytes >= each) ?? ["B", 1];
  return `${Number((bytes / each).toFixed(bytes < 10 * each ? 1 : 0))} ${unit}`;
}

/** A length of time in its largest whole unit, such as `5m`. */
export function duration(ms: number): string {
  const units = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000 });
  const [unit, size] = units.find(([, each]) => ms >= each) ?? ["s", 1000];
  return `${Math.max(0, Math.floor(ms / size))}${unit}`;
}
