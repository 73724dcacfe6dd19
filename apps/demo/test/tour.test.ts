import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { browserTest, openApp } from "./browser.js";

const stepFolder = new URL("../src/tour/steps/", import.meta.url);
const stepIds = readdirSync(stepFolder).map((file) => file.replace(/\.ts$/, ""));

/** What a step's page shows, once no run is under way. */
async function settled(page: Page) {
  await page.waitForFunction(() => document.querySelector(".tour-outcome")?.ariaBusy === "false");
  return page.evaluate(() => {
    const all = (selector: string) => Array.from(document.querySelectorAll(selector));
    const text = (selector: string) => all(selector).map((element) => element.textContent);
    return {
      id: location.hash.replace("#/tour/", ""),
      source: text(".tour-source").join(),
      call: text(".tour-call").join(),
      figures: Object.fromEntries(text("dt").map((name, index) => [name, text("dd")[index]])),
      charts: all(".chart > svg").map((chart) => chart.outerHTML),
      notices: text(".notice"),
      overflow: document.documentElement.scrollWidth - innerWidth,
    };
  });
}

/** Follows the link to the next step by keyboard, if there is one. */
async function goOn(page: Page): Promise<boolean> {
  const next = await page.$("[rel=next]");
  await next?.press("Enter");
  await next?.waitForElementState("hidden");
  return next !== null;
}

const setUps = [
  { isolated: true, viewport: { width: 1280, height: 900 } },
  { isolated: false, viewport: { width: 360, height: 740 } },
];

for (const setUp of setUps) {
  browserTest(`every step runs its code and answers a control, isolated: ${setUp.isolated}`, async () => {
    const page = await openApp("#/tour", setUp);
    await page.getByRole("link", { name: "Start at the beginning" }).press("Enter");
    const visited: string[] = [];
    do {
      const before = await settled(page);
      const { id } = before;
      visited.push(id);
      expect(before.source, id).toBe(readFileSync(new URL(`${id}.ts`, stepFolder), "utf8").trimEnd());
      expect(before.notices, id).toEqual([]);
      expect(before.charts.length, id).toBeGreaterThan(0);
      expect(before.overflow, id).toBeLessThanOrEqual(0);

      // From the top of the page, past the link to all steps, to the first control.
      for (const key of ["Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
      const after = await settled(page);
      expect(after.call, id).not.toBe(before.call);
      expect(after.charts.length, id).toBe(before.charts.length);
      expect(after.charts.join() !== before.charts.join(), `${id} redraws`).toBe(true);
      expect(Object.values(after.figures), id).not.toContain("");
    } while (await goOn(page));
    expect(page.workers()).toHaveLength(1);
    expect(visited.toSorted()).toEqual(stepIds.toSorted());
  });
}

browserTest("a slider that is dragged ends on its last value, with R's result", async () => {
  const page = await openApp("#/tour/multiple-regression");
  expect((await settled(page)).figures["Columns kept"]).toBe("6");

  await page.getByLabel("Significance").evaluate((slider: HTMLInputElement) => {
    for (const position of [4, 3, 5, 0, 1]) {
      slider.valueAsNumber = position;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  const { call, figures } = await settled(page);
  expect(call).toContain("{ significance: 0.05 }");
  // In R, lm(mpg ~ weight + year) on the complete rows has an adjusted R² of 0.807194 and an AIC of 2083.11.
  expect(figures).toEqual({ "Columns kept": "2", "Adjusted R²": "0.8072", AIC: "2,083" });
  expect(await page.getByText("1983 ASA Data Exposition").count()).toBe(1);

  await page.setViewportSize({ width: 400, height: 800 });
  await page.locator(".tour-call", { hasText: /half: \{ width: 3\d\d,/ }).waitFor();

  await page.goto(page.url().replace("multiple", "no-such"));
  await page.getByText("The tour has no step at that address.").waitFor();
  expect(await page.locator(".tour-overview a").count()).toBe(stepIds.length);
});
