// Beside each manifest's exports, the entries are the files that are started or found by their path.
// The ignored dependencies are likewise reached by their path.
export default {
  // Declarations must be able to name every type that an exported function mentions.
  ignoreExportsUsedInFile: { interface: true, type: true },
  // The root lists the tools that scripts start, and for installs from git the packages' own dependencies, to which a
  // test holds it. Its `ignoreDependencies` would apply to every package.
  ignoreIssues: { "package.json": ["dependencies", "devDependencies"] },
  ignoreBinaries: ["micromamba", "redis-server"],
  workspaces: {
    ".": { entry: ["scripts/*.js"] },
    "packages/*": {
      entry: [
        "kernels/*.ts",
        "src/**/worker.ts",
        "test/{fixtures,kernels,probe,programs}/*.{js,ts}",
        "test/saved/make.js",
      ],
    },
    "apps/cli": { entry: ["src/main.ts"] },
    "docs/example": { entry: ["kernels/*.ts"] },
    bench: {
      entry: ["src/{main,ours,pageHost}.ts", "src/{scripts,suites}/*.ts"],
      ignoreDependencies: ["@ml/cli"],
    },
    conformance: { ignoreDependencies: ["@ml/cli"] },
    integration: { entry: ["programs/*.ts"], ignoreDependencies: ["@arethetypeswrong/cli", "publint"] },
    "tools/manual": { entry: ["src/{docs,examples}.js"] },
  },
};
