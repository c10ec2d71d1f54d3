import { defineConfig } from "vite";
import { licenceNotices } from "../../../scripts/licence-notices.mjs";

export default defineConfig({
  // The page is served under its secret.
  base: "./",
  logLevel: "warn",
  plugins: [licenceNotices()],
  build: {
    outDir: "../dist/page",
    emptyOutDir: true,
    modulePreload: false,
    rolldownOptions: { input: ["index.html", "pair.html"].map((name) => `${import.meta.dirname}/${name}`) },
  },
});
