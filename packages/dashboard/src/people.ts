// The page goes by this too.

/** A colleague's host has `remote-` before it. */
export const isPerson = ({ host }: { readonly host: string }): boolean => /^(?:remote-)?human$/.test(host);

/** It starts and stops workers, and is no agent to write to. */
export const isSupervisor = ({ host }: { readonly host: string }): boolean => host === "supervisor";
