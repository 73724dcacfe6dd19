import { defineConfig, type Plugin } from "vite";
import { contentSecurityPolicy, isolationHeaders } from "./policy.ts";

const declarePolicy: Plugin = {
  name: "declare-policy",
  transformIndexHtml: (html) =>
    html.replace(
      "<!-- policy -->",
      `<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy}" />`,
    ),
};

export default defineConfig({
  base: "./",
  plugins: [declarePolicy],
  worker: { format: "es" },
  build: { modulePreload: { polyfill: false }, chunkSizeWarningLimit: 3000, reportCompressedSize: false },
  preview: { headers: isolationHeaders },
});
