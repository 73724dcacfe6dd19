export default {
  test: {
    // The tests start processes, which takes long on a busy machine.
    testTimeout: 120_000,
    // Built code needs no transforming, which would take longer than most tests.
    server: { deps: { external: [/\/dist\//] } },
  },
};
