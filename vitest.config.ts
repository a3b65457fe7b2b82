import { resolve } from 'node:path'
import { defineConfig } from 'vitest/config'
import base from './tsconfig.base.json' with { type: 'json' }
import { checkedFzstd } from './tsdown.fzstd.ts'
import { projects } from './vitest.workspace.ts'

const alias = Object.entries(base.compilerOptions.paths).map(([name, [target = '']]) => ({
  find: new RegExp(`^${name.replace('*', '([^/]+)')}$`),
  replacement: resolve(import.meta.dirname, target.replace('*', '$1')),
}))

export default defineConfig({
  resolve: { alias },
  plugins: [checkedFzstd],
  ssr: { noExternal: ['fzstd'] },
  // The limits only catch hangs: no test asserts on speed.
  test: { projects, testTimeout: 60_000, hookTimeout: 60_000, expect: { poll: { timeout: 20_000, interval: 10 } } },
})
