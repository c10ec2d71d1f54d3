import { join } from "node:path";
import { provideNpmCommand } from "@bridge-harness/testing";

export const provideVerdaccio = () => provideNpmCommand("verdaccio", "verdaccio", "6.2.1");

const serve = `
const { runServer } = require(process.argv[1]);
runServer(process.argv[2]).then((server) =>
  server.listen(0, "127.0.0.1", () => console.log(\`at http://127.0.0.1:\${server.address().port}/ now\`)),
);`;

/** Starts a registry on loopback that holds our scope alone and asks no other. Resolves with its URL. */
export async function startRegistry(box) {
  // JSON is YAML.
  const config = await box.write(join(box.root, "registry", "config.yaml"), {
    storage: "storage",
    max_body_size: "100mb",
    web: { enable: false },
    packages: { "@bridge-harness/*": { access: "$all", publish: "$all" } },
    log: { type: "stdout", level: "error" },
  });
  const server = box.spawn(["node", "-e", serve, join(await provideVerdaccio(), "..", "..", "verdaccio"), config]);
  await server.printed(/at \S+ now/);
  return /at (\S+) now/.exec(server.stdout)[1];
}
