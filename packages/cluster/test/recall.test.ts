import { encodeProperties } from '@skiffmq/protocol'
import { closedAfterTest } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { rawClient } from '../../broker/test/raw-client.ts'
import { startCluster } from '../src/testing.ts'

test('a slowed first attempt is refused once its retry has been recalled, and a reset frees the id', async () => {
  const cluster = closedAfterTest(await startCluster({ brokers: 1, topics: ['orders'] }))
  const broker = cluster.broker('broker-a')
  const { call } = rawClient((await broker.state()).address, 'shop')
  const header = { producerGroup: 'shop', topic: 'orders', defaultTopic: 'TBW102', defaultTopicQueueNums: 1 }
  const usual = { ...header, queueId: 0, sysFlag: 0, bornTimestamp: 0, flag: 0, reconsumeTimes: 0 }
  const properties = encodeProperties(new Map(Object.entries({ UNIQ_KEY: 'ID', TIMER_DELAY_SEC: '60' })))
  const send = () => call('send', { ...usual, properties, body: Buffer.from('x') })

  await broker.slow(60_000, { times: 1 })
  const first = send().catch(({ message }) => message)
  await call('recall', { topic: 'orders', recallHandle: (await send()).recallHandle })
  await broker.heal()
  expect(await first).toContain('recalled')

  await cluster.reset()
  await send()
  await cluster.advanceTime(60_000)
  expect(await cluster.messages('orders')).toHaveLength(1)
})
