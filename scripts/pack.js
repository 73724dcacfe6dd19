// npm run pack [-- FOLDER]: builds every package, and writes its tarball.
import { resolve } from "node:path";
import { filters } from "./packages.js";
import { pnpm, root, turbo } from "./workspace.js";

const [given] = process.argv.slice(2);
const destination = given ? resolve(process.env.INIT_CWD ?? ".", given) : resolve(root, "tarballs");
turbo(["build", ...filters()], { quiet: true });
pnpm([...filters(), "pack", "--pack-destination", destination], { quiet: true });
console.log(`The tarballs are in ${destination}`);
