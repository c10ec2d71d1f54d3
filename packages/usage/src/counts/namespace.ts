/** What the records are kept under. */
export const namespace = { name: "usage" } as const;
