import type { Message } from "@bridge-harness/core";
import type { RefObject } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { entries } from "../state/live.ts";
import { call } from "../state/server.ts";
import type { Route } from "../state/view.ts";

/** Takes mail off Needs you once it is in sight: any that the person has opened, and a reply in its thread or its agent's view. */
export function useReading({ id, replyTo }: Message, { at, thread, agents }: Route): RefObject<HTMLElement | null> {
  const row = useRef<HTMLElement>(null);
  const isSought = at === id || (replyTo !== undefined && (thread !== undefined || agents.length > 0));
  const need = isSought ? entries.value.mail.find(({ about }) => about === id)?.id : undefined;
  useEffect(() => {
    if (!need || !row.current) return;
    // A browser tells an observer nothing while its tab is hidden. If the call fails, the entry only stays.
    const observer = new IntersectionObserver((changes) => {
      if (changes.at(-1)?.isIntersecting) void Promise.allSettled([call("dismiss", { needs: [need] })]);
    });
    observer.observe(row.current);
    return () => observer.disconnect();
  }, [need]);
  return row;
}
