/** Only an agent of version 0.1 and a stand-in can be without a repository. Neither is in anybody else's. */
export function repositoryOf({ id, repository }: { readonly id: string; readonly repository?: string }): string {
  return repository ?? `agent ${id}`;
}
