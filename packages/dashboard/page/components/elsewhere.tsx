import { count, repositoryName } from "../format.ts";
import { useBoards } from "../state/boards.ts";
import { linkTo, place } from "../state/view.ts";

/** What a search of this view's messages does not look at. */
export function Elsewhere({ search }: { search: string }) {
  const { boards = [] } = useBoards({ search, most: 0 });
  const repositories = boards.map(({ repository }) => repository);
  return (
    <p class="elsewhere">
      {place.value !== "#" && (
        <a class="link" href={linkTo({ search })}>
          Search all messages
        </a>
      )}
      {boards.map(({ repository, columns }) => {
        const found = columns.reduce((sum, column) => sum + column.count, 0);
        const label = `${count(found, "task")} in ${repositoryName(repository, repositories)}`;
        return (
          found > 0 && (
            <a class="link" href={linkTo({ show: "tasks", repository, search })}>
              {label}
            </a>
          )
        );
      })}
    </p>
  );
}
