import type { Attachment } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { imageType, isDiff } from "../../src/file-types.ts";
import { size } from "../format.ts";
import { causeOf, request } from "../state/server.ts";
import { Code } from "../text/code.tsx";

const largestDiff = 500_000;

const urlOf = ({ name, sha256, bytes }: Attachment): string =>
  `api/attachment?${new URLSearchParams({ name, sha256, bytes: `${bytes}` })}`;

export function Attachments({ files }: { files: readonly Attachment[] }) {
  if (files.length === 0) return null;
  return (
    <ul class="attachments" aria-label="Attachments">
      {files.map((file) => (
        <li key={file.name}>
          <a class="file" href={urlOf(file)} download={file.name} title="Download">
            <bdi>{file.name}</bdi> <small>{size(file.bytes)}</small>
          </a>
          {imageType(file.name) && <Picture file={file} />}
          {isDiff(file.name) && file.bytes <= largestDiff && <Diff file={file} />}
        </li>
      ))}
    </ul>
  );
}

function Picture({ file }: { file: Attachment }) {
  const isBroken = useSignal(false);
  if (isBroken.value) return <p class="hint">It is no image, or is no longer kept.</p>;
  return <img src={urlOf(file)} alt={file.name} loading="lazy" onError={() => (isBroken.value = true)} />;
}

/** It scrolls by itself, so that a long one does not bury the conversation. */
function Diff({ file }: { file: Attachment }) {
  const drawn = useSignal(<p class="hint">Loading…</p>);
  useEffect(() => {
    request(urlOf(file))
      .then((response) => response.text())
      .then(
        (text) => (drawn.value = <Code text={text} language="diff" />),
        (error: unknown) => (drawn.value = <p class="hint">{causeOf(error)}</p>),
      );
  }, [urlOf(file)]);
  return drawn.value;
}
