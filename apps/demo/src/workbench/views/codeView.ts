import { button } from "../../ui/controls.js";
import { codeBlock } from "../../ui/display.js";
import { type Child, h } from "../../ui/dom.js";
import { download } from "../../ui/files.js";

/** The code of a run. A sample's file comes with it, since the user has no copy. */
export function codeView(code: string, sample?: File): Child {
  const about = h(
    "p",
    { class: "muted" },
    "This repeats the run in Node, from the folder that holds the data.",
  );
  const data =
    sample &&
    button(sample.name, () => download(sample), {
      class: "download",
      "aria-label": `Download ${sample.name}`,
    });
  return [h("div", { class: "row spread" }, about, data), codeBlock(code)];
}
