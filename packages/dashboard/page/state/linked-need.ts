import { signal } from "@preact/signals";
import { pane } from "./view.ts";

/** The id of the need that a notification's link leads to. */
export const linkedNeed = signal<string | undefined>(undefined);

function follow(): void {
  linkedNeed.value = new URLSearchParams(location.hash.slice(1)).get("need") ?? undefined;
  if (linkedNeed.value) pane.value = "needs";
}

follow();
addEventListener("hashchange", follow);
