import { bundle } from "../../tsdown.base.mjs";

const config = bundle();

// With DEBUG set, the MQTT client would print the password and everyone's mail.
const withoutDebug = {
  name: "without-debug",
  load: (id) => (/node_modules.debug.src.index\.js$/.test(id) ? "module.exports = () => () => {};" : null),
};

export default { ...config, plugins: [withoutDebug, ...config.plugins] };
