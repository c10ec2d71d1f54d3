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

const lowlight = createLowlight({ bash, diff, go, javascript, json, python, rust, sql, typescript, yaml });

type Nodes = ReturnType<typeof lowlight.highlight>["children"];

export function Code({ text, language = "" }: { text: string; language?: string }) {
  const name = language.split(/\s/)[0] ?? "";
  return (
    <pre>
      <code>{lowlight.registered(name) ? draw(lowlight.highlight(name, text).children) : text}</code>
    </pre>
  );
}

function draw(nodes: Nodes): ComponentChildren {
  return nodes.map((node) => {
    if (node.type !== "element") return node.type === "text" ? node.value : null;
    return <span class={[node.properties.className].flat().join(" ")}>{draw(node.children)}</span>;
  });
}
