import { availableParallelism } from 'node:os'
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
  test: {
    projects,
    // System tests spend much of their time waiting for other processes, so even two cores keep three files busy.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // The limits only catch hangs: no test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 10 } },
  },
})
