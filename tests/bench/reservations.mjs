// One call to reserve, among another agent's reservations. An answer and a refusal both count.
import { connect } from "@bridge-harness/kit";
import { inSandbox, p50 } from "./measuring.mjs";

const many = (count, path) => Array.from({ length: count }, (_, n) => path(n));
const braces = "{a,b}".repeat(6);
const odd = (ending) => `*${braces}${"*a".repeat(50)}${ending}`;
const plain = (folder) => (n) => `src/${folder}/${n}.ts`;

/** What is reserved, how many at the smaller size, and what is then asked for. */
const cases = [
  ["a glob of 50 wildcards among %d like it", (n) => odd(`${n}x`), 2, [odd("y")]],
  ["a plain path among %d such globs", (n) => odd(`${n}x`), 2, ["src/a.ts"]],
  [
    "a glob that is refused among %d long ones",
    (n) => `${"a".repeat(100)}${braces}${n}`,
    2,
    [`*${"a".repeat(50)}c${braces}*`],
  ],
  ["a plain path among %d", plain("old"), 100, ["src/a.ts"]],
  ["100 plain paths among %d", plain("old"), 100, many(100, plain("new"))],
];

function milliseconds(reserved, wanted) {
  return inSandbox(async (box) => {
    const [ann, bob] = await Promise.all(["ann", "bob"].map((id) => connect({ env: box.env, cwd: box.cwd, id })));
    box.defer(() => Promise.all([ann.close(), bob.close()]));
    for (let start = 0; start < reserved.length; start += 100) await ann.reserve(reserved.slice(start, start + 100));
    return p50(5, () =>
      bob.reserve(wanted).catch((error) => {
        if (error.code !== "INVALID_INPUT") throw error;
      }),
    );
  });
}

export async function measure() {
  const rows = [];
  for (const [what, path, few, wanted] of cases) {
    const baseline = await milliseconds(many(few, path), wanted);
    const ours = await milliseconds(many(10 * few, path), wanted);
    const figure = `Reserving ${what.replace("%d", 10 * few)}, against ${few}`;
    rows.push({ figure, unit: "ms", baseline, ours, target: "at most 100 ms", met: ours <= 100 });
  }
  return rows;
}
