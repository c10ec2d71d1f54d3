import { expect, test } from "vitest";
import { notificationOf } from "../src/notification.ts";
import { postFor } from "../src/post.ts";

const need = { agent: { id: "ann", name: "ann" }, since: 0, summary: "ann needs you", remedy: "" };
const needs = [
  { ...need, kind: "mail", id: "first" },
  { ...need, kind: "dialog", id: "é> <!channel" },
] as const;

test.each(["ntfy", "slack", "discord", "json"] as const)(
  "%s links to the dialog only if a dashboard is kept",
  (format) => {
    const sent = (dashboard?: string) =>
      JSON.stringify(postFor({ url: "http://127.0.0.1/", format }, notificationOf(needs, { text: false, dashboard })));
    expect(sent("https://bridge.example.test")).toContain("https://bridge.example.test/#need=%C3%A9%3E+%3C%21channel");
    expect(sent()).not.toMatch(/#need|undefined/);
  },
);
