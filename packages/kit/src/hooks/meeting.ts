import { join } from "node:path";

/** Where the command hooks of one running host find its adapter's server. */
export interface Meeting {
  readonly folder: string;
  /** A process of the host's that both sides can name. */
  readonly hostPid: number;
}

/** A file of that host's in the folder. It is removed some time after the host has ended. */
export function meetingFile({ folder, hostPid }: Meeting, kind: string): string {
  return join(folder, `${hostPid}.${kind}`);
}
