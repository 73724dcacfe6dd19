// The steps that a user takes in the workbench.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";

export async function chooseFile(
  page: Page,
  button: string,
  name: string,
  content: string | Buffer,
): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: button, exact: true }).press("Enter");
  await (await chooser).setFiles({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });
}

export const upload = (page: Page, name: string, content: string | Buffer) =>
  chooseFile(page, "Choose a CSV file", name, content);

export function dropFile(page: Page, name: string, text: string): Promise<void> {
  return page.evaluate(
    (file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.text], file.name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    { name, text },
  );
}

export const labelled = (page: Page, label: string) =>
  page.getByLabel(label, { exact: true }).filter({ visible: true });

export const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

/** Starts a run by keyboard, and waits for its results. */
export async function run(page: Page, action: string): Promise<void> {
  await page.getByRole("button", { name: action, exact: true }).press("Enter");
  await page.locator("[role=tab][aria-selected=true]:focus, form [role=alert]").waitFor();
  const errors = await page.locator("form [role=alert]").allTextContents();
  if (errors.length > 0) throw new Error(errors.join("\n"));
}

export async function download(page: Page, what: string): Promise<string> {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: `Download ${what}`, exact: true }).press("Enter");
  return readFileSync(await (await started).path(), "utf8");
}

/** Waits for the charts on show, and gives the text in each. It throws if one could not be drawn. */
export async function drawnCharts(page: Page): Promise<string[]> {
  const panel = page.getByRole("tabpanel");
  await panel.locator(".canvas[aria-busy=true]").last().waitFor({ state: "detached" });
  const errors = await panel.getByRole("alert").allTextContents();
  if (errors.length > 0) throw new Error(errors.join("\n"));
  return panel.locator(".canvas > svg").allTextContents();
}
