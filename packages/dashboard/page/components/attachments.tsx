import type { Attachment } from "@bridge-harness/core";
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { imageType, isPreviewedDiff } from "../../src/file-types.ts";
import { size } from "../format.ts";
import { act } from "../state/outcomes.ts";
import { call, causeOf } from "../state/server.ts";
import { Code } from "../text/code.tsx";

const urlOf = ({ name, sha256, bytes }: Attachment): string =>
  `api/attachment?${new URLSearchParams({ name, sha256, bytes: `${bytes}` })}`;

export function Attachments({ files, label = "Attachments" }: { files: readonly Attachment[]; label?: string }) {
  if (files.length === 0) return null;
  return (
    <ul class="attachments" aria-label={label}>
      {files.map((file) => (
        <li key={file.name}>
          <a
            class="file"
            href={urlOf(file)}
            download={file.name}
            title="Download"
            onClick={(event) => download(event, file)}
          >
            <bdi>{file.name}</bdi> <small>{size(file.bytes)}</small>
          </a>
          {imageType(file.name) && <Picture file={file} />}
          {isPreviewedDiff(file.name, file.bytes) && <Diff file={file} />}
        </li>
      ))}
    </ul>
  );
}

/** A browser gives no reason for a download that fails, so the server is asked first. */
async function download(event: Event, file: Attachment): Promise<void> {
  event.preventDefault();
  if (!(await act(`Download ${file.name}`, "find-attachment", file))) return;
  Object.assign(document.createElement("a"), { href: urlOf(file), download: file.name }).click();
}

function Picture({ file }: { file: Attachment }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const isBroken = useSignal(false);
  if (isBroken.value) return <p class="hint">It is no image, or is no longer kept.</p>;
  return (
    <>
      <button type="button" class="quiet picture" title="Show at full size" onClick={() => dialog.current?.showModal()}>
        <img src={urlOf(file)} alt={file.name} loading="lazy" onError={() => (isBroken.value = true)} />
      </button>
      <dialog ref={dialog} aria-label={file.name}>
        <button type="button" class="quiet" title="Close" onClick={() => dialog.current?.close()}>
          <img src={urlOf(file)} alt={file.name} loading="lazy" />
        </button>
      </dialog>
    </>
  );
}

/** It scrolls by itself, so that a long one does not bury the conversation. */
function Diff({ file }: { file: Attachment }) {
  const drawn = useSignal(<p class="hint">Loading…</p>);
  useEffect(() => {
    call("preview", file).then(
      ({ text }) => (drawn.value = <Code text={text} language="diff" />),
      (error: unknown) => (drawn.value = <p class="hint">{causeOf(error)}</p>),
    );
  }, [urlOf(file)]);
  return drawn.value;
}
