import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { createStage, launchBrowser } from "./stage.mjs";

/** A sandbox that closes with the test. */
export async function stage() {
  const box = await createStage();
  onTestFinished(() => box.close());
  return box;
}

/** Runs one Chromium for the file. Returns the function that opens an address, and fails the test if the page throws. */
export function useBrowser() {
  let box: Awaited<ReturnType<typeof createStage>>;
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    box = await createStage();
    browser = await launchBrowser(box);
  });
  afterAll(() => box.close());

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1300, height: 800 }, locale: "en-US", ...options });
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
    const composer = page.getByRole("textbox", { name: "Message" });
    return {
      page,
      log,
      roster,
      composer,
      requests,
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
