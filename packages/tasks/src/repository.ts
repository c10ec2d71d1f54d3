export function repositoryOf({ project }: { readonly project: string }): string {
  return project.toLowerCase();
}
