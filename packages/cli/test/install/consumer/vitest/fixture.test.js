import { env } from 'node:process'
import { Producer } from 'skiffmq'
import { clusterTest, test } from 'skiffmq/vitest'
import { describe, expect } from 'vitest'

describe.each([
  ['test', test, 2],
  ['clusterTest(options)', clusterTest({ brokers: 3, mode: 'processes' }), 3],
  ['clusterTest(address)', clusterTest(env.RUNNING_CLUSTER), 2],
])('%s', (_, test, brokers) => {
  let nameServer

  test('a test leaves a message, a fault and a dead broker', async ({ cluster }) => {
    nameServer = cluster.nameServer
    const producer = await Producer.connect({ nameServer, timeoutMs: 30_000 })
    await producer.send({ topic: 'orders', body: 'left' }).finally(() => producer.close())
    expect(await cluster.messages('orders')).toHaveLength(1)
    await cluster.broker('broker-a').kill()
    await cluster.broker('broker-b').fillDisk()
  })

  test('the next finds the same cluster, well and empty', async ({ cluster }) => {
    expect(cluster.nameServer).toBe(nameServer)
    expect(await cluster.brokers()).toMatchObject(Array(brokers).fill({ state: 'up', routed: true, faults: [] }))
    expect(await cluster.messages('orders')).toEqual([])
  })
})

clusterTest(env.RUNNING_CLUSTER)('an address gives the cluster that runs there', ({ cluster }) => {
  expect(cluster.nameServer).toBe(env.RUNNING_CLUSTER)
})
