import { Consumer, Producer } from '@skiffmq/client'
import { closedAfterTest } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { startCluster } from '../src/kit/start-cluster.ts'
import * as builtKit from './built-kit.ts'

async function get({ nameServer }, path) {
  const response = await fetch(`http://${nameServer}/v1/${path}`)
  return { status: response.status, ...(await response.json()) }
}

test("a caller that picks messages itself gets the kit's own words for its timeout", async () => {
  const cluster = closedAfterTest(await startCluster({ topics: ['orders'] }))
  const { nameServer } = cluster
  const producer = closedAfterTest(await Producer.connect({ nameServer }))
  const consumer = closedAfterTest(await Consumer.connect({ nameServer, group: 'billing', topics: { orders: '*' } }))
  await consumer.start(() => undefined)
  for (let index = 0; index < 12; index++) await producer.send({ topic: 'orders', tag: `t${index}`, body: 'pay' })
  await producer.send({ topic: 'orders', body: 'remind', delayLevel: 18 })
  await cluster.waitForHandled('billing', { count: 12 })

  const options = { count: 2, timeoutMs: 0, where: ({ tag }) => tag === 't3' }
  // The time until the delayed message is due differs from one call to the next.
  const words = ({ message }) => message.replace(/(delayed: ).*/, '$1')
  for (const [wait, name, path, start] of [
    [cluster.waitForMessages, 'orders', 'topics/orders/messages?limit=5&', 'found 1. The topic holds 12, ending with'],
    [cluster.waitForHandled, 'billing', 'groups/billing/handled?', 'it handled 1 that match, of 12 in all'],
  ]) {
    const answer = await get(cluster, `${path}count=2&found=1&timeoutMs=0`)
    expect(answer).toEqual({ status: 408, message: expect.stringContaining(start), problems: expect.any(Array) })
    expect(words(answer)).toContain('Possible causes:\n  delayed: ')
    expect(words(answer)).toBe(words(await wait(name, options).catch((error) => error)))
  }
  expect(await get(cluster, 'topics/orders/messages?found=1')).toMatchObject({ status: 400 })
})

test('a wait for more messages than a page holds lasts until they are all there', async () => {
  const cluster = closedAfterTest(await startCluster({ brokers: 1, topics: [{ name: 'orders', queues: 1 }] }))
  const producer = closedAfterTest(await Producer.connect({ nameServer: cluster.nameServer }))
  const send = (body) => producer.send({ topic: 'orders', body })
  const wait = (query) => get(cluster, `topics/orders/messages?limit=2&${query}`)
  const firstPage = { messages: [{ body: 'a' }, { body: 'b' }], more: true }
  for (const body of 'abc') await send(body)

  const waiting = wait('count=5&timeoutMs=20000')
  const tooFew = await wait('count=5&timeoutMs=0')
  expect(tooFew).toMatchObject({ status: 408, message: expect.stringContaining('3 of 5 messages'), ...firstPage })
  for (const body of 'de') await send(body)
  expect(await waiting).toMatchObject({ status: 200, ...firstPage })
  expect(await wait(`count=3&timeoutMs=0&cursor=${tooFew.cursor}`)).toMatchObject({ status: 200, more: true })
  expect(await wait(`count=4&timeoutMs=0&cursor=${tooFew.cursor}`)).toMatchObject({ status: 408, more: true })

  await Promise.all(Array.from({ length: 1100 }, () => send('x')))
  expect(await wait('count=1105&timeoutMs=0')).toMatchObject({ status: 200, ...firstPage })
  expect((await wait('count=2000&timeoutMs=0')).message).toContain('1105 of 2000 messages')
})

test('a page of handled messages has only what came after its cursor, and a bounded size', async () => {
  const cluster = closedAfterTest(await startCluster({ brokers: 1, topics: ['orders'] }))
  const { nameServer } = cluster
  const producer = closedAfterTest(await Producer.connect({ nameServer }))
  const consumer = closedAfterTest(await Consumer.connect({ nameServer, group: 'billing', topics: { orders: '*' } }))
  await consumer.start(() => undefined)
  let query = ''
  async function pageAfter(bodies) {
    for (const body of bodies) await producer.send({ topic: 'orders', body })
    await cluster.waitForConsumed('billing', { timeoutMs: 20_000 })
    const page = await get(cluster, `groups/billing/handled/pages${query}`)
    query = `?cursor=${page.cursor}`
    return page
  }
  for (const body of ['a', 'b'])
    expect(await pageAfter([body])).toMatchObject({ handled: [{ message: { body } }], resends: [], more: false })
  expect(await pageAfter(Array(17).fill(Buffer.alloc(4e6)))).toMatchObject({ status: 400 })
})

test('a wait ends at its own time while a broker is paused, and not at that of the request', async () => {
  const cluster = closedAfterTest(await builtKit.startCluster({ mode: 'processes', brokers: 1, topics: ['orders'] }))
  process.kill((await cluster.broker('broker-a').state()).pid, 'SIGSTOP')
  const paths = [
    'topics/orders/messages?count=1&',
    'groups/orders/consumed?',
    'groups/orders/handled?',
    'groups/orders/handled/pages?',
  ]
  const answers = await Promise.all(paths.map((path) => get(cluster, `${path}timeoutMs=60000&elapsedMs=60000`)))
  for (const answer of answers) {
    expect(answer).toMatchObject({
      status: 408,
      message: expect.stringContaining('Waited 60000 ms for "orders", and a server has not answered.'),
      problems: expect.arrayContaining([expect.objectContaining({ problem: 'broker-down' })]),
    })
  }
})
