import { pathToFileURL } from "node:url";
import type { Change, Json } from "./change.ts";

export interface Loader {
  /** Where the host looks for it. */
  readonly path: string;
  /** The path of a module under `packageFolder`. */
  readonly module: string;
  /** The module's function that makes the plugin, and its one argument. */
  readonly create: string;
  readonly options?: Json;
  /** The source of a plugin that does nothing, or tells the person of `error`. */
  readonly otherwise: string;
}

/** A file whose default export is an adapter's plugin. If the adapter's copy is gone or damaged, the host still starts. */
export function loaderFile({ path, module, create, options = {}, otherwise }: Loader): Change {
  const value = `// Written by \`bridge-harness setup\`, and removed by \`bridge-harness uninstall\`.
export default await import(${JSON.stringify(pathToFileURL(module).href)})
  .then((adapter) => adapter.${create}(${JSON.stringify(options)}))
  .catch((error) => (${otherwise}));
`;
  return { kind: "file", path, value };
}
