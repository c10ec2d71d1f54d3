// `npm run bench [PART...]`: installs, builds, and runs the benchmark.
import { bootstrap } from "./bootstrap.mjs";

bootstrap();
await import("../tests/bench/run.mjs");
