import { expect } from "vitest";
import { browserTest, openApp } from "./browser.js";

browserTest("the page declares a policy without eval or connections, and navigates by keyboard", async () => {
  const page = await openApp();
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(policy).toContain("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';");
  expect(policy).not.toMatch(/'unsafe-|connect-src/);

  await page.getByRole("heading", { level: 1 }).waitFor();
  for (const _stop of ["skip", "brand", "workbench", "tour"]) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.locator("main:focus").waitFor();
  expect(await page.locator(".masthead [aria-current=page]").textContent()).toBe("Guided tour");
});

browserTest("the workers, which hold the data, cannot connect even to the page's own server", async () => {
  const page = await openApp();
  const started = page.waitForEvent("worker");
  await page.getByRole("button", { name: /^Iris/ }).click();
  await page.getByText("150 rows, 5 columns.").waitFor();
  const violated = await (await started).evaluate(
    (url) =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        fetch(url).then(
          () => resolve("nothing"),
          () => {},
        );
      }),
    page.url(),
  );
  expect(violated).toBe("connect-src");
});
