import { useSignal } from "@preact/signals";
import bash from "highlight.js/lib/languages/bash";
import diff from "highlight.js/lib/languages/diff";
import go from "highlight.js/lib/languages/go";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";
import type { ComponentChildren } from "preact";
import { diffStartIn } from "./diffs.ts";
import { MarkedText } from "./marked-text.tsx";

const lowlight = createLowlight({ bash, diff, go, javascript, json, python, rust, sql, typescript, yaml });

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

const longestHighlighted = 30_000;

interface Props {
  readonly text: string;
  /** The part of `text` that is in sight. All of it is copied. */
  readonly shown?: string;
  readonly language?: string;
}

export function Code({ text, shown = text, language = "" }: Props) {
  const name = language.split(/\s/)[0] ?? "";
  const isHighlighted = lowlight.registered(name) && shown.length <= longestHighlighted;
  // `git apply` refuses a patch whose last line has no end.
  const isPatch = /^(?:diff|patch)$/i.test(name) || diffStartIn(text) === 0;
  return (
    <div class="code" data-language={language} dir="ltr">
      <CopyButton text={isPatch && !text.endsWith("\n") ? `${text}\n` : text} />
      <pre tabindex={0}>
        <code>{isHighlighted ? draw(lowlight.highlight(name, shown).children) : <MarkedText text={shown} />}</code>
      </pre>
    </div>
  );
}

/** Its label is drawn by the style sheet, so that selecting the text around it does not take the word along. */
function CopyButton({ text }: { text: string }) {
  const label = useSignal("Copy");
  async function copy() {
    label.value = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "The browser refused",
    );
    setTimeout(() => (label.value = "Copy"), 2000);
  }
  return <button type="button" class="quiet copy" aria-label={label.value} onClick={copy} />;
}

function draw(nodes: Nodes): ComponentChildren {
  return nodes.map((node) => {
    if (node.type !== "element") return node.type === "text" ? <MarkedText text={node.value} /> : null;
    return <span class={[node.properties.className].flat().join(" ")}>{draw(node.children)}</span>;
  });
}
