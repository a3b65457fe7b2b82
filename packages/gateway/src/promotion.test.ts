import { describe, expect, test } from 'vitest'
import { BILLING, gatewayCluster } from '../test/raw-client.ts'
import { toTime } from './schema.ts'

const ORDERS = { topic: { name: 'orders' } }
const PATIENTLY = { timeout: 20_000 }
const handleOf = ({ messages: [{ system }] }) => system.receiptHandle

async function pair({ brokers = 1, isKilled = false } = {}) {
  const gateway = await gatewayCluster({ brokers, replicas: 1 })
  const a = gateway.cluster.broker('broker-a')
  async function promote() {
    await a.heal()
    if (isKilled) await a.kill()
    await a.replica(1).promote()
  }
  return { ...gateway, a, promote }
}

describe.each([
  ['is a slave', false],
  ['is down', true],
])('after a promotion, when the old master %s', (_, isKilled) => {
  test('a receive gets what the new master has', async () => {
    const { send, receive, promote } = await pair({ brokers: 2, isKilled })
    for (let count = 0; count < 8; count++) await send()
    await receive({ batchSize: 1 })
    await promote()
    for (let count = 1; count < 8; count++) expect((await receive({ batchSize: 1 })).status.code).toBe('OK')
  })

  test('the first ack succeeds', async () => {
    const { send, receive, ack, promote, cluster } = await pair({ isKilled })
    await send()
    const handle = handleOf(await receive())
    await promote()
    expect((await ack(handle)).status).toEqual({ code: 'OK', message: 'OK' })
    await cluster.waitForConsumed('billing')
  })

  test('the first change of an invisible time succeeds', async () => {
    const { send, receive, call, promote, cluster } = await pair({ isKilled })
    await send()
    const receiptHandle = handleOf(await receive())
    await promote()
    const { status } = await call('ChangeInvisibleDuration', {
      ...BILLING,
      receiptHandle,
      invisibleFor: { seconds: 20 },
    })
    expect(status).toEqual({ code: 'OK', message: 'OK' })
    await cluster.advanceTime(20_000)
    expect((await receive()).tries).toEqual(['x 2'])
  })

  test('the first recall succeeds', async () => {
    const { send, call, promote, cluster } = await pair({ isKilled })
    const [{ recallHandle }] = (await send({ deliverAt: toTime(Date.now() + 3_600_000) })).entries
    await promote()
    expect((await call('RecallMessage', { ...ORDERS, recallHandle })).status).toEqual({ code: 'OK', message: 'OK' })
    await cluster.advanceTime(3_600_000)
    expect(await cluster.messages('orders')).toEqual([])
  })

  test('the first commit succeeds', async () => {
    const { send, call, promote, cluster } = await pair({ isKilled })
    const [{ transactionId }] = (await send({ messageType: 'TRANSACTION' })).entries
    await promote()
    const { status } = await call('EndTransaction', { ...ORDERS, transactionId, verdict: 'COMMIT' })
    expect(status).toEqual({ code: 'OK', message: 'OK' })
    expect(await cluster.messages('orders')).toHaveLength(1)
  })

  test('the messages of a push consumer that shuts down are released', async () => {
    const { send, receive, call, promote } = await pair({ isKilled })
    await send()
    await receive({ autoRenew: true, invisibleFor: undefined })
    await promote()
    await call('NotifyClientTermination')
    expect((await receive({ longPoll: { seconds: 15 } })).tries).toEqual(['x 2'])
  })
})

test('if the new master dies too, a receive says so, and does not pass for an empty topic', async () => {
  const { receiveNow, promote, a } = await pair()
  await receiveNow()
  await promote()
  await a.kill()
  await expect.poll(async () => (await receiveNow()).status.message, PATIENTLY).toMatch(/No broker of orders answers/)
})
