import { defineConfig } from 'vitest/config'

// These tests need the npm registry. Their files are not named *.test.ts, which keeps them out of `pnpm test`.
export default defineConfig({
  root: import.meta.dirname,
  cacheDir: '../../../../node_modules/.vite',
  test: { include: ['*.install.ts'], globalSetup: ['set-up.ts'], testTimeout: 180_000, maxWorkers: 2 },
})
