import { Admin, Consumer, Producer } from '@skiffmq/client'
import { LIKES } from '@skiffmq/protocol'
import { closedAfterTest, recordingLogger } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { startCluster } from './built-kit.ts'

test.each(LIKES)(
  'like %s, with no group created by itself, the kit still reads, moves time and resets',
  async (like) => {
    const brokerConf = { autoCreateSubscriptionGroup: false }
    const cluster = closedAfterTest(
      await startCluster({ like, brokerConf, brokers: 1, topics: ['orders'], groups: ['billing'] }),
    )
    const client = { nameServer: cluster.nameServer, timeoutMs: 20_000 }
    const [producer, admin] = [
      closedAfterTest(await Producer.connect(client)),
      closedAfterTest(await Admin.connect(client)),
    ]
    const consumer = closedAfterTest(
      await Consumer.connect({ ...client, group: 'billing', topics: { orders: '*' }, maxRedeliveries: 1 }),
    )
    const handled = []
    await consumer.start(({ body }) => {
      handled.push(body.toString())
      if (handled.length <= 2) throw new Error('The card was declined')
    })

    await producer.send({ topic: 'orders', body: 'o-1' })
    await expect.poll(() => cluster.advanceTime(10_000).then(() => handled)).toEqual(['o-1', 'o-1'])
    await cluster.waitForMessages('%DLQ%billing')
    expect(await admin.deadLetters('billing')).toHaveLength(1)
    await admin.redrive('billing')
    await expect.poll(() => handled).toHaveLength(3)
    await cluster.waitForConsumed('billing')

    await cluster.reset()
    await producer.send({ topic: 'orders', body: 'o-2' })
    await expect.poll(() => handled.slice(3)).toEqual(['o-2'])
    await cluster.waitForConsumed('billing')

    await cluster.broker('broker-a').kill()
    await cluster.broker('broker-a').restart()
    await producer.send({ topic: 'orders', body: 'o-3' })
    await expect.poll(() => handled.slice(3)).toEqual(['o-2', 'o-3'])
    expect((await cluster.messages('orders')).map(({ body }) => body.toString()).sort()).toEqual(['o-2', 'o-3'])
  },
)

test.each(LIKES)('like %s, a committed or delayed message that is sent on arrives at once', async (like) => {
  const cluster = closedAfterTest(await startCluster({ like, brokers: 1, topics: ['orders', 'copies'] }))
  const options = { nameServer: cluster.nameServer, timeoutMs: 20_000, group: 'shop' }
  const producer = closedAfterTest(await Producer.connect({ ...options, checkTransaction: () => 'unknown' }))
  await producer.sendInTransaction({ topic: 'orders', body: 'committed' }, () => 'commit')
  await producer.send({ topic: 'orders', body: 'delayed', delayLevel: 18 })
  await cluster.advanceTime(7_200_000)
  const read = await cluster.waitForMessages('orders', { count: 2 })

  for (const message of read) await producer.send({ ...message, topic: 'copies' })
  await producer.sendInTransaction({ ...read[0], topic: 'copies' }, () => 'rollback')
  expect((await cluster.messages('copies')).map(({ body }) => String(body)).sort()).toEqual(['committed', 'delayed'])
})

test.each(LIKES)('like %s, creating topics and groups at the start logs no warning', async (like) => {
  const logger = recordingLogger()
  closedAfterTest(await startCluster({ like, logger, topics: ['orders'], groups: ['billing'] }))
  expect(logger.lines.filter((line) => /^(warn|error)/.test(line))).toEqual([])
})

test('the refusal of an SQL filter names its key once', async () => {
  const { nameServer } = closedAfterTest(await startCluster({ like: '5', brokers: 1, topics: ['orders'] }))
  const topics = { orders: { sql: 'total > 1' } }
  const consumer = closedAfterTest(await Consumer.connect({ nameServer, timeoutMs: 20_000, group: 'billing', topics }))
  const error = await consumer.start(() => {}).catch((thrown) => thrown)
  expect(error.message.match(/enablePropertyFilter=true/g)).toHaveLength(1)
})

test.each(LIKES)('like %s, a redrive reaches an ordered group that is running', async (like) => {
  const cluster = closedAfterTest(await startCluster({ like, brokers: 1, topics: ['orders'] }))
  const client = { nameServer: cluster.nameServer, timeoutMs: 20_000 }
  const [producer, admin] = [
    closedAfterTest(await Producer.connect(client)),
    closedAfterTest(await Admin.connect(client)),
  ]
  const settings = { group: 'billing', topics: { orders: '*' }, from: 'earliest', ordered: true, maxRedeliveries: 0 }
  const consumer = closedAfterTest(await Consumer.connect({ ...client, ...settings }))
  let deliveries = 0
  await consumer.start(() => {
    if (++deliveries === 1) throw new Error('The card was declined')
  })
  await producer.send({ topic: 'orders', body: 'o-1' })
  await cluster.waitForMessages('%DLQ%billing')

  expect(await admin.redrive('billing')).toBe(1)
  expect(await admin.deadLetters('billing')).toEqual([])
  await expect.poll(() => deliveries).toBe(2)
})
