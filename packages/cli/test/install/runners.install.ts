import { expect, inject, test } from 'vitest'
import { bin, run } from './run.ts'
import { up } from './up.ts'

const { alone, fromTarball, fromGit } = inject('installed')

test.each([
  ['the vitest that we use', fromTarball],
  ['the oldest vitest that we accept', fromGit],
])('the fixture and the kit work in %s', async (_, folder) => {
  const { nameServer } = await up(folder)
  const command = [bin(folder, 'vitest'), 'run', '--root', 'vitest']
  const { stdout, stderr } = await run(folder, command, { env: { RUNNING_CLUSTER: nameServer } })
  expect([stdout, stderr]).toEqual([expect.stringMatching(/Tests +13 passed \(13\)/), ''])
})

test.each([
  ['fake timers turned on by a test', {}],
  ['fake timers from the start', { fakeTimers: { enableGlobally: true } }],
])('the kit works in Jest with %s, and leaves no handle open', async (_, settings) => {
  const config = JSON.stringify({ rootDir: 'jest', testMatch: ['**/*.test.cjs'], testTimeout: 60_000, ...settings })
  const command = [bin(fromTarball, 'jest'), '--config', config, '--detectOpenHandles', '--no-cache']
  const { stdout, stderr } = await run(fromTarball, command)
  expect(stderr).toMatch(/Tests: +3 passed, 3 total/)
  expect(stdout + stderr).not.toMatch(/open handle|did not exit|torn down|warning/i)
})

test('the kit works in node:test, with real timers and fake ones', async () => {
  const { stdout } = await run(alone, ['node', '--test', '--test-reporter=tap', 'node/kit.test.js'])
  expect(stdout).toContain('# pass 3\n# fail 0\n')
})
