// `npm run bench [PART...]`. Each figure is set against a baseline from the same run.
import { availableParallelism, cpus, loadavg } from "node:os";

const parts = [
  "transport",
  "mcp",
  "scale",
  "cluster",
  "presence",
  "leftovers",
  "mqtt-growth",
  "attachments",
  "reservations",
  "tasks",
  "landing",
  "offers",
  "recovery",
  "usage",
  "keeper",
  "transcripts",
  "share",
  "hosts",
  "dialogs",
  "review",
  "dashboard",
  "board",
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : parts;
const unknown = chosen.find((part) => !parts.includes(part));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from ${parts.join(", ")}.`);

const show = (value, unit) =>
  value === undefined ? "" : `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;

console.log(
  `Node ${process.version}, ${availableParallelism()} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}\n`,
);
console.log("| Figure | Baseline | Ours | Ratio | Target | Met |\n|---|---|---|---|---|---|");
for (const part of chosen) {
  const { measure } = await import(`./${part}.mjs`);
  for (const { figure, unit, baseline, ours, target = "", met } of await measure()) {
    const ratio = baseline ? `${(ours / baseline).toFixed(2)}x` : "";
    const verdict = met === undefined ? "" : met ? "yes" : "**no**";
    console.log(`| ${figure} | ${show(baseline, unit)} | ${show(ours, unit)} | ${ratio} | ${target} | ${verdict} |`);
  }
}
