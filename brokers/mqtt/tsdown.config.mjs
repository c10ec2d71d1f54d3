import { bundle } from "../../tsdown.base.mjs";

const config = bundle();

// With DEBUG set, mqtt-packet would print everyone's mail. With it unset, asking costs dozens of calls a packet.
const withoutDebug = {
  name: "without-debug",
  load: (id) => (/node_modules.debug.src.index\.js$/.test(id) ? "module.exports = () => () => {};" : null),
};

export default { ...config, plugins: [withoutDebug, ...config.plugins] };
