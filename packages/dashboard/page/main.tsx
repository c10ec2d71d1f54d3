import { render } from "preact";
import { App } from "./components/app.tsx";
import { listen } from "./state/live.ts";
import { chooseOpening } from "./state/opening.ts";
import "./styles/theme.css";
import "./styles/layout.css";
import "./styles/messages.css";
import "./styles/text.css";
import "./styles/panels.css";
import "./styles/dialog.css";
import "./styles/board.css";
import "./styles/review.css";
import "./styles/report.css";

await chooseOpening();
listen();
render(<App />, document.body);
