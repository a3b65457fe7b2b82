import { defineConfig } from 'tsdown'

export default defineConfig({
  entry: {
    index: 'packages/client/src/index.ts',
    testing: 'packages/cluster/src/testing.ts',
    testcontainers: 'packages/cluster/src/testcontainers.ts',
    'cluster-main': 'packages/cluster/src/cluster-main.ts',
    cli: 'packages/cli/src/main.ts',
    'broker-main': 'packages/cluster/src/broker-main.ts',
  },
  // CommonJS serves `require`, `import` and Jest from one copy of each class.
  format: 'cjs',
  checks: { legacyCjs: false, pluginTimings: false },
  dts: true,
  // Every library is bundled, so that the package installs nothing else.
  deps: { onlyBundle: false, neverBundle: ['testcontainers'] },
  outputOptions: {
    // Left alone, the bundler's helpers land in a server chunk, which the client would then load.
    codeSplitting: { groups: [{ name: 'runtime', test: /rolldown[/:]runtime/ }] },
  },
})
