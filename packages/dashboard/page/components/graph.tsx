import type { Exchange, Party } from "../../src/protocol.ts";
import { count, labelOf, tint } from "../format.ts";
import { keyOf, linkTo, viewOf } from "../state/view.ts";

const mostParties = 10;
const longestLabel = 13;
const [width, height] = [300, 190];

/** The parties of the busiest exchanges, on a ring in the order of their ids, so that they seldom move. */
export function Graph({ exchanges }: { exchanges: readonly Exchange[] }) {
  const parties = new Map<string, Party>();
  for (const { between } of exchanges) {
    const added = between.filter((party) => !parties.has(keyOf(party)));
    if (parties.size + added.length <= mostParties) for (const party of added) parties.set(keyOf(party), party);
  }
  const nodes = [...parties]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([key, party], index) => {
      const angle = (2 * Math.PI * index) / parties.size - (parties.size === 2 ? Math.PI : Math.PI / 2);
      return { key, party, x: 112 * Math.cos(angle), y: 66 * Math.sin(angle) };
    });
  const busiest = exchanges[0]?.count ?? 1;
  const everyone = new Set(exchanges.flatMap(({ between }) => between.map(keyOf))).size;

  return (
    <>
      <svg class="graph" viewBox={`${-width / 2} ${-height / 2} ${width} ${height}`}>
        <title>Who wrote to whom lately. A thicker line is more messages.</title>
        {exchanges.map(({ between, count: messages }) => {
          const [a, b] = between.map((party) => nodes.find(({ key }) => key === keyOf(party)));
          if (!a || !b) return null;
          const curve = `M${a.x} ${a.y}Q${(a.x + b.x) / 3.5} ${(a.y + b.y) / 3.5} ${b.x} ${b.y}`;
          return (
            <a key={a.key + b.key} href={linkTo(viewOf(...between))} tabindex={-1}>
              <title>{`${between.map(labelOf).join(" and ")}: ${count(messages, "message")}`}</title>
              <path d={curve} stroke-width={1 + 4 * Math.sqrt(messages / busiest)} />
            </a>
          );
        })}
        {nodes.map(({ key, party, x, y }) => {
          const label = labelOf(party);
          return (
            <a key={key} href={key} tabindex={-1}>
              <title>{party.type === "room" ? `${label} in ${party.project}` : label}</title>
              {party.type === "room" ? (
                <rect x={x - 7} y={y - 7} width="14" height="14" rx="4" />
              ) : (
                <circle cx={x} cy={y} r="8" style={tint(party.id)} />
              )}
              <text x={x} y={y < -1 ? y - 13 : y + 21}>
                {label.length > longestLabel ? `${label.slice(0, longestLabel - 1)}…` : label}
              </text>
            </a>
          );
        })}
      </svg>
      {everyone > nodes.length && <p class="hint">{`The busiest ${nodes.length} of ${everyone}.`}</p>}
    </>
  );
}
