import { Admin, Consumer, Producer } from '@skiffmq/client'
import { decodeRecords, readPopped, subscriptionData, WHILE_RENEWED, writeFastjson } from '@skiffmq/protocol'
import { dial, dispatcher } from '@skiffmq/remoting'
import { silentLogger, systemClock, withResolver } from '@skiffmq/runtime'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startCluster } from '../src/testing.ts'

const PATIENTLY = { timeoutMs: 20_000 }
const INVISIBLE_MS = 600_000
const FIRST_PULL = {
  queueOffset: 0,
  maxMsgNums: 32,
  sysFlag: 6,
  commitOffset: 0,
  subVersion: 0,
  suspendTimeoutMillis: 60_000,
}

let cluster, producer, admin
let count = 0
beforeAll(async () => {
  cluster = await startCluster({ brokers: 2 })
  const options = { nameServer: cluster.nameServer, ...PATIENTLY }
  ;[producer, admin] = await Promise.all([Producer.connect({ ...options, group: 'shop' }), Admin.connect(options)])
})
afterAll(() => Promise.all([producer.close(), admin.close()]).then(cluster.close))

/** Gives a test a topic and a group of its own. A message's key is its body. */
async function setUp({ onTestFinished }, groupOptions = {}) {
  const [topic, group] = [`orders-${++count}`, `billing-${count}`]
  await Promise.all([admin.createTopic(topic, { queues: 1 }), admin.createGroup(group, groupOptions)])
  const seen = []
  const onA = { consumerGroup: group, topic, queueId: 0 }

  async function connect(brokerName = 'broker-a', dispatch) {
    const connection = dial((await cluster.broker(brokerName).state()).address, { clock: systemClock, dispatch })
    onTestFinished(() => connection.close())
    return (name, request) => connection.call(name, request, 30_000)
  }
  /** Pulls from broker-a without waiting, and with a commit if one is given. */
  async function puller() {
    const call = await connect()
    return async (queueOffset, commitOffset) => {
      const commit = commitOffset === undefined ? { sysFlag: 4 } : { sysFlag: 5, commitOffset }
      const { records } = await call('pull', { ...onA, ...FIRST_PULL, subscription: '*', queueOffset, ...commit })
      return decodeRecords(records)
        .map(({ body }) => body.toString())
        .join('')
    }
  }
  /** Joins the group on broker-a as a push consumer, and returns the function that calls the broker. */
  async function join(clientID, dispatch) {
    const call = await connect('broker-a', dispatch)
    const member = {
      groupName: group,
      consumeType: 'CONSUME_PASSIVELY',
      messageModel: 'CLUSTERING',
      consumeFromWhere: 'CONSUME_FROM_FIRST_OFFSET',
      subscriptionDataSet: [subscriptionData({ topic, expressionType: 'TAG', subString: '*', subVersion: 1 })],
    }
    await call('heartbeat', { body: { clientID, producerDataSet: [], consumerDataSet: [member] } })
    return call
  }
  /** A member whose pulls and commits the test makes one by one. It reports every message as finished. */
  async function member(clientId) {
    const mqTable = new Map([[{ topic, brokerName: 'broker-a', queueId: 0 }, { cachedMsgCount: 0 }]])
    const getRunningInfo = () => ({ body: Buffer.from(writeFastjson({ properties: {}, mqTable })) })
    const call = await join(clientId, dispatcher({ getRunningInfo }, silentLogger))
    return {
      commit: (commitOffset) => call('commitOffset', { ...onA, commitOffset }),
      async pull(queueOffset) {
        const { status, records, nextBeginOffset } = await call('pull', { ...onA, ...FIRST_PULL, queueOffset })
        const bodies = decodeRecords(records).map(({ body }) => body.toString())
        return status === 'OFFSET_ILLEGAL' ? `moved to ${nextBeginOffset}` : bodies.join('')
      },
    }
  }
  async function popper(brokerName = 'broker-a') {
    const call = await connect(brokerName)
    const source = { group, topic, expressionType: 'TAG', subString: '*', grpc: true }
    return {
      isReady: async (pollTime) => (await call('awaitPop', { ...source, pollTime })).hasMsg,
      async pop(terms = { invisibleTime: INVISIBLE_MS }) {
        const reply = await call('pop', { ...source, maxMsgNums: 32, ...terms })
        return readPopped(reply, topic, brokerName).map(({ record, receipt }) => ({
          body: record.body.toString(),
          ack: () => call('ack', { ...source, receipt }),
        }))
      },
    }
  }

  return {
    topic,
    group,
    seen,
    onA,
    connect,
    join,
    member,
    puller,
    popper,
    faults: cluster.group(group),
    consumed: () => cluster.waitForConsumed(group, PATIENTLY),
    lag: async () => (await admin.describeGroup(group)).lag,
    async send(bodies, { brokerName = 'broker-a', ...rest } = {}) {
      for (const body of bodies)
        await producer.send({ topic, body, keys: [body], ...rest }, { queue: { brokerName, queueId: 0 } })
    },
    /** Starts our consumer, which notes a message in `seen` before it calls `handle`. */
    async pull({ handle, ...options } = {}) {
      const base = { nameServer: cluster.nameServer, group, topics: { [topic]: '*' }, from: 'earliest', ...PATIENTLY }
      const consumer = await Consumer.connect({ ...base, ...options })
      onTestFinished(() => consumer.close())
      await consumer.start((message) => (seen.push(message.body.toString()), handle?.(message.body.toString())))
      return consumer
    },
    /** Starts a consumer that pops from both brokers, as a gateway does, and acknowledges each message in turn. */
    async pop({ handle } = {}) {
      async function run({ isReady, pop }) {
        for (;;) {
          for (const { body, ack } of (await isReady(20_000)) ? await pop() : []) {
            seen.push(body)
            await handle?.(body)
            await ack()
          }
        }
      }
      // The loops end when their connections close.
      for (const name of ['broker-a', 'broker-b']) run(await popper(name)).catch(() => undefined)
    },
  }
}

const never = () => new Promise(() => {})

describe.each(['pull', 'pop'])('for a consumer that can %s', (start) => {
  test('duplicate with times: 1 gives one more delivery in the whole cluster', async (context) => {
    const { faults, send, seen, consumed, [start]: consume } = await setUp(context)
    const fault = await faults.duplicate({ times: 1 })
    await Promise.all([send(['a1', 'a2']), send(['b1', 'b2'], { brokerName: 'broker-b' })])
    await consume()
    await consumed()
    expect([seen.length, new Set(seen).size, await fault.hits()]).toEqual([5, 4, 1])
  })

  test('duplicate repeats each message in its scope once', async (context) => {
    const { faults, send, seen, consumed, [start]: consume } = await setUp(context)
    await Promise.all([
      faults.duplicate({ tag: 'paid' }),
      faults.duplicate({ key: 'd' }),
      faults.duplicate({ topic: 'other' }),
    ])
    await consume()
    await send(['a', 'b'], { tag: 'paid' })
    await send(['c', 'd'])
    await consumed()
    expect(seen.sort()).toEqual(['a', 'a', 'b', 'b', 'c', 'd', 'd'])
  })

  test('a duplicate follows the handling of its original, and is lag until it is handled too', async (context) => {
    const { faults, send, seen, consumed, lag, group, [start]: consume } = await setUp(context)
    const gates = [withResolver(), withResolver()]
    await faults.duplicate()
    await consume({ handle: () => gates[seen.length - 1].promise, concurrency: 4 })
    await send(['a'])
    for (const [at, gate] of gates.entries()) {
      await expect.poll(() => seen.length).toBe(at + 1)
      await expect(cluster.waitForConsumed(group, { timeoutMs: 200 })).rejects.toMatchObject({ code: 'TIMEOUT' })
      expect([seen.length, await lag()]).toEqual([at + 1, 1])
      gate.resolve()
    }
    await consumed()
    expect(seen).toEqual(['a', 'a'])
  })

  test.for([
    [{ times: 1 }, 'bacd'],
    [{ key: 'b' }, 'acbd'],
    [{}, 'badc'],
  ])('reorder(%j) gives %s', async ([scope, order], context) => {
    const { faults, send, seen, consumed, [start]: consume } = await setUp(context)
    await faults.reorder(scope)
    await send('abcd')
    await consume()
    await consumed()
    expect(seen.join('')).toBe(order)
  })

  test('a reordered message that none follows comes after a second', async (context) => {
    const { faults, send, seen, consumed, [start]: consume } = await setUp(context)
    await Promise.all([faults.reorder(), consume()])
    const sentAtMs = performance.now()
    await send('a')
    await consumed()
    expect([seen, performance.now() - sentAtMs >= 1000]).toEqual([['a'], true])
  })

  test('a message can be both reordered and duplicated', async (context) => {
    const { faults, send, seen, consumed, [start]: consume } = await setUp(context)
    await Promise.all([faults.reorder({ key: 'a' }), faults.duplicate()])
    await send('ab')
    await consume()
    await consumed()
    expect([seen[0], seen.sort().join('')]).toEqual(['b', 'aabb'])
  })

  test('stall stops a queue at its first match until heal, and tools still read it', async (context) => {
    const { faults, send, seen, consumed, lag, topic, [start]: consume } = await setUp(context)
    const fault = await faults.stall({ key: 'b', times: 1 })
    await consume()
    await send('abc')
    await expect.poll(fault.hits).toBe(1)
    await send('b', { brokerName: 'broker-b' })
    await expect.poll(async () => [seen.length, await lag()]).toEqual([2, 2])
    expect([await fault.hits(), (await cluster.messages(topic)).length]).toEqual([1, 4])
    await faults.heal()
    await consumed()
    expect(seen.sort().join('')).toBe('abbc')
  })
})

describe('for a consumer that pulls', () => {
  test('an ordered one sees a duplicate only as a replay, and no reordering', async (context) => {
    const { faults, send, seen, consumed, pull } = await setUp(context)
    const reorder = await faults.reorder()
    await Promise.all(['b', 'c', 'e'].map((key) => faults.duplicate({ key })))
    await send('abcde')
    await pull({ ordered: true })
    await consumed()
    expect([seen.join(''), await reorder.hits()]).toEqual(['abcbcdee', 0])
  })

  test.for([
    [false, 'bacc'],
    [true, 'abcc'],
  ])('each member of a broadcast group (ordered: %s) sees %s', async ([ordered, order], context) => {
    const { faults, send, pull } = await setUp(context)
    await Promise.all([faults.reorder({ key: 'a' }), faults.duplicate({ key: 'c' }), send('abc')])
    for (const own of [[], []]) {
      await pull({ broadcast: true, ordered, handle: (body) => void own.push(body) })
      await expect.poll(() => own.join('')).toBe(order)
    }
  })

  test.for([
    ['reorder', 'b', 'b'],
    ['reorder', 'a', 'ba'],
    ['duplicate', 'a', 'ab'],
  ])('under %s, one that stops in the handler of %s loses nothing', async ([fault, stuck, before], context) => {
    const { faults, send, seen, consumed, pull } = await setUp(context)
    await faults[fault]({ times: 1 })
    await send('ab')
    const first = await pull({ handle: (body) => body === stuck && never(), closeTimeoutMs: 1, concurrency: 2 })
    await expect.poll(() => seen.join('')).toBe(before)
    await first.close()
    seen.length = 0
    await pull()
    await consumed()
    expect(seen).toContain('a')
  })

  test.for([
    [{}, 'abc', 3],
    [{ key: 'b' }, 'bc', 1],
    [{ times: 1 }, 'abc', 1],
  ])('after dropAcks(%j), a restart gets %s again', async ([scope, again, hits], context) => {
    const { faults, send, seen, consumed, pull, lag } = await setUp(context)
    const fault = await faults.dropAcks(scope)
    const first = await pull()
    await send('abc')
    await expect.poll(() => seen.length).toBe(3)
    await first.close()
    expect([await lag(), await fault.hits()]).toEqual([again.length, hits])
    if (!scope.times) await faults.heal()
    await pull()
    await consumed()
    expect(seen.join('')).toBe('abc' + again)
  })

  test('dropAcks counts what a consumer had not committed when it died, and spares the repeat', async (context) => {
    const { faults, send, seen, consumed, pull } = await setUp(context)
    const fault = await faults.dropAcks({ times: 1 })
    const first = await pull({ handle: never, closeTimeoutMs: 1 })
    await send('a')
    await expect.poll(() => seen).toEqual(['a'])
    await first.close()
    await expect.poll(fault.hits).toBe(1)
    await pull()
    await consumed()
    expect(seen).toEqual(['a', 'a'])
  })

  test("dropAcks loses neither a tool's commit nor the offset at which a group starts", async (context) => {
    const { faults, send, pull, lag, connect, onA, seen } = await setUp(context)
    await Promise.all([faults.dropAcks(), send('ab')])
    const consumer = await pull({ from: 'latest' })
    await send('c')
    await expect.poll(() => seen).toEqual(['c'])
    await consumer.close()
    expect(await lag()).toBe(1)
    await (
      await connect()
    )('commitOffset', { ...onA, commitOffset: 3 })
    expect(await lag()).toBe(0)
  })

  test('dropAcks does not take a group back to before its first pull', async (context) => {
    const { faults, send, puller, lag } = await setUp(context)
    const [fault, pull] = await Promise.all([faults.dropAcks(), puller(), send('abc')])
    expect([await pull(2), await pull(3, 3)]).toEqual(['c', ''])
    expect([await fault.hits(), await lag()]).toEqual([1, 1])
  })

  test('dropAcks does not take a group back to its first pull from a topic that was deleted', async (context) => {
    const { topic, faults, send, puller, lag } = await setUp(context)
    const [fault, pull] = await Promise.all([faults.dropAcks(), puller(), send('a')])
    expect(await pull(0)).toBe('a')
    await admin.deleteTopic(topic)
    await admin.createTopic(topic, { queues: 1 })
    const [pullAnew] = await Promise.all([puller(), send('abc')])
    expect([await pullAnew(2), await pullAnew(3, 3)]).toEqual(['c', ''])
    expect([await fault.hits(), await lag()]).toEqual([1, 1])
  })

  test('a message that is pulled again while its commit is being lost can be committed', async (context) => {
    const { faults, send, puller, lag } = await setUp(context)
    const [fault, pull] = await Promise.all([faults.dropAcks({ times: 1 }), puller(), send('a')])
    await pull(0)
    await Promise.all([pull(1, 1), pull(0)])
    await expect.poll(fault.hits).toBe(1)
    await pull(1, 1)
    await expect.poll(lag).toBe(0)
  })

  test('a member that gets its queue back is not given a duplicate that another member has had', async (context) => {
    const { faults, send, puller } = await setUp(context)
    const [first, second] = await Promise.all([puller(), puller(), faults.duplicate({ key: 'a' }), send('a')])
    expect([await first(0), await second(0)]).toEqual(['a', 'a'])
    await expect.poll(() => second(1)).toBe('a')
    await send('b')
    expect(await first(1)).toBe('b')
  })

  test('after a heal of dropAcks, one that still runs is caught up, and gets nothing again', async (context) => {
    const { faults, send, seen, pull, consumed, onA, connect } = await setUp(context)
    const fault = await faults.dropAcks()
    await Promise.all([send('a'), pull()])
    await expect.poll(fault.hits).toBe(1)
    const call = await connect()
    await faults.heal()
    expect(await call('getGroupOffset', onA)).toMatchObject({ offset: 1 })
    await consumed()
    expect(seen).toEqual(['a'])
  })

  test("a swap that was cut short does not swallow a tool's commit", async (context) => {
    const { faults, send, seen, pull, lag, connect, onA } = await setUp(context)
    await Promise.all([faults.reorder(), send('ab')])
    const consumer = await pull({ handle: never, closeTimeoutMs: 1 })
    await expect.poll(() => seen).toEqual(['b'])
    await consumer.close()
    await (
      await connect()
    )('commitOffset', { ...onA, commitOffset: 2 })
    expect(await lag()).toBe(0)
  })

  test.for([
    ['will not say what it has finished', 'ba', undefined],
    ['does not answer, and so may be ordered,', 'ab', () => undefined],
  ])('one that %s gets a reordered pair as %s in one reply', async ([, order, dispatch], context) => {
    const { faults, send, join, onA } = await setUp(context)
    await Promise.all([faults.reorder(), send('ab')])
    const call = await join('silent', dispatch)
    const { records, nextBeginOffset } = await call('pull', { ...onA, ...FIRST_PULL })
    expect([decodeRecords(records).map(({ body }) => body.toString()), nextBeginOffset]).toEqual([[...order], 2])
  })

  test('a stalled pull is held, and a heal answers it', async (context) => {
    const { faults, send, connect, onA } = await setUp(context)
    const fault = await faults.stall()
    await send('a')
    const call = await connect()
    const pulling = call('pull', { ...onA, ...FIRST_PULL })
    await expect.poll(fault.hits).toBe(1)
    await faults.heal()
    expect(await pulling).toMatchObject({ status: 'FOUND', nextBeginOffset: 1 })
  })
})

describe('when a queue moves in the middle of a swap', () => {
  /** The old owner has been given b, and not yet a. It commits 2 when it has handled b, as Java and Go do. */
  async function inMidSwap(context) {
    const fixture = await setUp(context)
    await Promise.all([fixture.faults.reorder({ key: 'a' }), fixture.send('ab')])
    const old = await fixture.member('old')
    expect(await old.pull(0)).toBe('b')
    return { ...fixture, old }
  }
  const restart = () => cluster.broker('broker-a').restart()

  test.for([
    ['reconnects', undefined, undefined],
    ['sees the broker restart after the move', undefined, restart],
    ['sees the broker restart before the move', restart, undefined],
  ])('an old owner that %s cannot commit past the message', async ([, before, after], context) => {
    const { faults, member, lag } = await inMidSwap(context)
    await faults.heal()
    await before?.()
    const next = await member('next')
    await expect.poll(() => next.pull(0)).toBe('ab')
    await after?.()

    const old = await member('old')
    await old.commit(2)
    expect([await lag(), await old.pull(1), await old.pull(1)]).toEqual([2, 'moved to 0', 'moved to 0'])
    expect(await old.pull(0)).toBe('ab')
    await old.commit(2)
    expect(await lag()).toBe(0)
  })

  test('an old owner that gets the queue back between the two messages is given the second', async (context) => {
    const { member, old } = await inMidSwap(context)
    const next = await member('next')
    expect(await next.pull(0)).toBe('ab')
    await next.commit(1)
    expect(await old.pull(1)).toBe('b')
  })
})

describe('for a consumer that pops', () => {
  test('an ordered group gets a duplicate before the next message', async (context) => {
    const { faults, send, seen, consumed, pop } = await setUp(context, { ordered: true })
    await faults.duplicate({ key: 'b', times: 1 })
    await send('abcd')
    await pop()
    await consumed()
    expect(seen.join('')).toBe('abbcd')
  })

  test('an ordered pop is not reordered, whatever its group says', async (context) => {
    const { faults, send, connect, onA } = await setUp(context)
    await Promise.all([faults.reorder(), send('ab')])
    const terms = { maxMsgNums: 32, invisibleTime: INVISIBLE_MS, pollTime: 5000, bornTime: Date.now(), initMode: 0 }
    const request = { ...terms, group: onA.consumerGroup, topic: onA.topic, queueId: 0, order: true }
    const { records } = await (await connect())('pop', { ...request, expressionType: 'TAG', subString: '*' })
    expect(decodeRecords(records).map(({ body }) => `${body}`)).toEqual(['a', 'b'])
  })

  test('a group without retries gets its duplicate, and no dead letter', async (context) => {
    const { faults, send, seen, consumed, pop, group } = await setUp(context, { maxRedeliveries: 0 })
    await Promise.all([faults.duplicate(), send('a')])
    await pop()
    await consumed()
    expect([seen, await admin.deadLetters(group)]).toEqual([['a', 'a'], []])
  })

  test('a stalled queue is not reported as ready again and again', async (context) => {
    const { faults, send, popper } = await setUp(context)
    const { isReady, pop } = await popper()
    await Promise.all([faults.stall(), send('a')])
    expect([await pop(), await isReady(0)]).toEqual([[], false])
  })
})

describe('with the whole cluster', () => {
  test.for([{ invisibleTime: INVISIBLE_MS }, { invisibleTime: WHILE_RENEWED }])(
    'a lost ack (%j) is repeated, unless stalled',
    async (terms, context) => {
      const { faults, send, popper, lag } = await setUp(context)
      const { pop } = await popper()
      await Promise.all([faults.dropAcks({ key: 'b', times: 1 }), send('abc')])
      for (const { ack } of await pop(terms)) await ack()
      expect([await pop(), await lag()]).toEqual([[], 1])
      await Promise.all([faults.stall(), cluster.advanceTime(INVISIBLE_MS)])
      expect(await pop()).toEqual([])
      await faults.heal()
      expect(await pop()).toMatchObject([{ body: 'b' }])
    },
  )

  test.for(['pull', 'pop'])(
    'a broker that is killed in the middle of a swap loses nothing (%s)',
    async (how, context) => {
      const { faults, send, seen, consumed, [how]: consume } = await setUp(context)
      const [a, killed] = [cluster.broker('broker-a'), withResolver()]
      await faults.reorder({ times: 1 })
      await send('ab')
      await consume({ handle: () => seen.length === 1 && a.kill().then(killed.resolve) })
      await killed.promise
      await a.restart()
      if (how === 'pop') await consume()
      await expect.poll(() => seen).toContain('a')
      await cluster.advanceTime(INVISIBLE_MS)
      await consumed()
      expect(seen[0]).toBe('b')
    },
  )

  test.for(['pull', 'pop'])("a stall that is used up outlasts its broker's restart (%s)", async (how, context) => {
    const { faults, send, puller, popper } = await setUp(context)
    const read = async () => (await (how === 'pull' ? (await puller())(0) : (await popper()).pop())).length
    const [fault] = await Promise.all([faults.stall({ times: 1 }), send('a')])
    await read()
    await expect.poll(fault.hits).toBe(1)
    await cluster.broker('broker-a').restart()
    expect([await read(), await fault.hits()]).toEqual([0, 1])
    await faults.heal()
    expect(await read()).toBe(1)
  })

  test("a lost commit stays lost after its broker's restart, until it is pulled again", async (context) => {
    const { faults, send, puller, lag } = await setUp(context)
    const [fault, before] = await Promise.all([faults.dropAcks({ times: 1 }), puller(), send('ab')])
    expect([await before(0), await before(2, 1)]).toEqual(['ab', ''])
    await expect.poll(fault.hits).toBe(1)
    await cluster.broker('broker-a').restart()
    const after = await puller()
    expect([await after(2, 2), await lag()]).toEqual(['', 2])
    expect([await after(0), await after(2, 2), await lag()]).toEqual(['ab', '', 0])
  })

  test.for([{ times: 1 }, {}])(
    "a duplicate (%j) comes once, also after its broker's restart",
    async (scope, context) => {
      const { faults, send, puller, lag } = await setUp(context)
      const [fault, before] = await Promise.all([faults.duplicate(scope), puller(), send('a')])
      await expect.poll(() => before(0)).toBe('a')
      await cluster.broker('broker-a').restart()
      const after = await puller()
      expect([await after(1, 1), await lag()]).toEqual(['', 1])
      await expect.poll(() => after(1)).toBe('a')
      await cluster.broker('broker-a').restart()
      expect([await (await puller())(1, 1), await lag(), await fault.hits()]).toEqual(['', 0, 1])
    },
  )

  test('a reset ends a swap and a stall, and delivers nothing from before', async (context) => {
    const { faults, send, seen, consumed, pull } = await setUp(context)
    const reset = withResolver()
    await Promise.all([faults.reorder({ key: 'a' }), faults.stall({ key: 'c' })])
    await send('c', { brokerName: 'broker-b' })
    await send('ab')
    await pull({ handle: (body) => body === 'b' && cluster.reset().then(reset.resolve) })
    await reset.promise
    await send('de')
    await consumed()
    expect(seen.join('')).toBe('bde')
  })
})
