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
      exclude: ['packages/conformance/src/docker/**'],
      globalSetup: [buildBundle],
      fileParallelism: false,
      maxConcurrency: 24, // The consuming scenarios mostly wait for the timers of official clients.
      testTimeout: 120_000,
      hookTimeout: 300_000,
    },
  },
  {
    // The image, the Compose file and docs/docker.md. Needs a Docker engine as well.
    extends: true,
    test: {
      name: 'docker',
      include: ['packages/conformance/src/docker/**/*.test.ts'],
      globalSetup: ['packages/conformance/src/docker/build-image.ts'],
      fileParallelism: false,
      testTimeout: 180_000,
      hookTimeout: 180_000,
    },
  },
]
