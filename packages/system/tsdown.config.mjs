import { bundle } from "../../tsdown.base.mjs";

const config = bundle({
  index: "src/index.ts",
  background: "src/background.ts",
  files: "src/files.ts",
  http: "src/http.ts",
  json: "src/json/index.ts",
  processes: "src/processes/index.ts",
  sockets: "src/sockets.ts",
});

// To tidy up a draft, write-file-atomic would replace the exit and the signal handlers of the host that has loaded us.
const withoutExitHooks = {
  name: "without-exit-hooks",
  load: (id) => (/node_modules.signal-exit.dist.\w+.index\.js$/.test(id) ? "exports.onExit = () => () => {};" : null),
};

export default {
  ...config,
  plugins: [withoutExitHooks, ...config.plugins],
  // Its main file is UMD, whose `require` calls a bundler cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  // write-file-atomic reads `__filename`, which an ES module does not have.
  shims: true,
};
