import { repositoryName } from "../format.ts";
import { go } from "../state/view.ts";

interface Props {
  readonly show: "tasks" | "report";
  readonly repository: string | undefined;
  readonly repositories: readonly string[];
}

export function RepositoryChoice({ show, repository, repositories }: Props) {
  if (repositories.length < 2) return null;
  return (
    <select
      aria-label="Repository"
      value={repository}
      onChange={({ currentTarget }) => go({ show, repository: currentTarget.value })}
    >
      {repositories.map((each) => (
        <option key={each} value={each}>
          {repositoryName(each, repositories)}
        </option>
      ))}
    </select>
  );
}
