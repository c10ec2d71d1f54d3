/** A patch for a model. Each line has its number in the new file, which models miscount, and no binary data is left. */
export function readablePatch(patch: string): string {
  const lines: string[] = [];
  let part: "header" | "hunk" | "binary" = "header";
  let number = 0;
  for (const line of patch.replace(/\n$/, "").split("\n")) {
    const start = /^@@ -\S+ \+(\d+)/.exec(line)?.[1];
    if (line.startsWith("diff --git ")) part = "header";
    if (start) {
      [part, number] = ["hunk", Number(start)];
      lines.push(line);
    } else if (part === "hunk") lines.push(`${/^[-\\]/.test(line) ? "" : number++}\t${line}`);
    else if (line === "GIT binary patch") {
      part = "binary";
      lines.push("Binary files differ");
    } else if (part === "header") lines.push(line);
  }
  return lines.join("\n");
}
