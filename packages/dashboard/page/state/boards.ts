import { useEffect, useState } from "preact/hooks";
import type { Board, BoardQuery } from "../../src/protocol.ts";
import { boardsRevision, broker } from "./live.ts";
import { call, causeOf } from "./server.ts";

interface Found {
  readonly boards?: readonly Board[];
  readonly problem?: string;
}

/** The boards that a query finds, read again whenever a task changes. The last stand until the next have come. */
export function useBoards(query: BoardQuery | undefined): Found {
  const [found, setFound] = useState<Found>({});
  useEffect(() => {
    if (!query || !broker.value) return;
    let isWanted = true;
    call("boards", query).then(
      (boards) => isWanted && setFound({ boards }),
      (error: unknown) => isWanted && setFound(({ boards }) => ({ boards, problem: causeOf(error) })),
    );
    return () => {
      isWanted = false;
    };
  }, [JSON.stringify(query), boardsRevision.value, broker.value]);
  return found;
}
