// Where a QR code leads. The code is after the `#`, so no tunnel logs it, and a preview of the link does not use it up.
import { signal } from "@preact/signals";
import { render } from "preact";
import "./styles/theme.css";
import "./styles/pair.css";

const problem = signal("");

async function pair(): Promise<void> {
  const headers = { "Pairing-Code": location.hash.slice(1) };
  const response = await fetch("pair", { method: "POST", headers }).catch(() => undefined);
  if (response?.ok) location.replace("./");
  else problem.value = (await response?.text()) ?? "The dashboard is not answering.";
}

function Pair() {
  return (
    <main class="pair">
      <h1>bridge-harness</h1>
      <p>Once it is paired, this browser can read your agents' mail, write as you and answer their dialogs.</p>
      <p>Use the browser that opens the links of your notifications.</p>
      <button type="button" class="primary" onClick={({ detail }) => detail < 2 && pair()}>
        Pair this browser
      </button>
      <p role="alert">{problem}</p>
    </main>
  );
}

render(<Pair />, document.body);
