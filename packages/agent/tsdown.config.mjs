import { bundle } from "../../tsdown.base.mjs";

const base = bundle(["src/index.ts", "src/command.ts"]);

/** Ink draws nothing live where `CI` is set, and looks for React's debugger where `DEV` is. A terminal may have either. */
const inkForTerminals = {
  name: "ink-for-terminals",
  load: {
    filter: { id: /[\\/](is-in-ci[\\/]index|ink[\\/]build[\\/]devtools)\.js$/ },
    handler: () => "export default false;",
  },
};

export default {
  ...base,
  plugins: [...base.plugins, inkForTerminals],
  define: { "process.env.NODE_ENV": '"production"' },
  // write-file-atomic reads `__filename`.
  shims: true,
  // Only the simulated `tar` loads these, and it is not offered.
  deps: { ...base.deps, neverBundle: ["node-liblzma", "@mongodb-js/zstd"] },
};
