// The dashboard over 100,000 messages and 200 agents on the embedded broker, against 1,000 messages and 5 agents.
import { createStage, joinAs, launchBrowser, serveDashboard } from "../dashboard/stage.mjs";

const filler = "The **retry** in `checkout.ts` looks right to me, but the test for a timeout is still missing.";

export async function measure() {
  const small = await figures(1000, 5);
  const large = await figures(100_000, 200);
  return Object.entries(large).map(([figure, [ours, unit]]) => ({
    figure: `Dashboard, 100,000 messages and 200 agents against 1,000 and 5: ${figure}`,
    unit,
    baseline: small[figure][0],
    ours,
  }));
}

/** Sends for real, and has it all read. The very first message is the only one with the word "needle". */
async function populate(box, messages, count) {
  const agents = [];
  for (let n = 0; n < count; n++) agents.push(await joinAs(box, `agent-${n}`, { project: `project-${n % 10}` }));
  for (let sent = 0, round = 0; sent < messages; round++) {
    const [from, to] = [agents[round % count], agents[(round + 1) % count]];
    const texts = Array.from({ length: 250 }, () => `Note ${sent}. ${sent++ === 0 ? "needle" : filler}`);
    await Promise.all(texts.map((text) => from.send(`id:${to.self.id}`, text)));
    await to.read();
  }
  // A search waits for the broker's index, which is built behind the writes.
  await agents[0].history({ search: "needle" });
  return agents;
}

async function figures(messages, count) {
  const box = await createStage();
  try {
    const [agent] = await populate(box, messages, count);
    const [{ url }, browser] = await Promise.all([serveDashboard(box), launchBrowser(box)]);
    const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
    const drawn = (text) =>
      page.waitForFunction((wanted) => document.querySelector(".messages")?.textContent.includes(wanted), text);
    const timed = async (work) => {
      const start = performance.now();
      await work();
      return [performance.now() - start, "ms"];
    };
    const historyBytes = () =>
      performance
        .getEntriesByType("resource")
        .filter(({ name }) => name.endsWith("/history"))
        .reduce((sum, { decodedBodySize }) => sum + decodedBodySize, 0);

    const result = {};
    result["open, with the roster and the newest messages"] = await timed(async () => {
      await page.goto(url);
      await drawn(`Note ${messages - 1}.`);
      await page.waitForFunction((all) => document.querySelectorAll(".member").length === all, count);
    });
    result["history fetched to open"] = [(await page.evaluate(historyBytes)) / 1024, "KiB"];
    result["from send to screen"] = await timed(() => Promise.all([agent.send("agent-1", "Live."), drawn("Live.")]));
    const pages = 10;
    const [scrolling] = await timed(() =>
      page.waitForFunction(
        (wanted) => {
          const list = document.querySelector(".messages");
          list.scrollTop = 0;
          return list.textContent.includes(wanted);
        },
        `Note ${messages - 50 * (pages + 1)}.`,
        { timeout: 120_000 },
      ),
    );
    result["scroll back a page of 50"] = [scrolling / pages, "ms"];
    result["messages drawn after that"] = [await page.locator("article").count(), "rows"];
    result["search for the oldest message, with 200 ms of debounce"] = await timed(async () => {
      await page.locator("search input").fill("needle");
      await drawn("Note 0. needle");
    });
    const session = await page.context().newCDPSession(page);
    await session.send("HeapProfiler.collectGarbage");
    result["the page's heap"] = [(await session.send("Runtime.getHeapUsage")).usedSize / 2 ** 20, "MiB"];
    return result;
  } finally {
    await box.close();
  }
}
