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
