// `npm run test:windows`: the cases for Windows, on Windows itself or else under Wine.
import { bootstrap, pnpm } from "./bootstrap.mjs";

bootstrap();
const which = process.platform === "win32" ? ["--config", "tests/windows/vitest.config.mjs"] : ["tests/windows"];
pnpm(["exec", "vitest", "run", ...which]);
