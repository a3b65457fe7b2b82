// What our clients and tools see of a slave.
import { ClusterCalls } from '@skiffmq/client/internal'
import { PullFlag, TEMPLATE_TOPIC, topicConfig } from '@skiffmq/protocol'
import { closedAfterTest } from '@skiffmq/runtime/testing'
import { describe, expect, test } from 'vitest'
import { rawClient } from '../../gateway/test/raw-client.ts'
import { numberIn, numbers, sorted } from './consuming-helpers.ts'
import { PATIENTLY, shop } from './shop.ts'

const QUEUE = { topic: 'orders', queueId: 0 }

async function pair(options = {}) {
  const shopping = await shop({ brokers: 1, replicas: 1, replication: 'sync', ...options })
  const { cluster, a, send, consume } = shopping
  const slave = a.replica(1)
  const [master, { address }] = await Promise.all([a.state(), slave.state()])
  const copied = () => expect.poll(() => slave.state()).toMatchObject({ copying: true, behindBytes: 0 })
  await copied()

  /** Returns the calls of one client, which has connections of its own. */
  function connectRaw() {
    const calls = closedAfterTest(new ClusterCalls({ nameServer: cluster.nameServer, ...PATIENTLY }))
    return { onMaster: calls.at.bind(calls, master.address), onSlave: calls.at.bind(calls, address) }
  }
  async function start(options = {}, handler = (value): unknown => value) {
    const seen = []
    await consume((message) => handler(seen[seen.push(numberIn(message)) - 1]), options)
    return seen
  }
  async function sendAll(values, labels = {}) {
    for (const value of values) await send(`${value}`, labels)
  }
  return { ...shopping, ...connectRaw(), slave, address, copied, connectRaw, start, sendAll }
}

describe('a slave', () => {
  test('refuses what would write, and says why', async () => {
    const { a, address, onSlave } = await pair()
    const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"body":"x"}' }
    const response = await fetch(`http://${address}/v1/topics/orders/messages`, post)
    expect([response.status, await response.text()]).toEqual([503, expect.stringContaining('a slave of broker-a')])
    await expect(onSlave('provideTopic', { topic: 'other' })).rejects.toThrow('takes changes only from its master')
    await expect(onSlave('deleteTopic', { topic: 'orders' })).rejects.toMatchObject({ code: 1 })
    const poll = { group: 'billing', topic: 'orders', expressionType: 'TAG', subString: '*' }
    await expect(onSlave('awaitPop', poll)).rejects.toMatchObject({ code: 1 })
    await expect(onSlave('awaitPop', { ...poll, grpc: true })).rejects.toMatchObject({ code: 14 })

    const deleteUser = () =>
      onSlave('deleteUser', { username: 'shop' }).then(
        () => 'passed',
        ({ message }) => message,
      )
    expect(await deleteUser()).toBe('passed')
    await a.kill()
    await expect.poll(deleteUser).toContain('takes users only from its master')
  })

  test('is read by the kit and by Admin while its master is down, and writes name the master', async () => {
    const { cluster, a, admin, connect, send, sendAll, bodies, start } = await pair()
    await admin.createGroup('billing')
    await sendAll(numbers(3), { keys: ['k'] })
    const { messageId } = await send('3')
    await send('4', { delayLevel: 18 })
    await a.kill()
    await cluster.nameServerAt(0).restart()
    await expect.poll(() => admin.listTopics()).toContain('orders')

    expect(await bodies()).toEqual(['0', '1', '2', '3'])
    expect(await cluster.countWaiting('orders')).toBe(1)
    expect(await admin.findMessagesByKey('orders', 'k')).toHaveLength(3)
    expect(await admin.findMessage('orders', messageId)).toMatchObject({ messageId })
    expect((await cluster.history('orders', { messageId })).at(-1).event).toBe('incomplete')
    for (const write of [() => admin.createTopic('other'), () => admin.redrive('billing')])
      await expect(write()).rejects.toThrow(/broker-a's master is killed.*promote a slave/)
    await expect((await connect()).send({ topic: 'orders', body: 'x' })).rejects.toThrow('master of broker-a is down')
    expect((await rawClient(cluster.grpc).route()).status.message).toContain('gRPC cannot use a slave')

    const seen = await start()
    await cluster.waitForConsumed('billing', PATIENTLY)
    expect([sorted(seen), (await admin.describeGroup('billing')).lag]).toEqual([numbers(4), 0])
    expect(await cluster.requirements()).toContainEqual(expect.objectContaining({ name: 'slaveReadEnable' }))
  })

  test('gives no page twice to a reader that is ahead of it', async () => {
    const { cluster, a, slave, connect, http, copied } = await pair({ replication: 'async' })
    const producer = await connect()
    const sendBatch = () => producer.sendBatch(['a', 'b'].map((body) => ({ topic: 'orders', body })))
    await sendBatch()
    await copied()
    await slave.stall()
    await sendBatch()
    const { messages, cursor } = await http('/v1/topics/orders/messages')
    await a.kill()
    expect([messages.length, (await cluster.messages('orders')).length]).toEqual([4, 2])
    expect(await http(`/v1/topics/orders/messages?cursor=${cursor}`)).toMatchObject({ messages: [], unreadable: [] })
  })

  test("has a group's faults", async () => {
    const { cluster, a, sendAll, start } = await pair()
    await sendAll(numbers(2))
    await cluster.group('billing').duplicate({ times: 1 })
    await a.kill()
    const seen = await start({ concurrency: 1 })
    await expect.poll(() => sorted(seen)).toEqual([0, 0, 1])
  })
})

test('with one master down, sends go to the other broker', async () => {
  const { cluster, a, connect } = await pair({ brokers: 2 })
  const producer = await connect()
  await a.kill()
  const sent = await Promise.all(numbers(16).map(() => producer.send({ topic: 'orders', body: 'x' })))
  expect(new Set(sent.map(({ queue }) => queue.brokerName))).toEqual(new Set(['broker-b']))
  const grpc = rawClient(cluster.grpc)
  for (const { status } of await Promise.all(numbers(16).map(() => grpc.send()))) expect(status.code).toBe('OK')
})

test('an update of a topic that only a slave has is refused, though another master is up', async () => {
  const { a, admin, onMaster, onSlave } = await pair({ brokers: 2 })
  await onMaster('putTopic', { ...topicConfig('own', 1), topic: 'own', defaultTopic: TEMPLATE_TOPIC })
  await expect.poll(() => onSlave('getTopic', { topic: 'own' })).toBeDefined()
  await a.replica(1).restart()
  await a.kill()
  const message = expect.stringMatching(/"own".*nothing was changed.*promote a slave/)
  await expect(admin.updateTopic('own', { queues: 2 })).rejects.toMatchObject({ code: 'UNREACHABLE', message })
  await admin.deleteTopic('own')
  await a.replica(1).promote()
  expect(await admin.listTopics()).not.toContain('own')
})

describe.each([{}, { ordered: true }, { broadcast: true }])('a consumer with %j', (mode) => {
  test('drains the slave, and goes back to the master without a repeat', async () => {
    const { cluster, a, sendAll, start } = await pair()
    let kill
    await sendAll(numbers(20))
    const seen = await start({ ...mode, concurrency: 1, prefetch: 2 }, () => (kill ??= a.kill()))
    await expect.poll(() => seen).toEqual(numbers(20))
    await a.restart()
    if (!mode.broadcast) await cluster.waitForConsumed('billing', PATIENTLY)
    await sendAll([20])
    await expect.poll(() => seen).toEqual(numbers(21))
  })

  test('skips nothing after a promotion has lost messages that it had read', async () => {
    const { a, slave, copied, sendAll, start } = await pair({ replication: 'async' })
    const seen = await start({ ...mode, concurrency: 1 })
    await sendAll(numbers(5))
    await copied()
    await slave.stall()
    await sendAll(numbers(5, 5))
    await expect.poll(() => seen).toEqual(numbers(10))
    await a.kill()
    await slave.promote()
    await sendAll(numbers(8, 10))
    await expect.poll(() => seen).toEqual(numbers(18))
  })
})

test('a consumer retries a failed message in place while it cannot send it back', async () => {
  const { cluster, a, sendAll, start } = await pair()
  await sendAll([0])
  await a.kill()
  let tries = 0
  const seen = await start({ redeliveryDelayMs: 0 }, () => tries++ === 0 && Promise.reject(new Error('no')))
  await cluster.waitForConsumed('billing', PATIENTLY)
  expect(seen).toEqual([0, 0])
})

describe('an official client, which has no fingerprint,', () => {
  const sysFlag = PullFlag.SUBSCRIPTION | PullFlag.COMMIT
  const PULL = { ...QUEUE, consumerGroup: 'billing', sysFlag, maxMsgNums: 32, suspendTimeoutMillis: 0, subVersion: 0 }
  const pull = (on, queueOffset) => on('pull', { ...PULL, queueOffset, commitOffset: queueOffset })

  test('keeps its place at a master that returned while it was reading the slave', async () => {
    const { a, copied, sendAll, onMaster, onSlave } = await pair()
    await sendAll(numbers(2))
    await pull(onMaster, 0)
    await a.restart()
    await copied()
    await sendAll(numbers(2))
    expect(await pull(onSlave, 2)).toMatchObject({ status: 'FOUND', nextBeginOffset: 4 })
    expect(await pull(onMaster, 4)).toMatchObject({ status: 'NO_NEW_MSG', nextBeginOffset: 4 })
  })

  test('is sent back by a new master, even after the old one has served it as a slave', async () => {
    const { slave, copied, sendAll, connectRaw, onMaster: onOld, onSlave: onNew } = await pair({ replication: 'async' })
    await sendAll(numbers(2))
    await copied()
    await pull(onOld, 0)
    await slave.stall()
    await sendAll(numbers(2))
    await pull(onOld, 2)
    expect(await pull(onNew, 4)).toMatchObject({ status: 'NO_MATCHED_MSG', nextBeginOffset: 4 })
    await slave.promote()
    await sendAll(numbers(4))
    await copied()
    const again = connectRaw()
    expect(await pull(again.onMaster, 4)).toMatchObject({ status: 'FOUND', nextBeginOffset: 6 })
    const moved = await pull(again.onSlave, 6)
    expect([moved.status, moved.nextBeginOffset <= 2]).toEqual(['OFFSET_ILLEGAL', true])
  })
})
