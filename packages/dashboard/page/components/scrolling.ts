import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Anchor } from "../state/reader.ts";
import type { Timeline } from "../state/timeline.ts";

/** How near to an end of what is drawn, in pixels, the reader may come before more is. */
const margin = 600;
const slack = 4;

const below = (list: HTMLElement): number => list.scrollHeight - list.scrollTop - list.clientHeight;

/** How far below the top of the list a point of a message is now. */
export function offsetOf(list: Element, { id, point }: Omit<Anchor, "offset">): number | undefined {
  const row = list.querySelector(`[data-id="${CSS.escape(id)}"]`);
  const box = ((point === "match" && row?.querySelector("mark")) || row)?.getBoundingClientRect();
  return box && (point === "bottom" ? box.bottom : box.top) - list.getBoundingClientRect().top;
}

function firstInSight(list: HTMLElement): Anchor | undefined {
  const row = [...list.querySelectorAll("article")].find((each) => each.offsetTop + each.offsetHeight > list.scrollTop);
  const id = row?.dataset.id;
  return id ? { id, point: "top", offset: offsetOf(list, { id, point: "top" }) ?? 0 } : undefined;
}

/** Keeps a list where its timeline's reader is, whatever comes, goes or changes size. Only their scrolling moves it. */
export function useScrolling(timeline: Timeline): RefObject<HTMLDivElement | null> {
  const scroller = useRef<HTMLDivElement>(null);
  /** Where the list was last put. Undefined while it is hidden, which makes the browser forget. */
  const placed = useRef<number | undefined>(undefined);

  function settle(): void {
    const list = scroller.current;
    if (!list?.clientHeight) placed.current = undefined;
    else if (timeline.loaded.value) {
      const change = list.scrollTop - (placed.current ?? list.scrollTop);
      // At the end, it is the browser that moves a list up when that has become shorter.
      const scrolled = change < 0 && below(list) <= slack ? 0 : change;
      hold(list, timeline, scrolled);
      placed.current = list.scrollTop;
      note(list, timeline);
      if (timeline.reader.anchor) drawMore(list, timeline);
    }
  }

  useLayoutEffect(settle);
  useEffect(() => {
    const list = scroller.current;
    const observer = new ResizeObserver(settle);
    for (const part of list ? [list, ...list.children] : []) observer.observe(part);
    list?.addEventListener("scroll", settle);
    return () => {
      observer.disconnect();
      list?.removeEventListener("scroll", settle);
    };
  }, [timeline]);
  return scroller;
}

function hold(list: HTMLElement, { reader: { anchor } }: Timeline, scrolled: number): void {
  const drift = anchor ? (offsetOf(list, anchor) ?? anchor.offset) - anchor.offset + scrolled : below(list);
  // Setting the position at all would end a smooth scroll.
  if (Math.abs(drift) >= 1 && (anchor || scrolled >= 0)) list.scrollTop += drift;
}

function note(list: HTMLElement, timeline: Timeline): void {
  const { reader, newer } = timeline;
  const isAtEnd = below(list) <= slack && reader.drawsLast.value && (newer.value === 0 || reader.isFollowing.value);
  const anchor = isAtEnd ? undefined : firstInSight(list);
  if (anchor) reader.stayAt(anchor);
  else reader.follow();
}

function drawMore(list: HTMLElement, timeline: Timeline): void {
  const { reader, gaveUpAfter, problem } = timeline;
  if (below(list) < margin && !reader.drawsLast.value) reader.moveForward();
  else if (list.scrollTop >= margin) return;
  else if (!reader.drawsFirst.value) reader.moveBack();
  // A scan that gave up or failed goes on only when the reader asks.
  else if (!gaveUpAfter.value && !problem.value) void timeline.loadOlder();
}
