import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, inject, test } from 'vitest'
import { bin, run } from './run.ts'
import { up } from './up.ts'

const { alone, fromTarball, fromGit } = inject('installed')

test('the tarball brings no other package', () => {
  expect(readdirSync(join(alone, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['skiffmq'])
})

test.each([
  ['the tarball, with no peers', alone],
  ['git', fromGit],
])('skiffmq up from %s takes a send', async (_, folder) => {
  const { nameServer } = await up(folder)
  await run(folder, [bin(folder, 'skiffmq'), 'send', '-n', nameServer, 'orders', 'hello'])
  const read = `
    const cluster = await (await import('skiffmq/testing')).connectCluster('${nameServer}')
    console.log((await cluster.messages('orders')).map(({ body }) => String(body)).join())
    await cluster.close()`
  expect(await run(folder, ['node', '--input-type=module', '-e', read])).toEqual({ stdout: 'hello\n', stderr: '' })
})

describe.each([
  ['the tarball', fromTarball],
  ['git', fromGit],
])('from %s', (_, folder) => {
  test('every CommonJS entry loads, and require and import give the same objects', async () => {
    const { stdout, stderr } = await run(folder, ['node', 'entries.cjs'])
    expect(stderr).toBe('')
    expect(JSON.parse(stdout)).toEqual({
      skiffmq: ['Admin', 'Consumer', 'Producer', 'SkiffError'],
      'skiffmq/testing': ['connectCluster', 'startCluster'],
      'skiffmq/testcontainers': ['SkiffContainer'],
    })
  })
})
