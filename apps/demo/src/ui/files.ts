import { button } from "./controls.js";
import { type Attributes, h } from "./dom.js";

/** A button that asks for a file. */
export function fileButton(
  label: string,
  onFile: (file: File) => void,
  attributes?: Attributes,
): HTMLElement {
  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) onFile(input.files[0]);
    // So that choosing the same file again, once it is corrected, is a change too.
    input.value = "";
  });
  return h(
    "span",
    {},
    button(label, () => input.click(), attributes),
    input,
  );
}

const MILLISECONDS_TO_START_SAVING = 60_000;

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  h("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_START_SAVING);
}

/** "sales.2024.csv" gives "sales.2024". */
export function stemOf(fileName: string): string {
  return fileName.replace(/(?<=.)\.\w+$/, "");
}
