import type { TestProjectInlineConfiguration } from 'vitest/config'

const buildBundle = 'packages/cli/test/build-bundle.ts'

export const projects: TestProjectInlineConfiguration[] = [
  {
    // One package at a time, in this process.
    extends: true,
    test: { name: 'unit', include: ['packages/*/src/**/*.test.ts'], exclude: ['packages/conformance/**'] },
  },
  {
    // Whole clusters, most of them real processes started from the bundle.
    extends: true,
    test: { name: 'system', include: ['packages/*/test/**/*.test.ts'], globalSetup: [buildBundle] },
  },
  {
    // Official clients and Apache RocketMQ. Needs Java, Maven and Go.
    extends: true,
    test: {
      name: 'conformance',
      include: ['packages/conformance/src/**/*.test.ts'],
      globalSetup: [buildBundle],
      fileParallelism: false,
      testTimeout: 120_000,
      hookTimeout: 300_000,
    },
  },
]
