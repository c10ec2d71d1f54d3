import { bundle } from "../../tsdown.base.mjs";

// Built apart, so that the sockets, which every agent loads, are one small file.
export default [bundle(["src/index.ts"]), bundle(["src/sockets.ts"])];
