// A small project, and what scripted builders do to it. Each step is a shell command.

export const files = {
  "lib/price.mjs": "export const price = (item) => item.cents;\n",
  "lib/index.mjs": 'export { price } from "./price.mjs";\n',
  "test/price.mjs": 'import { price } from "../lib/price.mjs";\nassert.equal(price({ cents: 5 }), 5);\n',
  "FEATURES.md": "# Features\n",
  "test.mjs": `import assert from "node:assert";
import { readdirSync } from "node:fs";
globalThis.assert = assert;
for (const file of readdirSync("test")) await import(\`./test/\${file}\`);
`,
};

export const check = "node test.mjs";

const write = (path: string, ...lines: string[]) =>
  `printf '%s\\n' ${lines.map((line) => `'${line}'`).join(" ")} > ${path}`;
const code = (name: string, body: string, ...before: string[]) =>
  write(`lib/${name}.mjs`, ...before, `export const ${name} = ${body};`);
const test = (name: string, args: string, expected: number) =>
  write(
    `test/${name}.mjs`,
    `import { ${name} } from "../lib/${name}.mjs";`,
    `assert.equal(${name}(${args}), ${expected});`,
  );
const uses = (name: string) => `import { ${name} } from "./${name}.mjs";`;

const keepBothSides = "sed -i '/^[<=>]\\{7\\}/d' FEATURES.md";
const rename = "sed -i 's/price\\([ (]\\)/cost\\1/' lib/*.mjs test/*.mjs";

interface Step {
  title: string;
  build: string[];
  /** What its holder does when it comes back, or when it takes over. */
  mend?: string[];
  after?: string[];
  to?: string;
  /** It is begun only once that task is in hand too, so that neither starts from the other's code. */
  beside?: string;
}

export const plan: Record<string, Step> = {
  t1: { title: "Add sum", build: [code("sum", "(a, b) => a + b"), test("sum", "1, 2", 3)] },
  t2: {
    title: "Add tax",
    build: [code("tax", "(cents) => cents / 4"), test("tax", "100", 20)],
    mend: [code("tax", "(cents) => cents / 5")],
  },
  t3: { title: "List carts", build: ["echo '- carts' >> FEATURES.md"], mend: [keepBothSides], beside: "t4" },
  t4: { title: "List orders", build: ["echo '- orders' >> FEATURES.md"], mend: [keepBothSides], beside: "t3" },
  t5: { title: "Rename price to cost", build: [rename], mend: [rename], beside: "t6", after: ["t3", "t4"] },
  t6: {
    title: "Add double",
    build: [code("double", "(item) => 2 * price(item)", uses("price")), test("double", "{ cents: 2 }", 4)],
    mend: [rename],
    beside: "t5",
    after: ["t3", "t4"],
  },
  t7: {
    title: "Add discount",
    build: [code("discount", "(cents) => cents - 1", "// DEBUG"), test("discount", "5", 4)],
    mend: [code("discount", "(cents) => cents - 1")],
  },
  // Its holder is killed before it has written the test, and afterwards writes nothing else.
  t8: {
    title: "Add postage",
    build: [code("postage", "() => 7")],
    mend: [test("postage", "", 7)],
    to: "role:packer",
    after: ["t5", "t6"],
  },
  t9: {
    title: "Add gross",
    build: [code("gross", "(cents) => sum(cents, tax(cents))", uses("sum"), uses("tax")), test("gross", "100", 120)],
    after: ["t1", "t2"],
  },
  t10: {
    title: "Add total",
    build: [
      code("total", "(cents) => discount(gross(cents)) + postage()", ...["discount", "gross", "postage"].map(uses)),
      test("total", "100", 126),
    ],
    after: ["t7", "t8", "t9"],
  },
};
