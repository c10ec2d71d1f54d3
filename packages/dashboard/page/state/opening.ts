import { call } from "./server.ts";
import { go } from "./view.ts";

/** Once a team has been started, an address that names no view opens on its report. */
export async function chooseOpening(): Promise<void> {
  if (location.href.includes("#")) return;
  // Without an answer it opens on the messages, and says there what is wrong.
  const [answer] = await Promise.allSettled([call("opening", {}, 10_000)]);
  if (answer.status === "fulfilled" && answer.value.hasTeam) go({ show: "report" }, "replaceState");
}
