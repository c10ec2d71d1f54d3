import manifest from "../package.json" with { type: "json" };

/** The version of this code. All of our packages are released together. */
export const release: string = manifest.version;

/** A process that names no version is from before they did. */
export function isOlder(version: string | undefined, than: string): boolean {
  return version === undefined || version.localeCompare(than, "en", { numeric: true }) < 0;
}
