export { type AdapterUnderTest, type Bench, type HostedAgent, openBench } from "./bench.ts";
export { describeAdapter } from "./suite.ts";
