import { bundle } from "../../tsdown.base.mjs";

const config = bundle(["src/index.ts", "src/internal.ts"]);

// The SDK imports Ajv only as the default for an option that the server sets. Loading it is a sixth of the launch.
const withoutAjv = {
  name: "without-ajv",
  load: (id) =>
    /sdk.dist.esm.validation.ajv-provider\.js$/.test(id) ? "export const AjvJsonSchemaValidator = undefined;" : null,
};

export default { ...config, plugins: [withoutAjv, ...config.plugins] };
