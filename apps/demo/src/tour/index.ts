import type { OpenPage } from "../page.js";
import { h } from "../ui/dom.js";

export const open: OpenPage = () => ({ title: "Guided tour", element: h("h1", {}, "Guided tour") });
