import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { bin, run } from './run.ts'
import { up } from './up.ts'

const { alone, fromTarball } = inject('installed')
const readme = readFileSync(join(alone, 'node_modules/skiffmq/README.md'), 'utf8')
const [program, ...others] = [...readme.matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code)

test("the README's program sends", async () => {
  const { nameServer } = await up(alone)
  // Without this address in it, the program would send to whatever runs on the default port.
  expect(program).toContain('127.0.0.1:9876')
  writeFileSync(join(alone, 'readme.js'), program.replace('127.0.0.1:9876', nameServer))
  expect((await run(alone, ['node', 'readme.js'])).stdout).toMatch(/^SEND_OK broker-[ab]\n$/)
})

test("the README's other code is a test, which passes", async () => {
  expect(others).toEqual([expect.stringContaining("from 'skiffmq/vitest'")])
  writeFileSync(join(fromTarball, 'readme.test.js'), others[0])
  const { stdout } = await run(fromTarball, [bin(fromTarball, 'vitest'), 'run', 'readme.test.js'])
  expect(stdout).toMatch(/Tests +1 passed \(1\)/)
})
