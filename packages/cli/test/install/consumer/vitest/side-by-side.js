import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Producer } from 'skiffmq'
import { test } from 'skiffmq/vitest'
import { expect } from 'vitest'

/** Two files call this, and each waits for the other, so it passes only if they run at the same time. */
export function sideBySide(mine, theirs) {
  test('a file sees none of the messages of one that runs beside it', async ({ cluster }) => {
    const producer = await Producer.connect({ nameServer: cluster.nameServer, timeoutMs: 30_000 })
    await producer.send({ topic: 'orders', body: mine }).finally(() => producer.close())
    writeFileSync(join(import.meta.dirname, `${mine}.sent`), '')
    await expect.poll(() => existsSync(join(import.meta.dirname, `${theirs}.sent`)), { timeout: 55_000 }).toBe(true)
    expect((await cluster.messages('orders')).map(({ body }) => String(body))).toEqual([mine])
  })
}
