// Builds the command with the library inside it. Node takes about a millisecond to load a module, and a prediction
// would need 250 of them. Whatever is imported on demand stays in a file of its own.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";

const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const { dependencies, peerDependencies } = readManifest(".");

const PACKAGES = "../../packages";

/** Worker threads import these by their path, which they take from a package's `origin`. */
const workerEntries = readdirSync(PACKAGES)
  .filter((name) => existsSync(join(PACKAGES, name, "src/origin.ts")))
  .map((name) => (name === "validation" ? [name, "execution/worker"] : [name, "index"]))
  .map(([name, file]) => ({ in: join(PACKAGES, name, "dist", `${file}.js`), out: `${name}/${file}` }));

/** An origin is shared by the command and a worker's entry, so it ends up in a chunk at the top of dist. */
const keepOrigins = {
  name: "keep origins",
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]packages[\\/]\w+[\\/]dist[\\/]origin\.js$/ }, ({ path }) => ({
      contents: `export const origin = new URL("./${basename(dirname(dirname(path)))}/origin.js", import.meta.url).href;`,
    }));
  },
};

/** The licences of other people's packages in the bundle, each text once. */
function licencesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const namesByText = new Map();
  for (const folder of [...folders].sort()) {
    const { name, license } = readManifest(folder);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = files.map((file) => readFileSync(join(folder, file), "utf8")).join("\n") || license;
    namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  return [...namesByText].map(([text, names]) => `# ${names.join(", ")}\n\n${text}\n`).join("\n");
}

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [{ in: "src/main.ts", out: "main" }, ...workerEntries],
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  // For the CommonJS packages inside, which require nothing else from outside.
  banner: { js: "const require = process.getBuiltinModule;" },
  // Names stay, for stack traces.
  minifyWhitespace: true,
  legalComments: "none",
  metafile: true,
  plugins: [keepOrigins],
});
writeFileSync("dist/LICENSES.txt", licencesOf(Object.keys(metafile.inputs)));
