import { createHash } from "node:crypto";

/** The same seed gives the same choices, in any process. */
export function seeded(seed) {
  let draws = 0;
  const below = (bound) => createHash("sha1").update(`${seed} ${draws++}`).digest().readUInt32BE() % bound;
  return {
    between: (least, most) => least + below(most - least + 1),
    pick: (items) => items[below(items.length)],
    shuffled: (items) => {
      const left = [...items];
      return items.map(() => left.splice(below(left.length), 1)[0]);
    },
  };
}
