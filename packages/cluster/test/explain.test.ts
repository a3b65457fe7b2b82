import { Admin, Consumer, Producer } from '@skiffmq/client'
import { ClusterCalls, ControlClient } from '@skiffmq/client/internal'
import { connectCluster, startCluster } from '@skiffmq/cluster/testing'
import { groupConfig, readPopped, subscriptionData } from '@skiffmq/protocol'
import { closedAfterTest, scratchFolder } from '@skiffmq/runtime/testing'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ACL, fileIn, ROOT_KEYS, SHOP_KEYS } from './access-files.ts'
import { gate } from './consuming-helpers.ts'

const only = (problem, words = '') => [{ problem, message: expect.stringContaining(words) }]
/** A wait gives its explanation little time, so on a busy machine it may take several tries to get one. */
const expectTimeout = (wait) => expect.poll(() => wait().catch(({ message }) => message), { timeout: 10_000 })
const fail = () => Promise.reject(new Error('no'))

async function setUp(options = {}, credentials?) {
  const cluster = closedAfterTest(await startCluster({ topics: [{ name: 'orders', queues: 1 }], ...options }))
  const own = { nameServer: cluster.nameServer, credentials }
  const producer = closedAfterTest(await Producer.connect({ ...own, group: 'till', checkTransaction: () => 'unknown' }))
  const newCalls = () => closedAfterTest(new ClusterCalls(own))
  return {
    cluster,
    producer,
    admin: closedAfterTest(await Admin.connect(own)),
    explain: () => cluster.explain('billing'),
    async send(labels = {}, count = 1) {
      for (let sent = 0; sent < count; sent++) await producer.send({ topic: 'orders', body: 'a', ...labels })
    },
    async consume(given = {}, handler = (): unknown => undefined) {
      const settings = { ...own, group: 'billing', topics: { orders: '*' }, from: 'earliest', ...given }
      const consumer = closedAfterTest(await Consumer.connect(settings))
      await consumer.start(handler)
      return consumer
    },
    /** Makes the request of every broker, on connections of its own. */
    async callEach(name, request) {
      const calls = newCalls()
      return Promise.all((await cluster.brokers()).map(({ address }) => calls.at(address, name, request)))
    },
    async get(path) {
      const reply = await fetch(`http://${cluster.grpc}/v1/${path}`)
      return { status: reply.status, ...(await reply.json()) }
    },
  }
}

test.each([{}, { ordered: true }, { broadcast: true }, { topics: { orders: 'paid' } }, { from: 'latest' }])(
  'a group with %j has no problem when it has just started, is busy, or is idle',
  async (options) => {
    const { send, consume, explain } = await setUp()
    const [release, handled] = [gate(), []]
    await consume(options, async () => handled.push(await release.opened))
    expect(await explain()).toEqual([])
    await send({ tag: 'paid' }, 4)
    expect(await explain()).toEqual([])
    release.open()
    await vi.waitFor(() => expect(handled).toHaveLength(4))
    expect(await explain()).toEqual([])
  },
)

test('no-members names a similar group, or says how far the group is behind, and asking creates nothing', async () => {
  const { cluster, admin, send, consume, explain } = await setUp()
  await (await consume()).close()
  await send({}, 3)
  expect(await Promise.all([cluster.explain('biling'), explain()])).toEqual([
    only('no-members', 'There is no group biling. Did you mean billing?'),
    only('no-members', 'billing has no members, and is 3 messages behind'),
  ])
  expect(await admin.listGroups()).toEqual(['billing'])
})

test('a group whose first member joins while the question is open has no problem', async () => {
  const { consume, explain } = await setUp()
  const [problems] = await Promise.all([explain(), consume()])
  expect(problems).toEqual([])
})

test('no-such-topic names a topic that differs by a namespace', async () => {
  const { consume, explain } = await setUp({ topics: ['prod%orders'] })
  await consume()
  expect(await explain()).toEqual(only('no-such-topic', 'which no broker has. Did you mean prod%orders?'))
})

test.each([
  ['paid', 'billing subscribes to orders with tag paid; 12 messages have tag PAID.'],
  [{ sql: "Region = 'eu'" }, 'no message has the property Region. Did you mean region?'],
  [{ sql: "region = 'eu'" }, 'no message passes: region is "EU".'],
])('filter-matches-nothing says what the messages have in place of %j', async (filter, words) => {
  const { send, consume, explain } = await setUp()
  await consume({ topics: { orders: filter } })
  await send({ tag: 'PAID', properties: { region: 'EU' } }, 12)
  expect(await explain()).toEqual(only('filter-matches-nothing', words))
  await send({ tag: 'paid', properties: { region: 'eu', Region: 'eu' } })
  expect(await explain()).toEqual([])
})

test('members-disagree, and idle-member once they outnumber the queues', async () => {
  const { consume, explain } = await setUp()
  const members = [await consume()]
  const odd = await consume({ topics: { orders: 'paid' } })
  expect(await explain()).toEqual(only('members-disagree', '"*" and "paid"'))
  await odd.close()
  members.push(await consume(), await consume())
  const idle = () => members.filter((member) => member.queues().every(({ topic }) => topic !== 'orders'))
  const last = members.map(({ clientId }) => clientId).sort()[2]
  expect(await explain()).toEqual(only('idle-member', `only 2 queues, so ${last} gets nothing`))
  await expect.poll(() => idle().map(({ clientId }) => clientId)).toEqual([last])
})

test('duplicate-client-id', async () => {
  const { callEach, explain } = await setUp()
  const subscriptionDataSet = [
    subscriptionData({ topic: 'orders', expressionType: 'TAG', subString: '*', subVersion: 1 }),
  ]
  const body = {
    clientID: 'pod@1',
    producerDataSet: [],
    consumerDataSet: [{ groupName: 'billing', subscriptionDataSet }],
  }
  await callEach('heartbeat', { body })
  await callEach('heartbeat', { body })
  expect(await explain()).toEqual(only('duplicate-client-id', 'share the client id pod@1'))
})

test('started-after counts the skipped messages that the filter wants, until the offsets are reset', async () => {
  const { admin, send, consume, explain } = await setUp()
  await send({ tag: 'paid' }, 3)
  await send({ tag: 'new' })
  await consume({ from: 'latest', topics: { orders: 'paid' } })
  expect(await explain()).toEqual(only('started-after', 'skipped 3 earlier messages'))
  await admin.resetOffsets('billing', 'orders', 'earliest')
  expect(await explain()).toEqual([])
})

test('started-after is reported for a topic that was deleted and created again', async () => {
  const { cluster, admin, send, consume, explain } = await setUp({ brokers: 1 })
  const first = await consume()
  await send()
  await cluster.waitForConsumed('billing')
  await first.close()
  await admin.deleteTopic('orders')
  await admin.createTopic('orders', { queues: 1 })
  await send({}, 3)
  await consume({ from: 'latest' })
  await expect.poll(explain).toEqual(only('started-after', 'skipped 3 earlier messages'))
})

test('a group that goes on from its offsets after a restart of everything has skipped nothing', async () => {
  const { cluster, send, consume, explain } = await setUp()
  const first = await consume()
  await send({}, 4)
  await cluster.waitForConsumed('billing')
  await first.close()
  for (const name of ['broker-a', 'broker-b']) await cluster.broker(name).restart()
  await consume({ from: 'latest' })
  expect(await explain()).toEqual([])
})

test('retry-waiting becomes dead-letters, which a redrive ends', async () => {
  const { cluster, admin, send, consume, explain } = await setUp()
  let handler = fail
  await consume({ maxRedeliveries: 1 }, () => handler())
  await send()
  await expect.poll(explain).toEqual(only('retry-waiting', 'failed on 1 message, and the next retry is due in'))
  await expectTimeout(() => cluster.waitForMessages('%DLQ%billing', { timeoutMs: 0 })).toMatch('retry-waiting: billing')
  await cluster.advanceTime(10_000)
  await expect.poll(explain).toEqual(only('dead-letters', 'given up on 1 message'))
  handler = () => undefined
  await admin.redrive('billing')
  expect(await explain()).toEqual([])
})

test('queue-stuck tells a handler that hangs from a popped message that is not acknowledged', async () => {
  const { cluster, send, consume, callEach } = await setUp({ brokers: 1 })
  const release = gate()
  await consume({}, () => release.opened)
  onTestFinished(() => release.open())
  const subscriptionDataSet = [
    subscriptionData({ topic: 'orders', expressionType: 'TAG', subString: '*', subVersion: 1 }),
  ]
  const client = { clientId: 'pod', clientAddr: '127.0.0.1:1', language: 'JAVA', version: 0 }
  await callEach('joinGrpcMember', { body: { ...client, groupName: 'audit', subscriptionDataSet } })
  await send()
  await callEach('pop', { group: 'audit', ...subscriptionDataSet[0], maxMsgNums: 1, invisibleTime: 60_000, grpc: true })
  expect(await cluster.explain('audit')).toEqual([])

  await expectTimeout(() => cluster.waitForConsumed('billing', { timeoutMs: 0 })).toMatch(
    /queue-stuck: billing has been at offset 0 of orders queue 0 on broker-a for \d+ s. A member has that message, and has not finished/,
  )
  await expectTimeout(() => cluster.waitForConsumed('audit', { timeoutMs: 0 })).toMatch('has not acknowledged it')
})

test.each([
  ['kill', 'restart', 'broker-down', 'broker-a is killed'],
  ['freeze', 'heal', 'broker-down', 'broker-a is frozen'],
  ['partition', 'heal', 'fault', 'broker-a is partitioned'],
  ['fillDisk', 'heal', 'fault', 'The fault fill-disk is set on broker-a'],
])('%s of a broker is a problem until its %s', async (fault, remedy, problem, words) => {
  const { cluster, consume, explain } = await setUp()
  await consume()
  await cluster.broker('broker-a')[fault]()
  expect(await explain()).toEqual(only(problem, words))
  await expectTimeout(() => cluster.waitForMessages('orders', { timeoutMs: 0 })).toMatch(`${problem}: ${words}`)
  await cluster.broker('broker-a')[remedy]()
  expect(await explain()).toEqual([])
})

test('a fault of the group is given once, however many brokers have it', async () => {
  const { cluster, consume, explain } = await setUp()
  await consume()
  await cluster.group('billing').stall({ key: 'o-1' })
  expect(await explain()).toEqual(only('fault', 'the fault stall, which holds back its messages with key "o-1"'))
  await cluster.group('billing').heal()
  expect(await explain()).toEqual([])
})

test('a used-up drop-acks is a problem for as long as it holds a commit', async () => {
  const { cluster, send, consume, explain } = await setUp()
  await consume()
  await cluster.group('billing').dropAcks({ times: 1 })
  await send()
  await cluster.waitForHandled('billing')
  expect(await explain()).toEqual(only('fault', 'the fault drop-acks lost its commit'))
  await cluster.group('billing').rebalance()
  await cluster.waitForConsumed('billing')
  expect(await explain()).toEqual([])
})

test('a used-up drop-acks is a problem until the popped message comes again', async () => {
  const { cluster, send, callEach, explain } = await setUp({ brokers: 1 })
  const subscription = subscriptionData({ topic: 'orders', expressionType: 'TAG', subString: '*', subVersion: 1 })
  const client = { clientId: 'pod', clientAddr: '127.0.0.1:1', language: 'JAVA', version: 0 }
  await callEach('joinGrpcMember', { body: { ...client, groupName: 'billing', subscriptionDataSet: [subscription] } })
  const pop = () =>
    callEach('pop', { group: 'billing', ...subscription, maxMsgNums: 1, invisibleTime: 60_000, grpc: true })
  await cluster.group('billing').dropAcks({ times: 1 })
  await send()
  const [{ receipt }] = readPopped((await pop())[0], 'orders', 'broker-a')
  await callEach('ack', { group: 'billing', topic: 'orders', receipt, grpc: true })
  expect(await explain()).toEqual(only('fault', 'the fault drop-acks lost its acknowledgement'))
  await cluster.advanceTime(60_000)
  await pop()
  expect(await explain()).toEqual([])
})

test('a rollback is no problem, but a wait that times out mentions it until a reset', async () => {
  const { cluster, producer, consume, explain } = await setUp()
  const wait = () => cluster.waitForMessages('orders', { timeoutMs: 0 })
  await consume()
  await producer.sendInTransaction({ topic: 'orders', body: 'a' }, () => 'rollback')
  await expectTimeout(wait).toMatch('rolled-back: 1 transaction was rolled back in orders')
  expect(await explain()).toEqual([])
  await cluster.reset()
  await expectTimeout(wait).toMatch(/The topic is empty\.$/)
})

test('name-server-down is given only if every name server is down', async () => {
  const { cluster, consume, explain } = await setUp({ nameServers: 2 })
  await consume()
  await cluster.nameServerAt(0).freeze()
  expect(await explain()).toEqual([])
  await cluster.nameServerAt(1).freeze()
  expect(await explain()).toEqual(only('name-server-down', 'frozen'))
  await cluster.reset()
})

test('switched-off covers a topic and a group', async () => {
  const { admin, consume, callEach, explain } = await setUp()
  await consume()
  await admin.updateTopic('orders', { permission: 'w' })
  expect(await explain()).toEqual(only('switched-off', 'orders may not be read on broker-a and broker-b'))
  await admin.updateTopic('orders', { permission: 'rw' })
  await callEach('putGroup', { body: { ...groupConfig('billing'), consumeEnable: false } })
  expect(await explain()).toEqual(only('switched-off', 'billing has consumeEnable=false'))
})

test('delayed and undecided messages count only if the filter wants them', async () => {
  const { cluster, producer, send, consume, explain } = await setUp()
  await consume({ topics: { orders: 'paid' } })
  await send({ tag: 'new', delayLevel: 18 })
  expect(await explain()).toEqual([])
  await send({ tag: 'paid', delayLevel: 18 })
  expect(await explain()).toEqual(only('delayed', '1 message is delayed in orders'))
  await producer.sendInTransaction({ topic: 'orders', body: 'a' }, () => 'unknown')
  await expectTimeout(() => cluster.waitForMessages('orders', { timeoutMs: 0 })).toMatch(
    /undecided: 1 transaction is neither committed nor rolled back in orders.*\n {2}delayed: 2 messages are/,
  )
})

test('a wait for a topic names a similar one, and a fault that has hit', async () => {
  const { cluster, send } = await setUp({ brokers: 1 })
  const wait = (topic) => cluster.waitForMessages(topic, { timeoutMs: 0 })
  await expectTimeout(() => wait('order')).toMatch(
    'no-such-topic: There is no broker with the topic order. Did you mean orders?',
  )
  await send({ topic: 'Orders' })
  await expectTimeout(() => wait('orders')).toMatch(/similar-topic: orders is empty.*Did you mean Orders\?/)
  await cluster.broker('broker-a').reject('MESSAGE_ILLEGAL', { times: 1 })
  await expect(send()).rejects.toThrow()
  await expectTimeout(() => wait('orders')).toMatch('(answers MESSAGE_ILLEGAL) was set on broker-a, and has hit 1 time')
})

test('the routes give the same problems, also in the answer of a wait that times out', async () => {
  const { cluster, consume, get, explain } = await setUp()
  await consume({ topics: { order: '*' } })
  const problems = await explain()
  expect(await get('groups/billing/explain')).toEqual({ status: 200, problems })
  expect(problems).toEqual(only('no-such-topic'))
  const noGroup = '\nPossible causes:\n  no-members: There is no group biling. Did you mean billing?'
  await expectTimeout(() => cluster.waitForConsumed('biling', { timeoutMs: 0 })).toMatch(noGroup)
  for (const [path, problem, words] of [
    ['groups/biling/consumed?timeoutMs=0', 'no-members', noGroup],
    ['topics/order/messages?count=1&timeoutMs=0', 'no-such-topic', 'Did you mean orders?'],
  ]) {
    const answer = { status: 408, message: expect.stringContaining(words), problems: only(problem) }
    await expect.poll(() => get(path)).toMatchObject(answer)
  }
})

test('an explanation that fails does not hide the timeout', async () => {
  const { cluster } = await setUp()
  const client = new ControlClient({ nameServer: cluster.nameServer })
  await client.close()
  expect(await client.explainTimeout({ group: 'billing' }, 'Waited.')).toMatch(
    /^Waited\.\nThe causes could not be looked up: .*closed/,
  )
})

test("under an ACL it needs the group and all its topics, and names no other account's group", async () => {
  const acl = fileIn(scratchFolder(), 'acl.yml', ACL)
  const { cluster, send, consume } = await setUp({ acl, topics: ['orders', 'secret'], groups: ['Billing'] }, ROOT_KEYS)
  const shop = closedAfterTest(await connectCluster(cluster.nameServer, { credentials: SHOP_KEYS }))
  await expectTimeout(() => cluster.waitForConsumed('billing', { timeoutMs: 0 })).toMatch('Did you mean Billing?')
  await expectTimeout(() => shop.waitForConsumed('billing', { timeoutMs: 0 })).toMatch(
    'There is no group billing. Start',
  )
  await expect(shop.explain('audit')).rejects.toThrow('needs SUB on the group "audit"')

  await cluster.broker('broker-a').fillDisk({ key: 'private' })
  await cluster.group('billing').stall({ topic: 'secret', tag: 'private' })
  expect(JSON.stringify(await cluster.explain('billing')).match(/private/g)).toHaveLength(2)
  expect(JSON.stringify(await shop.explain('billing')).match(/private|only an admin/g)).toEqual(
    Array(2).fill('only an admin'),
  )
  await cluster.reset()

  await consume({ topics: { secret: 'paid' } })
  await send({ topic: 'secret', tag: 'hidden' })
  expect(await cluster.explain('billing')).toEqual(only('filter-matches-nothing', 'hidden'))
  await expect(shop.explain('billing')).rejects.toThrow('needs SUB on the topic "secret"')
  const headers = { authorization: `Basic ${btoa(`shop:${SHOP_KEYS.secretKey}`)}` }
  expect((await fetch(`http://${cluster.grpc}/v1/groups/billing/explain`, { headers })).status).toBe(403)
})

test('a bad name is refused with its cause', async () => {
  const { cluster, get } = await setUp()
  await expect(cluster.explain('a b')).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining('contains " "'),
  })
  await expect(cluster.explain()).rejects.toThrow('"group" is missing')
  expect(await get('groups/a.b/explain')).toMatchObject({
    status: 400,
    message: expect.stringContaining('contains "."'),
  })
})
