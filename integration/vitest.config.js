export default {
  test: {
    globalSetup: "./setUp.js",
    testTimeout: 900_000,
    hookTimeout: 900_000,
    exclude: ["node_modules", "programs"],
  },
};
