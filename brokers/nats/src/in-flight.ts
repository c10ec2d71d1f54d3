import pLimit from "p-limit";

/** Bounds the requests in flight: a server drops a client that it has too much waiting for. */
export function requestAll<T, R>(items: readonly T[], request: (item: T) => Promise<R>): Promise<R[]> {
  return pLimit(256).map(items, request);
}
