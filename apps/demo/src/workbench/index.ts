import type { OpenPage } from "../page.js";
import { h } from "../ui/dom.js";

export const open: OpenPage = () => ({ title: "Workbench", element: h("h1", {}, "Workbench") });
