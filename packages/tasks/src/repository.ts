/** Only a stand-in and a stored profile of the first format can be without a repository. Neither is in anybody else's. */
export function repositoryOf({ id, repository }: { readonly id: string; readonly repository?: string }): string {
  return repository ?? `agent ${id}`;
}
