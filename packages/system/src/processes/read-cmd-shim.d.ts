declare module "read-cmd-shim" {
  /** The file that the shim runs, relative to the shim's folder. Throws `ENOTASHIM` for any other batch file. */
  export function sync(shim: string): string;
}
