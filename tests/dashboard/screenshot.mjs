// Makes docs/dashboard.png from the built product.
import { fileURLToPath } from "node:url";
import { playNight } from "./night.mjs";
import { createStage, launchBrowser, serveDashboard } from "./stage.mjs";

const path = fileURLToPath(new URL("../../docs/dashboard.png", import.meta.url));
const box = await createStage();
try {
  await playNight(box);
  const [{ url }, browser] = await Promise.all([serveDashboard(box), launchBrowser(box)]);
  const page = await browser.newPage({ viewport: { width: 1360, height: 880 }, locale: "en-GB" });
  await page.goto(`${url}#show=report`);
  await page.getByRole("button", { name: "Answer lead" }).waitFor();
  await page.getByRole("img", { name: "Spending by hour" }).waitFor();
  await page.screenshot({ path: process.argv[2] ?? path });
  console.log(`Wrote ${process.argv[2] ?? path}`);
} finally {
  await box.close();
}
