import { defineConfig, type Plugin } from "vite";
import { contentSecurityPolicy, isolationHeaders } from "./policy.ts";

/** Only in the built page: the development server needs inline styles and a socket. */
const declarePolicy: Plugin = {
  name: "declare-policy",
  apply: "build",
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
  server: { headers: isolationHeaders },
  preview: { headers: isolationHeaders },
});
