import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { createStage, joinAs, launchBrowser, serveDashboard } from "./stage.mjs";

/** A sandbox that closes with the test. */
export async function stage() {
  const box = await createStage();
  onTestFinished(() => box.close());
  return box;
}

/** One bridge and one dashboard for a file. A test's agents leave with it, and it looks only at their views. */
export function useDashboard() {
  const shared = {
    box: undefined,
    url: "",
    async join(name, options = {}) {
      const agent = await joinAs(shared.box, name, options);
      onTestFinished(() => agent.close());
      return agent;
    },
  };
  beforeAll(async () => {
    shared.box = await createStage();
    shared.url = (await serveDashboard(shared.box)).url;
  });
  afterAll(() => shared.box.close());
  return shared;
}

export const phone = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** Runs one browser for the file. Returns the function that opens an address, and fails the test if the page throws. */
export function useBrowser(name = "Chromium") {
  let box: Awaited<ReturnType<typeof createStage>>;
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    box = await createStage();
    browser = await launchBrowser(box, name);
  });
  afterAll(() => box.close());

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1300, height: 800 }, ...options });
    const errors = [];
    const requests = [];
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(error));
    page.on("request", (request) => requests.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    const log = page.getByRole("log");
    const roster = page.getByRole("navigation", { name: "Agents and rooms" });
    const composer = page.getByRole("textbox", { name: "Message", exact: true });
    return {
      page,
      log,
      roster,
      composer,
      requests,
      outcomes: page.locator(".outcomes"),
      heading: page.getByRole("main").getByRole("heading", { level: 2 }),
      search: page.getByRole("searchbox", { name: "Search messages" }),
      need: (text) => page.getByRole("region", { name: "Needs you" }).locator(".need", { hasText: text }),
      texts: () => log.locator(".body").allTextContents(),
      message: (text) => log.getByRole("article").filter({ has: page.locator(".body", { hasText: text }) }),
      member: (name) => roster.getByRole("link").filter({ has: page.getByText(name, { exact: true }) }),
      panel: (name) => page.getByRole("region", { name }),
      button: (name) => page.getByRole("button", { name, exact: true }),
      async write(text) {
        await composer.fill(text);
        await composer.press("Enter");
      },
    };
  };
}

export function shows(locator, text) {
  return expect.poll(async () => (await locator.allTextContents()).join("\n")).toMatch(text);
}
