// After `pnpm build`, `node tests/compatibility/update-surface.mjs` makes today's surface the one to keep.
import { writeFileSync } from "node:fs";
import { currentSurface, snapshotFile } from "./surface.mjs";

writeFileSync(snapshotFile, `${(await currentSurface()).join("\n")}\n`);
