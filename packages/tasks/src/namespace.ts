/** What every feature that works the board goes by, so that all of them read and write the same records. */
export const namespace = { name: "tasks", recordVersion: 2 } as const;
