// What the official Java client sees of a master and its slave. The scenarios never learn whose servers those are.
import { ClusterCalls } from '@skiffmq/client/internal'
import { beforeAll, describe, expect, test, vi } from 'vitest'
import { JAVA_5, TIMEOUT_MS } from './clients.ts'
import { createSuiteCleanup } from './suite-cleanup.ts'

/** Both brokers have the first topic, and only broker-a has the second. */
const [ORDERS, PAYMENTS] = ['orders', 'payments']
const ON_A = { brokerName: 'broker-a', queueId: 0 }
const HOUR_MS = 3_600_000

/** A stock SYNC_MASTER of release 5 does not wait for its slave, and that slave serves no pulls. */
const RELEASES = [
  {
    release: '4.9',
    late: 'FLUSH_SLAVE_TIMEOUT',
    alone: 'SLAVE_NOT_AVAILABLE',
    refusal: 14,
    isRead: true,
  },
  { release: '5', late: 'SEND_OK', alone: 'SEND_OK', refusal: 2, isRead: false },
]

const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 100 })

/**
 * `startServers(closedAfterSuite, release, createTopics)` starts broker-a, as a SYNC_MASTER with a slave, and broker-b. It
 * calls `createTopics(nameServer)`, and gives `{ nameServer, master, slave, promote }`. Both replicas can `kill` and
 * `restart`, and the slave can `freeze` and `heal`. After `promote`, the two words mean the new roles.
 */
export function replicasSuite(startServers) {
  // Each scenario begins where the one before has ended.
  describe.each(RELEASES)('a SYNC_MASTER and its slave of release $release', (expected) => {
    const closedAfterSuite = createSuiteCleanup()
    /** These are the bodies in broker-a's queue of orders, and those that the consumer was given. */
    const [stored, received] = [[], new Set()]
    let servers, java, calls, first, second, staleProducer

    const addresses = async () =>
      (await java.admin.route(ORDERS)).brokers.find(({ brokerName }) => brokerName === 'broker-a').addresses
    const awaitAddresses = (wanted) => eventually(async () => expect(await addresses()).toEqual(wanted))
    const awaitReceived = (bodies) => eventually(() => expect([...received]).toEqual(expect.arrayContaining(bodies)))

    /** Every status means that the message is stored, at the next offset. */
    async function send({ sameProducer = true } = {}) {
      const message = { topic: ORDERS, body: `order ${stored.length}` }
      const [outcome] = await java.produce([{ message, queue: ON_A }], { sameProducer })
      expect(outcome).toMatchObject({ ...ON_A, queueOffset: stored.length })
      stored.push(message.body)
      return outcome.status
    }
    const sendUntil = (status) => eventually(async () => expect(await send()).toBe(status))

    function awaitCopy(address) {
      return eventually(async () => {
        const { offset } = await calls.at(address, 'getMaxOffset', { topic: ORDERS, queueId: 0 })
        const { body } = await calls.at(address, 'getAllTopics', {})
        expect([offset, body.topicConfigTable.has(ORDERS)]).toEqual([stored.length, true])
      })
    }

    async function createTopics(nameServer) {
      calls = await closedAfterSuite(new ClusterCalls({ nameServer, timeoutMs: TIMEOUT_MS }))
      // A broker of release 5 may register some seconds after it has started.
      await eventually(async () => expect(await calls.brokersAt(nameServer)).toHaveLength(2))
      const queues = {
        defaultTopic: 'TBW102',
        readQueueNums: 1,
        writeQueueNums: 1,
        perm: 6,
        topicFilterType: 'SINGLE_TAG',
      }
      for (const { brokerName, address } of await calls.brokersAt(nameServer))
        for (const topic of brokerName === 'broker-a' ? [ORDERS, PAYMENTS] : [ORDERS])
          await calls.at(address, 'putTopic', { ...queues, topic, topicSysFlag: 0, order: false })
    }

    beforeAll(async () => {
      servers = await startServers(closedAfterSuite, expected.release, createTopics)
      // Client 4.9 would notice a dead master only when its held pull timed out, after 30 s.
      java = await closedAfterSuite(JAVA_5.start(servers.nameServer))
      await eventually(async () => expect(Object.keys(await addresses())).toEqual(['0', '1']))
      ;[first, second] = Object.values(await addresses())
    })

    test('with a slave, a send gets SEND_OK, and the slave has the message', async () => {
      // Apache's slave connects to its master a moment after it has registered.
      await send({ sameProducer: false })
      await awaitCopy(second)
      expect(await send()).toBe('SEND_OK')
      await awaitCopy(second)
    })

    test(`with a frozen slave, a send is stored, and gets ${expected.late}`, async () => {
      await servers.slave.freeze()
      const status = await send().finally(servers.slave.heal)
      expect(status).toBe(expected.late)
      await awaitCopy(second)
    })

    test(`with a dead slave, a send is stored, and gets ${expected.alone}`, async () => {
      await servers.slave.kill()
      await awaitAddresses({ 0: first })
      expect(await send()).toBe(expected.alone)
    })

    test('a slave that returns catches up, and sends get SEND_OK again', async () => {
      await servers.slave.restart()
      await awaitAddresses({ 0: first, 1: second })
      await awaitCopy(second)
      expect(await send()).toBe('SEND_OK')
      await awaitCopy(second)
    })

    test('with the master dead, the route keeps the slave and the queues', async () => {
      await servers.master.kill()
      await awaitAddresses({ 1: second })
      const { queues } = await java.admin.route(ORDERS)
      expect(queues).toContainEqual(expect.objectContaining({ brokerName: 'broker-a', writeQueueNums: 1, perm: 6 }))
    })

    test('a producer then uses the other broker, and fails where there is none', async () => {
      const sends = [ORDERS, ORDERS, ORDERS].map((topic) => ({ message: { topic, body: 'on b' } }))
      const outcomes = await java.produce([...sends, { ...sends[0], queue: ON_A }], { retries: 0 })
      expect(outcomes).toMatchObject([
        ...sends.map(() => ({ status: 'SEND_OK', brokerName: 'broker-b' })),
        { status: 'FAILED', error: { message: expect.stringContaining('The broker[broker-a] not exist') } },
      ])
    })

    test(`a consumer then ${expected.isRead ? 'drains' : 'gets nothing from'} the slave`, async () => {
      const options = { group: 'billing', topic: ORDERS, from: 'earliest', routePollMs: 500, heartbeatMs: 500 }
      await java.startConsumer(options, async ({ body }) => void received.add(body.toString()))
      await awaitReceived(['on b'])
      if (expected.isRead) return awaitReceived(stored)
      // It pulled from both brokers at once, and this gives the slave's answer time to arrive.
      await java.produce([{ message: { topic: ORDERS, body: 'later on b' } }], { sameProducer: true })
      await awaitReceived(['later on b'])
      expect([...received]).toEqual(['on b', 'later on b'])
    })

    test('the master returns, takes sends, and the consumer gets every message', async () => {
      await servers.master.restart()
      await awaitAddresses({ 0: first, 1: second })
      await send({ sameProducer: false })
      await sendUntil('SEND_OK')
      await awaitCopy(second)
      await awaitReceived(stored)

      staleProducer = await java.startProducer({ group: 'stale', timeoutMs: TIMEOUT_MS, routePollMs: HOUR_MS })
      expect(await staleProducer.send({ topic: PAYMENTS, body: 'paid' })).toMatchObject({ status: 'SEND_OK' })
      await send()
      await awaitCopy(second)
    })

    test(`a promoted slave goes on at the next offset, with ${expected.alone}, and the consumer follows`, async () => {
      await servers.master.kill()
      await servers.promote()
      await awaitAddresses({ 0: second })
      expect(await send({ sameProducer: false })).toBe(expected.alone)
      await awaitReceived(stored)
    })

    test('the old master returns as the slave, and catches up', async () => {
      await servers.slave.restart()
      await awaitAddresses({ 0: second, 1: first })
      await awaitCopy(first)
      expect(await send()).toBe('SEND_OK')
      const { messages } = await java.read(ORDERS)
      expect(messages.filter(({ brokerName }) => brokerName === 'broker-a').map(({ body }) => `${body}`)).toEqual(
        stored,
      )
    })

    test(`a producer with the old route sends to that slave, and is refused with ${expected.refusal}`, async () => {
      await expect(staleProducer.send({ topic: PAYMENTS, body: 'refused' })).rejects.toMatchObject({
        code: expected.refusal,
      })
      expect((await java.read(PAYMENTS)).messages.map(({ body }) => `${body}`)).toEqual(['paid'])
    })
  })
}
