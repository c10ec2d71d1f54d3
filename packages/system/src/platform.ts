import { BridgeError } from "./errors.ts";

export const isWindows: boolean = process.platform === "win32";

/** For what cannot be done on Windows. `need` says why: "wrap needs a Unix terminal". */
export function refuseOnWindows(need: string): void {
  if (isWindows) throw new BridgeError("UNSUPPORTED_PLATFORM", `${need}, which Windows lacks. Run it in WSL.`);
}
