import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startBroker } from '@skiffmq/broker'
import { Admin, Consumer, Producer } from '@skiffmq/client'
import { encodeProperties, parseAddress, readPopped, writeRecallHandle } from '@skiffmq/protocol'
import { withResolver } from '@skiffmq/runtime'
import { closedAfterTest, recordingLogger, scratchFolder } from '@skiffmq/runtime/testing'
import { describe, expect, test } from 'vitest'
import { connectCluster } from '../src/kit/connect-cluster.ts'
import { startCluster } from '../src/kit/start-cluster.ts'
import { startNameServerNode } from '../src/name-server-node.ts'
import { startCluster as startBuilt } from './built-kit.ts'
import { relayTo } from './relay.ts'
import { ON_A } from './shop.ts'
import { http, remoting } from './ways-in.ts'

const TOPICS = [{ name: 'orders', queues: 1 }]

async function pair(options = {}, start = startCluster) {
  const cluster = closedAfterTest(await start({ brokers: 1, replicas: 1, topics: TOPICS, ...options }))
  return { cluster, ...handlesOf(cluster) }
}

function handlesOf(cluster) {
  const a = cluster.broker('broker-a')
  /** A new producer has the present route. */
  const connect = async (options = {}) =>
    closedAfterTest(await Producer.connect({ nameServer: cluster.nameServer, timeoutMs: 20_000, ...options }))
  const send = async (key, more = {}) =>
    (await connect()).send({ topic: 'orders', body: key, keys: [key], ...more }, ON_A)
  return {
    a,
    slave: a.replica(1),
    connect,
    send,
    /** A heal resolves once the slaves have caught up. */
    sendAndCopy: (key, more = {}) => send(key, more).then(() => a.heal()),
    bodies: async () => (await cluster.messages('orders')).map(({ body }) => body.toString()),
    events: async (key) => (await cluster.history('orders', { key })).map(({ event }) => event),
    lostKeys: async () => (await a.state()).setAside.flatMap(({ messages }) => messages.flatMap(({ keys }) => keys)),
  }
}

describe('a promotion', () => {
  test('with the master dead reports the loss once that is back, until a reset', async () => {
    const { cluster, a, slave, send, sendAndCopy, bodies, events, lostKeys } = await pair()
    const before = await a.state()
    expect(before.replicas).toMatchObject([{ id: 1, state: 'up', routed: true, copying: true, behindBytes: 0 }])
    await sendAndCopy('kept')
    await slave.stall()
    const { messageId } = await send('lost')
    expect((await slave.state()).behindBytes).toBeGreaterThan(0)
    await a.kill()
    expect((await cluster.explain('billing'))[0].message).toContain('billing can pull what slave 1 has copied')

    expect(await slave.promote()).toEqual({ isComplete: false, count: 0, messages: [] })
    expect(await a.state()).toMatchObject({ state: 'up', routed: true, address: before.replicas[0].address })
    expect(await slave.state()).toMatchObject({ state: 'killed', address: before.address, wasMaster: true })
    expect(await events('lost')).toEqual(['incomplete'])
    expect((await cluster.history('orders', { key: 'kept' }))[1].detail).toContain('got a new master')
    await send('after')

    await slave.restart()
    expect((await a.state()).setAside).toMatchObject([
      { replica: 1, count: 1, messages: [{ topic: 'orders', id: messageId, keys: ['lost'], queueOffset: 1 }] },
    ])
    expect(await events('lost')).toEqual(['stored', 'lost', 'incomplete'])
    expect([await bodies(), await events('after')]).toEqual([['kept', 'after'], ['stored']])
    await slave.kill()
    expect([await lostKeys(), (await slave.state()).wasMaster]).toEqual([['lost'], undefined])

    await cluster.reset()
    expect(await a.state()).toMatchObject({ address: before.replicas[0].address, setAside: [] })
    expect(await slave.state()).toMatchObject({ state: 'up', copying: true, behindBytes: 0 })
    await slave.restart()
    expect([await lostKeys(), await events('lost')]).toEqual([[], []])
    await a.kill()
    expect(await bodies()).toEqual([])
  })

  test.each(['heal', 'freeze', 'partition'])('after %s stops the master, and says what is lost', async (fault) => {
    const { a, slave, send, bodies } = await pair()
    const { address } = await a.state()
    await slave.stall()
    await send('lost')
    await a[fault]()
    expect(await slave.promote()).toMatchObject({ isComplete: true, count: 1, messages: [{ keys: ['lost'] }] })
    await expect(remoting(address).send('orders')).rejects.toThrow('slave')
    expect(await slave.state()).toMatchObject({ address, state: 'up', routed: true, copying: true, stalled: false })

    await send('kept')
    expect(await slave.promote()).toEqual({ isComplete: true, count: 0, messages: [] })
    expect([(await a.state()).address, await bodies()]).toEqual([address, ['kept']])
  })

  test('hands over delays, transactions, offsets, retry delays and group faults', async () => {
    const { cluster, a, slave, connect, send, bodies } = await pair()
    const seen = []
    async function consume() {
      const options = { nameServer: cluster.nameServer, group: 'billing', topics: { orders: '*' }, from: 'earliest' }
      const consumer = closedAfterTest(await Consumer.connect(options))
      await consumer.start(({ body }) => {
        if (seen.push(body.toString()) === 2) throw new Error('once')
      })
      return consumer
    }
    await send('handled')
    const first = await consume()
    await cluster.waitForConsumed('billing')
    await first.close()
    await send('delayed', { deliverAt: new Date(Date.now() + 3_600_000) })
    const undecided = { topic: 'orders', body: 'undecided' }
    const producer = await connect({ group: 'till', checkTransaction: () => 'unknown' })
    await producer.sendInTransaction(undecided, () => 'unknown')
    await producer.close()
    await a.heal()
    await cluster.setRetryDelays([1])
    await cluster.group('billing').stall()
    // The slave misses one step of time, and the master another.
    await slave.stall()
    await cluster.advanceTime(1000_000)
    await a.kill()
    await cluster.advanceTime(1000_000)

    await slave.promote()
    expect(await cluster.countWaiting('orders')).toBe(2)
    await cluster.advanceTime(1600_000)
    expect(await bodies()).toEqual(['handled', 'delayed'])
    const checker = await connect({ group: 'till', checkTransaction: () => 'commit' })
    await checker.sendInTransaction({ topic: 'orders', body: 'other' }, () => 'rollback')
    await cluster.advanceTime(60_000)
    await expect.poll(bodies).toEqual(['handled', 'delayed', 'undecided'])
    await consume()
    await expect.poll(async () => (await cluster.group('billing').state()).faults[0].hits).toBe(1)
    await cluster.group('billing').heal()
    await cluster.waitForHandled('billing', { count: 2, timeoutMs: 9000 })
    expect(seen.toSorted()).toEqual(['delayed', 'delayed', 'handled', 'undecided'])
  })

  test.each([
    ['copies', () => undefined],
    ['is stalled', ({ slave }) => slave.stall()],
    ['is down', ({ slave }) => slave.kill()],
    ['is down since before the master restarted', ({ a, slave }) => slave.kill().then(a.restart)],
    ['serves alone', ({ a }) => a.kill()],
  ])('in the middle of a swap skips nothing if the slave %s', async (_, before) => {
    const handles = await pair()
    const { cluster, a, slave, sendAndCopy } = handles
    for (const key of 'ab') await sendAndCopy(key)
    await cluster.group('billing').reorder({ key: 'a' })
    await before(handles)
    const [seen, replaced] = [[], withResolver()]
    const options = { nameServer: cluster.nameServer, group: 'billing', topics: { orders: '*' }, from: 'earliest' }
    const consumer = closedAfterTest(await Consumer.connect({ ...options, routePollMs: 50 }))
    await consumer.start(async ({ body }) => {
      if (seen.push(`${body}`) > 1) return
      const isMasterDown = (await a.state()).state === 'killed'
      await a.kill()
      if (isMasterDown) await slave.kill().then(a.restart)
      else await slave.restart().then(() => slave.promote())
      replaced.resolve()
    })
    await replaced.promise
    await expect.poll(() => seen).toContain('a')
    expect(seen[0]).toBe('b')
  })

  test('under sync refuses a slave that another is or may be ahead of', async () => {
    const { cluster, a, slave, send, bodies } = await pair({ replicas: 2, replication: 'sync' })
    await slave.stall()
    expect(await send('confirmed')).toMatchObject({ status: 'SEND_OK' })
    await expect(slave.promote()).rejects.toThrow("broker-a's slave 2 is ahead")
    await a.replica(2).kill()
    expect((await cluster.explain('billing'))[0]).toMatchObject({ problem: 'no-slave' })
    await expect(a.replica(2).stall()).rejects.toThrow("broker-a's slave 2 is killed")
    await a.kill()
    await expect(slave.promote()).rejects.toThrow("broker-a's slave 2 is killed, and may have")
    await expect(a.replica(2).promote()).rejects.toThrow('is killed. Restart it first')

    await a.replica(2).restart()
    await a.replica(2).promote()
    expect(await slave.state()).toMatchObject({ stalled: true })
    await slave.heal()
    expect(await send('next')).toMatchObject({ status: 'SEND_OK' })
    // The first master misses two promotions.
    await a.kill()
    await slave.promote({ force: true })
    await cluster.reset()
    expect((await a.state()).replicas).toMatchObject([1, 2].map((id) => ({ id, routed: true, copying: true })))
    expect([(await send('last')).status, await bodies()]).toEqual(['SEND_OK', ['last']])
  })

  test('reports what another slave had, and under an ACL only to an admin', async () => {
    const credentials = { accessKey: 'shopper', secretKey: 'shopper-secret' }
    const acl = join(scratchFolder(), 'plain_acl.yml')
    writeFileSync(acl, JSON.stringify({ accounts: [{ ...credentials, defaultTopicPerm: 'PUB|SUB' }] }))
    const { cluster, a, slave, connect, events } = await pair({ replicas: 2, acl })
    await slave.stall()
    await (await connect({ credentials })).send({ topic: 'orders', body: 'x', keys: ['lost'] })
    await a.heal()
    await a.kill()
    expect(await slave.promote()).toMatchObject({ isComplete: false, count: 1, messages: [{ keys: ['lost'] }] })
    expect(await events('lost')).toContain('lost')
    const { body } = await remoting(cluster.nameServer, credentials).call('getClusterState')
    expect(body.brokers).toMatchObject([{ setAside: [] }])
    await expect(remoting((await a.state()).address, credentials).call('getCondition')).rejects.toThrow('admin')
  })

  test.each([0, 1])('while name server %i of two is down leaves one master on both', async (index) => {
    const { cluster, a, slave } = await pair({ nameServers: 2 })
    const { address: old, replicas } = await a.state()
    await cluster.nameServerAt(index).kill()
    await a.kill()
    await slave.promote()
    await cluster.nameServerAt(index).restart()
    await slave.restart()
    for (const nameServer of cluster.nameServer.split(';')) {
      const { call } = remoting(nameServer)
      const route = async () => (await call('getRoute', { topic: 'orders' })).body.brokerDatas[0].brokerAddrs
      await expect.poll(route).toEqual(
        new Map([
          [0, replicas[0].address],
          [1, old],
        ]),
      )
    }
  })

  test('is remembered by a data folder, also where the old master has not heard of it', async () => {
    const data = scratchFolder()
    const first = await pair({ data })
    await first.slave.stall()
    await first.send('lost')
    await first.a.kill()
    await first.slave.promote()
    await first.send('kept')
    await first.cluster.close()
    expect(existsSync(join(data, 'broker-a-1/config/role.json'))).toBe(true)
    await expect(pair({ data, replicas: 0 })).rejects.toThrow(
      'broker-a-1, which would not be started. Ask for 1 replica,',
    )

    const logger = recordingLogger()
    const { bodies, lostKeys } = await pair({ data, replicas: undefined, logger })
    expect([await bodies(), await lostKeys()]).toEqual([['kept'], ['lost']])
    expect(logger.lines.join()).toContain('Set aside 1 message')
  })

  test('under sync keeps the messages of a cluster that starts without the folder of its master', async () => {
    const options = { data: scratchFolder(), replication: 'sync' }
    const first = await pair(options)
    await first.send('kept')
    await first.cluster.close()
    rmSync(join(options.data, 'broker-a'), { recursive: true })
    const { slave, bodies } = await pair(options)
    expect(await slave.state()).toMatchObject({ state: 'up', copying: false })
    expect(await slave.promote()).toMatchObject({ isComplete: true, count: 0 })
    expect(await bodies()).toEqual(['kept'])
  })

  test('kills a child that is stopped with SIGSTOP, and a killed child returns as a slave', async () => {
    const { a, slave, send, bodies, lostKeys } = await pair({ mode: 'processes' }, startBuilt)
    const { pid } = await a.state()
    await slave.stall()
    await send('lost')
    process.kill(pid, 'SIGSTOP')
    expect(await slave.promote()).toMatchObject({ isComplete: true, count: 1 })
    expect(() => process.kill(pid, 0)).toThrow('ESRCH')
    await send('kept')
    await a.heal()
    await a.kill()
    await slave.promote()
    await slave.restart()
    expect([await bodies(), await lostKeys()]).toEqual([['kept'], ['lost']])
  })
})

describe('what a slave had not copied', () => {
  async function consume({ nameServer }, handler, options = {}) {
    const standard = { nameServer, group: 'billing', topics: { orders: '*' }, from: 'earliest' }
    const consumer = closedAfterTest(await Consumer.connect({ ...standard, ...options }))
    await consumer.start(({ body }) => handler(body.toString()))
    return consumer
  }

  test('a retry and a dead letter are made up for, once, when the old master returns', async () => {
    const { cluster, a, slave, send } = await pair({ retryDelaysMs: [3_600_000] })
    const sent = [await send('retried'), await send('dead')]
    const commit = async (commitOffset) => {
      const queue = { consumerGroup: 'billing', topic: 'orders', queueId: 0 }
      await remoting((await a.state()).address).call('commitOffset', { ...queue, commitOffset })
    }
    await commit(0)
    await a.heal()
    await slave.stall()
    const { call } = remoting((await a.state()).address)
    for (const [index, { offsetMessageId }] of sent.entries())
      await call('sendBack', { group: 'billing', offset: parseInt(offsetMessageId.slice(16), 16), delayLevel: -index })
    await a.kill()
    await slave.promote()
    await commit(2)

    await slave.restart()
    await expect.poll(() => cluster.messages('%DLQ%billing').catch(() => [])).toHaveLength(1)
    await slave.restart()
    await cluster.advanceTime(3_600_000)
    const bodiesIn = async (topic) => (await cluster.messages(topic)).map(({ body }) => body.toString())
    expect([await bodiesIn('%RETRY%billing'), await bodiesIn('%DLQ%billing')]).toEqual([['retried'], ['dead']])
  })

  test("a popped message's dead letter is not made up for, since the message is delivered again", async () => {
    const { cluster, a, slave, send } = await pair()
    const source = { group: 'billing', topic: 'orders', expressionType: 'TAG', subString: '*', grpc: true }
    async function popAndSettle(deadLetter) {
      const { call } = remoting((await a.state()).address)
      const reply = await call('pop', { ...source, maxMsgNums: 1, invisibleTime: 10_000, initMode: 0 })
      const [{ receipt }] = readPopped(reply, 'orders', 'broker-a')
      await call('ack', { ...source, receipt, deadLetter })
    }
    await send('first')
    await popAndSettle(false)
    await send('second')
    await a.heal()
    await slave.stall()
    await popAndSettle(true)
    await a.kill()
    await slave.promote()
    await popAndSettle(false)

    await slave.restart()
    expect((await a.state()).setAside).toMatchObject([{ messages: [{ topic: '%DLQ%billing' }] }])
    expect(await cluster.messages('%DLQ%billing').catch(() => [])).toEqual([])
  })

  describe('a retry that a consumer has sent itself', () => {
    /** The old master alone gets these sends, which are as Java makes them after a failed send-back. */
    async function afterPromotion(options = {}) {
      const handles = await pair({ retryDelaysMs: [3_600_000], ...options })
      const { a, slave, send } = handles
      const other = await send('other')
      const { call } = remoting((await a.state()).address)
      await call('commitOffset', { consumerGroup: 'billing', topic: 'orders', queueId: 0, commitOffset: 0 })
      await a.heal()
      await slave.stall()
      const resend = (body, id, header, more = {}) => {
        const all = { UNIQ_KEY: id, RETRY_TOPIC: 'orders', MAX_OFFSET: '1', DELAY: '3', ...more }
        const properties = encodeProperties(new Map(Object.entries(all)))
        const fixed = { producerGroup: 'CLIENT_INNER_PRODUCER', queueId: 0, sysFlag: 0, flag: 0, bornTimestamp: 1 }
        const topic = {
          topic: '%RETRY%billing',
          defaultTopic: 'TBW102',
          defaultTopicQueueNums: 4,
          unitMode: false,
          batch: false,
        }
        return call('send', { ...fixed, ...topic, body: Buffer.from(body), properties, ...header })
      }
      await resend('first', 'A'.repeat(32), { reconsumeTimes: 1, maxReconsumeTimes: 16 })
      await resend('repeated', 'B'.repeat(32), { reconsumeTimes: 0 })
      // Its origin is on another broker, at an offset that names another message here.
      const elsewhere = { ORIGIN_MESSAGE_ID: other.offsetMessageId }
      await resend('later', 'C'.repeat(32), { reconsumeTimes: 20, maxReconsumeTimes: 30 }, elsewhere)
      await resend('dead', 'D'.repeat(32), { reconsumeTimes: 3, maxReconsumeTimes: 2 })
      await resend('lost', (await send('lost')).messageId, { reconsumeTimes: 1 })
      await a.kill()
      await slave.promote()
      return handles
    }

    test('is sent again, once, unless its message is lost too', async () => {
      const { cluster, slave } = await afterPromotion()
      await slave.restart()
      await slave.restart()
      await cluster.advanceTime(3_600_000)
      const found = async (topic) => (await cluster.messages(topic)).map(({ body }) => body.toString()).sort()
      expect(await found('%RETRY%billing')).toEqual(['first', 'later', 'repeated'])
      expect(await found('%DLQ%billing')).toEqual(['dead'])
    })

    test('waits for its delay, and is repeated until the master takes it', async () => {
      const logger = recordingLogger()
      const { cluster, a, slave } = await afterPromotion({ logger })
      await a.reject('SYSTEM_BUSY', { times: 2 })
      await slave.restart()
      await expect.poll(() => logger.lines.join(), { timeout: 10_000 }).toContain('Sent back 4 messages')
      const found = async () => (await cluster.messages('%RETRY%billing')).map(({ body }) => body.toString()).sort()
      expect(await found()).toEqual([])
      await cluster.advanceTime(3_600_000)
      expect(await found()).toEqual(['first', 'later', 'repeated'])
    })

    test('is given up at a reset if the master has refused it', async () => {
      const { cluster, a, slave } = await afterPromotion()
      await a.reject('SYSTEM_BUSY')
      await slave.restart()
      await cluster.reset()
      await slave.restart()
      await cluster.advanceTime(3_600_000)
      expect(await cluster.messages('%RETRY%billing').catch(() => [])).toEqual([])
    })

    test('is sent before a reset clears the master', async () => {
      const logger = recordingLogger()
      const { cluster } = await afterPromotion({ logger })
      await cluster.reset()
      expect(logger.lines).toContainEqual(expect.stringContaining('Sent back 4 messages'))
      await cluster.advanceTime(3_600_000)
      expect(await cluster.messages('%RETRY%billing').catch(() => [])).toEqual([])
    })
  })

  test('a recall is reported as undone', async () => {
    const { cluster, a, slave, send, bodies, events } = await pair()
    const dueAtMs = Date.now() + 3_600_000
    const { messageId } = await send('recalled', { deliverAt: new Date(dueAtMs) })
    await a.heal()
    await slave.stall()
    const recallHandle = writeRecallHandle({ topic: 'orders', brokerName: 'broker-a', dueAtMs, messageId })
    await remoting((await a.state()).address).call('recall', { topic: 'orders', recallHandle })
    const losses = { count: 0, messages: [], undoneRecalls: [{ topic: 'orders', id: messageId, keys: ['recalled'] }] }
    expect(await slave.promote()).toMatchObject(losses)
    await slave.restart()
    expect((await a.state()).setAside).toMatchObject([losses])
    await cluster.advanceTime(3_600_000)
    expect(await bodies()).toEqual(['recalled'])
    expect(await events('recalled')).toEqual(['waiting', 'recall-undone', 'stored'])
  })

  test('the last reset of an offset is reported as undone, and a commit is not', async () => {
    const logger = recordingLogger()
    const { cluster, a, slave, send } = await pair({ logger })
    for (const key of ['first', 'second']) await send(key)
    const { call } = remoting((await a.state()).address)
    const queue = { topic: 'orders', queueId: 0 }
    await call('commitOffset', { ...queue, consumerGroup: 'billing', commitOffset: 2 })
    await a.heal()
    await slave.stall()
    await call('commitOffset', { ...queue, consumerGroup: 'audit', commitOffset: 1 })
    for (const offset of [0, 1])
      await call('resetOffsets', { ...queue, group: 'billing', offset, timestamp: 0, isForce: true })

    const losses = { count: 0, messages: [], undoneResets: [{ ...queue, group: 'billing', offset: 1 }] }
    expect(await slave.promote()).toEqual({ isComplete: true, ...losses })
    expect(JSON.stringify(logger.lines)).toContain('0 messages and 1 offset reset that the master does not have')
    await slave.restart()
    expect((await a.state()).setAside).toMatchObject([losses])
    const asked = { ...queue, consumerGroup: 'billing' }
    expect(await remoting((await a.state()).address).call('getGroupOffset', asked)).toMatchObject({ offset: 2 })
    await cluster.reset()
    expect((await a.state()).setAside).toEqual([])
  })

  test('the deletion of a topic and a group comes from the name server', async () => {
    const { cluster, a, slave, send, bodies } = await pair({ replication: 'sync' })
    const admin = closedAfterTest(await Admin.connect({ nameServer: cluster.nameServer }))
    await admin.createGroup('billing')
    await send('deleted')
    await slave.stall()
    await admin.deleteTopic('orders')
    await admin.deleteGroup('billing')
    await a.kill()
    await slave.promote()
    expect([await admin.listTopics(), await admin.listGroups()]).toEqual([[], []])
    await admin.createTopic('orders')
    expect(await bodies()).toEqual([])
  })

  /** The master comes back without the message 'second', which only slave 1 has. */
  async function afterPowerLoss(options) {
    const [data, earlier] = [scratchFolder(), scratchFolder()]
    const handles = await pair({ data, replication: 'sync', ...options })
    const { cluster, a, send } = handles
    await send('first')
    const consumer = await consume(cluster, () => undefined)
    await cluster.waitForConsumed('billing')
    await consumer.close()
    await a.restart()
    await send('again')
    await a.heal()
    if (options?.replicas === 2) await a.replica(2).kill()
    cpSync(join(data, 'broker-a'), earlier, { recursive: true })
    await send('second')
    await a.kill()
    rmSync(join(data, 'broker-a'), { recursive: true })
    cpSync(earlier, join(data, 'broker-a'), { recursive: true })
    return handles
  }

  test('a sync master that has lost its tail gets no slave, and after a promotion no group skips that tail', async () => {
    const { cluster, a, slave, send, bodies } = await afterPowerLoss()
    await a.restart()
    expect(await slave.state()).toMatchObject({ state: 'up', copying: false })
    expect(await send('unconfirmed')).toMatchObject({ status: 'SLAVE_NOT_AVAILABLE' })
    const seen = new Set()
    await consume(cluster, (body) => void seen.add(body), { routePollMs: 50 })
    await expect.poll(() => [...seen]).toContain('unconfirmed')
    expect(await slave.promote()).toMatchObject({ count: 1, messages: [{ keys: ['unconfirmed'] }] })
    expect(await bodies()).toEqual(['first', 'again', 'second'])
    await expect.poll(() => [...seen]).toContain('second')
  })

  describe('with a second slave that lacks the lost tail too', () => {
    async function afterReturn() {
      const handles = await afterPowerLoss({ replicas: 2 })
      await handles.a.restart()
      await handles.a.replica(2).restart()
      expect((await handles.a.state()).replicas).toMatchObject([{ copying: false }, { copying: true }])
      return handles
    }

    test('the master confirms nothing, and only force chooses between the two logs', async () => {
      const { a, slave, send, bodies } = await afterReturn()
      expect(await send('unconfirmed')).toMatchObject({ status: 'SLAVE_NOT_AVAILABLE' })
      await a.heal()
      await expect(a.replica(2).promote()).rejects.toThrow('slave 1 has what its master has lost')
      await expect(slave.promote()).rejects.toThrow('slave 2 has followed that master')
      expect(await slave.promote({ force: true })).toMatchObject({ messages: [{ keys: ['unconfirmed'] }] })
      expect(await send('confirmed')).toMatchObject({ status: 'SEND_OK' })
      expect(await bodies()).toEqual(['first', 'again', 'second', 'confirmed'])
    })

    test('a slave that restarts while the master is down still knows that it has the tail', async () => {
      const { a, slave, send } = await afterReturn()
      await send('unconfirmed')
      await a.kill()
      await slave.restart()
      await expect(a.replica(2).promote()).rejects.toThrow('slave 1 has what its master has lost')
    })

    test('the tail no longer counts once a forced promotion has passed it over', async () => {
      const { a, slave } = await afterReturn()
      await slave.kill()
      await a.replica(2).promote({ force: true })
      await a.kill()
      await slave.restart()
      await expect(slave.promote()).rejects.toThrow('slave 2 is ahead')
      await a.replica(2).promote()
    })

    test('the master confirms again once the tail is given up, and not because its slave is down', async () => {
      const { cluster, slave, send } = await afterReturn()
      await slave.kill()
      expect(await send('unconfirmed')).toMatchObject({ status: 'SLAVE_NOT_AVAILABLE' })
      await cluster.reset()
      expect(await send('confirmed')).toMatchObject({ status: 'SEND_OK' })
    })
  })

  test('with sync flush, power loss takes only what was not acknowledged, so the slave follows', async () => {
    const { a, lostKeys } = await afterPowerLoss({ flush: 'sync' })
    await a.restart()
    expect(await lostKeys()).toEqual(['second'])
  })
})

describe('among servers that start apart', () => {
  async function apart({ viaRelay = false, allowFaults = true, logger = undefined, replication = undefined } = {}) {
    const folder = scratchFolder()
    const startNameServer = async (port) => closedAfterTest(await startNameServerNode({ port, allowFaults: true }))
    const nameServer = await startNameServer(0)
    const { address } = nameServer
    const relay = await relayTo(address)
    const start = async (name, brokerId, more = {}) =>
      closedAfterTest(
        await startBroker({
          name: 'broker-a',
          brokerId,
          nameServer: address,
          data: join(folder, name),
          port: 0,
          allowFaults: true,
          logger,
          ...more,
        }),
      )
    const master = await start('first', 0, { nameServer: viaRelay ? relay.address : address, allowFaults, replication })
    const second = await start('second', 1)
    const cluster = closedAfterTest(await connectCluster(address))
    const handles = handlesOf(cluster)
    await handles.send('kept')
    await expect
      .poll(async () => (await remoting(second.address).call('getMaxOffset', { topic: 'orders', queueId: 0 })).offset)
      .toBe(1)
    return { cluster, nameServer, startNameServer, start, master, second, relay, ...handles }
  }

  test('a master that has ended may be replaced, and comes back as a slave with its old settings', async () => {
    const { start, master, second, a, slave, bodies } = await apart()
    await master.close()
    await slave.promote()
    const returned = await start('first', 0)
    await expect(remoting(returned.address).send('orders')).rejects.toThrow('slave')
    await a.heal()
    expect(await a.state()).toMatchObject({
      address: second.address,
      replicas: [{ address: returned.address, copying: true }],
    })

    // A new slave that is given the promoted one's first id must not take its place.
    await returned.close()
    const fresh = await start('third', 1)
    await a.heal()
    expect(await a.state()).toMatchObject({
      address: second.address,
      replicas: [{ address: fresh.address, copying: true }],
    })
    expect(await bodies()).toEqual(['kept'])
  })

  test('a master that is only cut off is not replaced', async () => {
    const { relay, slave } = await apart({ viaRelay: true })
    relay.isFrozen = true
    await expect(slave.promote()).rejects.toThrow('cannot be reached, and may still take sends')
    relay.isFrozen = false
  })

  test('a master that takes no controls is replaced only by force, and steps down when a name server tells it', async () => {
    const { cluster, master, second, slave } = await apart({ allowFaults: false })
    await expect(slave.promote()).rejects.toThrow('takes no controls, and is running')
    const reply = await http(cluster.nameServer, undefined, 'v1/brokers/broker-a/replicas/1/promote', { force: true })
    expect(await reply.json()).toMatchObject({
      address: second.address,
      routed: true,
      promotion: { isComplete: false },
    })
    await expect.poll(() => slave.state()).toMatchObject({ address: master.address, routed: true, copying: true })
    await expect(remoting(master.address).send('orders')).rejects.toThrow('slave')
  })

  test.each([
    ['step-down', 'killed'],
    ['promote', 'up'],
  ])("a name server that ends at a promotion's %s leaves the master %s", async (step, state) => {
    let interrupt
    const logger = { ...recordingLogger(), info: (_, line) => line === `Control: ${step}` && interrupt() }
    const { nameServer, startNameServer, master, second, a, slave, bodies } = await apart({ logger })
    const ended = new Promise((resolve) => (interrupt = () => resolve(nameServer.close())))
    await expect(slave.promote()).rejects.toThrow()
    await ended
    await startNameServer(parseAddress(nameServer.address).port)
    const other = state === 'up' ? { state: 'killed' } : { state: 'up', routed: true }
    await expect.poll(() => a.state()).toMatchObject({ state, replicas: [other] })

    if (state === 'killed') await slave.promote()
    await slave.restart()
    expect(await a.state()).toMatchObject({
      address: second.address,
      replicas: [{ address: master.address, copying: true }],
    })
    expect(await bodies()).toEqual(['kept'])
  })

  test('a master that has lost its folder is not replaced, and what its slave had is reported', async () => {
    const { start, master, a, events, lostKeys } = await apart()
    await master.close()
    await start('empty', 0)
    await a.heal()
    expect([await lostKeys(), await events('kept')]).toEqual([['kept'], ['stored', 'lost', 'incomplete']])
  })

  test('a sync master that has lost its folder gets no slave, and a promotion keeps the messages and the mode', async () => {
    const logger = recordingLogger()
    const { start, master, a, slave, send, bodies, lostKeys } = await apart({ replication: 'sync', logger })
    await master.close()
    await start('empty', 0, { replication: 'sync' })
    await expect.poll(() => logger.lines.join(), { timeout: 10_000 }).toContain('Promote this slave to keep')
    expect(await send('unconfirmed')).toMatchObject({ status: 'SLAVE_NOT_AVAILABLE' })
    await slave.promote()
    expect([await bodies(), await lostKeys()]).toEqual([['kept'], ['unconfirmed']])
    expect(await a.state()).toMatchObject({ replication: 'sync' })
  })

  test('a slave that has never copied cannot be promoted', async () => {
    const { start, master, a } = await apart()
    await master.close()
    await start('third', 2)
    await expect(a.replica(2).promote({ force: true })).rejects.toThrow('has not finished its first copy')
    await expect(a.replica(3).promote()).rejects.toThrow('broker-a has no slave 3. Its slaves are: 1, 2.')
  })
})
