// `shop` may use the topic `secret`. The others must not reach it through any copy, group or client id.
import { Admin, Consumer, Producer } from '@skiffmq/client'
import { accessFrom } from '@skiffmq/cluster'
import { startCluster } from '@skiffmq/cluster/testing'
import {
  decodeProperties,
  decodeRecords,
  encodeBatch,
  encodeProperties,
  readOffsetMessageId,
  signedHeaders,
  subscriptionData,
} from '@skiffmq/protocol'
import { silentLogger } from '@skiffmq/runtime'
import { closedAfterTest, ManualClock, recordingLogger, scratchFolder } from '@skiffmq/runtime/testing'
import { dial, dispatcher } from '@skiffmq/remoting'
import { describe, expect, test } from 'vitest'
import { startOurBroker } from '../../conformance/test/servers.ts'
import { ENDPOINTS, rawClient } from '../../gateway/test/raw-client.ts'
import { watchAclFile } from '../src/access/acl-watcher.ts'
import { startNameServerNode } from '../src/name-server-node.ts'
import { fileIn, USERS_CONF } from './access-files.ts'

const [RETRIES, DEAD] = ['%RETRY%billing', '%DLQ%billing']
const [UNDECIDED, REPLIES, TRACES] = ['TRANS_CHECK_MAX_TIME_TOPIC', 'DefaultCluster_REPLY_TOPIC', 'RMQ_SYS_TRACE_TOPIC']

// It has no admin, so the kit makes a key of its own.
const ACL = `accounts:
  - accessKey: shop
    secretKey: secret-of-shop
    topicPerms: [secret=PUB|SUB, '${DEAD}=SUB', ${UNDECIDED}=SUB, ${REPLIES}=PUB, ${TRACES}=PUB|SUB]
    groupPerms: [billing=SUB, TOOLS_CONSUMER=SUB]
  - accessKey: worker
    secretKey: secret-of-worker
    topicPerms: [secret=SUB, ns%secret=SUB, unborn=SUB]
    groupPerms: [billing=SUB, ns%billing=SUB]
  - accessKey: reader
    secretKey: secret-of-reader
    defaultTopicPerm: PUB|SUB
    topicPerms: [secret=DENY, ns%secret=DENY, ${REPLIES}=PUB]
    groupPerms: [own=SUB]
  - accessKey: member
    secretKey: secret-of-member
    defaultTopicPerm: SUB
    topicPerms: [secret=DENY, public=PUB|SUB]
    groupPerms: [billing=SUB]
`
const keysOf = (accessKey) => ({ accessKey, secretKey: `secret-of-${accessKey}` })
const refused = (words = '"secret"') => ({ code: 16, message: expect.stringContaining(words) })
const offsetOf = ({ offsetMessageId }) => readOffsetMessageId(offsetMessageId).commitLogOffset
const queueOf = (topic, consumerGroup = 'billing') => ({ topic, consumerGroup, brokerName: 'broker-a', queueId: 0 })

function remotingClient(address, account) {
  const heard = { checkTransaction: [], pushReply: [], membersChanged: [] }
  const handlers = Object.fromEntries(Object.keys(heard).map((name) => [name, (asked) => void heard[name].push(asked)]))
  const dispatch = dispatcher(handlers, silentLogger)
  const connection = closedAfterTest(
    dial(address, { clock: new ManualClock(), credentials: keysOf(account), dispatch }),
  )
  const call = (name, request = {}) => connection.call(name, request, 1000)
  const heartbeat = (clientID, sets) =>
    call('heartbeat', { body: { clientID, producerDataSet: [], consumerDataSet: [], ...sets } })
  return {
    heard,
    call,
    produce: (clientId = account) => heartbeat(clientId, { producerDataSet: [{ groupName: 'till' }] }),
    join(topic, groupName = 'billing') {
      const subscriptionDataSet = [subscriptionData({ topic, expressionType: 'TAG', subString: '*', subVersion: 1 })]
      return heartbeat(account, { consumerDataSet: [{ groupName, subscriptionDataSet }] })
    },
    send(topic, properties = {}, { command = 'send', ...header } = {}) {
      const usual = { producerGroup: 'till', defaultTopic: 'TBW102', defaultTopicQueueNums: 1, queueId: 0, sysFlag: 0 }
      const message = {
        flag: 0,
        body: Buffer.from('x'),
        properties: encodeProperties(new Map(Object.entries(properties))),
      }
      const content = header.batch ? { flag: 0, body: encodeBatch([message]), properties: '' } : message
      return call(command, { ...usual, topic, bornTimestamp: 0, reconsumeTimes: 0, ...content, ...header })
    },
    async pull(topic, group, filter = {}) {
      const usual = { queueOffset: 0, maxMsgNums: 32, sysFlag: 4, commitOffset: 0, suspendTimeoutMillis: 0 }
      const request = { ...queueOf(topic, group), ...usual, subVersion: 0, subscription: '*', ...filter }
      return decodeRecords((await call('pull', request)).records)
    },
  }
}

function grpcClient(address, account) {
  const client = rawClient(address)
  for (const [name, value] of Object.entries(signedHeaders(keysOf(account), 0))) client.metadata.set(name, value)
  return client
}

async function guardedCluster(kind) {
  const logger = recordingLogger()
  const topics = ['secret', 'public', 'ns%secret'].map((name) => ({ name, queues: 1 }))
  const folder = scratchFolder()
  const acl = fileIn(folder, 'plain_acl.yml', ACL)
  const imported = { brokerConf: fileIn(folder, 'broker.conf', `${USERS_CONF}migrateAuthFromV1Enabled=true`) }
  const rights = kind === 'users' ? imported : { acl }
  const cluster = closedAfterTest(await startCluster({ brokers: 1, topics, retryDelaysMs: [0], logger, ...rights }))
  const { nameServer } = cluster
  const { address: broker } = await cluster.broker('broker-a').state()
  const [shop, worker, reader, member] = ['shop', 'worker', 'reader', 'member'].map((name) =>
    remotingClient(broker, name),
  )
  const open = async (Client, account, more = {}) =>
    closedAfterTest(await Client.connect({ nameServer, credentials: keysOf(account), ...more }))
  const http = (account, url, body?) =>
    fetch(`http://${url.replaceAll('%', '%25')}`, {
      headers: { ...signedHeaders(keysOf(account), 0), 'content-type': 'application/json' },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    })
  const grpc = (account) => grpcClient(cluster.grpc, account)
  return { cluster, nameServer, broker, logger, shop, worker, reader, member, open, http, grpc }
}

/** A consumer with nothing but SUB has failed on one message twice, and so left a retry and a dead letter. */
async function afterFailures(kind) {
  const scene = await guardedCluster(kind)
  const options = { group: 'billing', topics: { secret: '*' }, from: 'earliest', maxRedeliveries: 1 }
  const consumer = await scene.open(Consumer, 'worker', options)
  await consumer.start(() => Promise.reject(new Error('again')))
  await (await scene.open(Producer, 'shop')).send({ topic: 'secret', body: 'x', keys: ['k'] })
  const [dead] = await scene.cluster.waitForMessages(DEAD)
  await consumer.close()
  return { ...scene, dead }
}

describe.each([
  ['a file', 'admin: true'],
  ['users', 'super user'],
])('with rights from %s', (kind, admin) => {
  describe('a dead letter', () => {
    test('is read only by those who may read its topic, whichever way they ask', async () => {
      const { shop, reader, dead, nameServer, broker, http, logger } = await afterFailures(kind)
      const search = { topic: DEAD, maxNum: 1, beginTimestamp: 0, endTimestamp: 2 ** 50 }
      const ways = [
        (client, group) => client.pull(DEAD, group),
        (client, group) => client.pull(DEAD, group, { expressionType: 'SQL92', subscription: "KEYS = 'other'" }),
        (client, group) => client.pull(DEAD, group, { subscription: 'other' }),
        (client) => client.call('findByOffset', { offset: offsetOf(dead) }),
        (client) => client.call('findByKey', { ...search, key: 'k' }),
        (client) => client.call('findByKey', { ...search, key: dead.messageId, byUniqueId: true }),
        (client) => client.call('findNewest', { topic: DEAD, fromMs: 0, toMs: 2 ** 50, count: 1 }),
        (client) => client.call('readTopic', { topic: DEAD, afterOffset: -1, afterMs: 0, count: 1 }),
        (client, group) => client.call('sendBack', { group, offset: offsetOf(dead), delayLevel: 0 }),
      ]
      for (const way of ways) {
        await expect(way(reader, 'own')).rejects.toMatchObject(refused())
        await way(shop, 'billing')
      }
      expect(await shop.pull(DEAD)).toHaveLength(1)
      expect(await shop.pull(DEAD, 'billing', { subscription: 'other' })).toEqual([])
      const read = (account) => remotingClient(nameServer, account).call('readMessages', { topic: DEAD })
      await expect(read('reader')).rejects.toMatchObject(refused())
      expect((await read('shop')).body.messages).toHaveLength(1)
      for (const server of [broker, nameServer]) {
        const answers = ['reader', 'shop'].map((account) => http(account, `${server}/v1/topics/${DEAD}/messages`))
        expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([403, 200])
      }
      expect(logger.lines.filter((line) => /"reader" needs SUB/i.test(line))).not.toEqual([])
    })

    test('is listed and redriven by its owner', async () => {
      const { open, cluster } = await afterFailures(kind)
      const admin = await open(Admin, 'shop')
      expect(await admin.deadLetters('billing')).toMatchObject([{ topic: 'secret' }])
      await admin.redrive('billing')
      expect(await cluster.messages(RETRIES)).toHaveLength(2)
    })

    test('is marked as redriven only by those who may redrive it', async () => {
      const { shop, reader } = await afterFailures(kind)
      const mark = { topic: DEAD, queueId: 0, queueOffset: 0 }
      for (const name of ['markRedriven', 'getRedriven'])
        await expect(reader.call(name, mark)).rejects.toMatchObject(refused('TOOLS_CONSUMER'))
      await shop.call('markRedriven', mark)
      expect((await shop.call('getRedriven', mark)).body).toEqual([0])
    })

    test('is not leased by a receive that is refused', async () => {
      const { grpc } = await afterFailures(kind)
      const { status, messages } = await grpc('member').receive({ topic: DEAD })
      expect([status, messages]).toMatchObject([
        { code: 'FORBIDDEN', message: expect.stringContaining('"secret"') },
        [],
      ])
      const shop = grpc('shop')
      const own = await shop.receive({ topic: DEAD })
      expect(own.tries).toEqual(['x 1'])

      // It is not leased after it has become visible again either.
      const [{ system }] = own.messages
      const hide = { group: { name: 'billing' }, topic: { name: DEAD }, receiptHandle: system.receiptHandle }
      await shop.call('ChangeInvisibleDuration', { ...hide, invisibleFor: { nanos: 1e6 } })
      expect((await grpc('member').receive({ topic: DEAD })).status.code).toBe('FORBIDDEN')
      expect((await shop.receive({ topic: DEAD })).tries).toEqual(['x 2'])
    })

    test('stays private in a copy of a copy', async () => {
      const { shop, reader, dead, cluster } = await afterFailures(kind)
      await shop.call('sendBack', { group: 'TOOLS_CONSUMER', offset: offsetOf(dead), delayLevel: -1 })
      const [copy] = await cluster.messages('%DLQ%TOOLS_CONSUMER')
      await expect(reader.call('findByOffset', { offset: offsetOf(copy) })).rejects.toMatchObject(refused())
    })
  })

  describe("a group's retries", () => {
    test('are closed to a member that may not read its topic, even once it has changed the subscription', async () => {
      const { member, worker, cluster, grpc } = await afterFailures(kind)
      const queue = queueOf(RETRIES)
      await expect(member.pull(RETRIES)).rejects.toMatchObject(refused())
      for (const [name, request] of [
        ['commitOffset', { ...queue, commitOffset: 1 }],
        ['resetOffsets', { group: 'billing', topic: RETRIES, timestamp: -1, queueId: -1, offset: -1 }],
        ['lockQueues', { body: { consumerGroup: 'billing', clientId: 'm', mqSet: [queue] } }],
      ])
        await expect(member.call(name, request)).rejects.toMatchObject(refused())

      await worker.send(RETRIES, { RETRY_TOPIC: 'secret' })
      await member.join('public')
      await expect(member.pull(RETRIES)).rejects.toMatchObject(refused())
      const [retry] = await cluster.messages(RETRIES)
      await expect(member.call('findByOffset', { offset: offsetOf(retry) })).rejects.toMatchObject(refused())
      for (const topic of ['public', RETRIES]) expect((await grpc('member').receiveNow({ topic })).messages).toEqual([])
      expect((await grpc('worker').receive({ topic: 'secret' })).tries).toEqual(['x 1'])
    })

    test('take no message from one that may not read its topic', async () => {
      const { member, reader, worker, cluster, broker, nameServer, http, grpc } = await guardedCluster(kind)
      const forged = { RETRY_TOPIC: 'secret' }
      await expect(member.send(RETRIES, forged)).rejects.toMatchObject(refused())
      await worker.join('secret')
      for (const topic of [RETRIES, DEAD]) {
        for (const properties of [forged, {}, { RETRY_TOPIC: 'public' }])
          await expect(member.send(topic, properties)).rejects.toMatchObject(refused())
        await expect(reader.send(topic, forged)).rejects.toMatchObject(refused('"billing"'))
        for (const how of [{ batch: true }, { command: 'sendReply' }])
          await expect(member.send(topic, forged, how)).rejects.toMatchObject(refused(admin))
        for (const url of [broker, nameServer].map((server) => `${server}/v1/topics/${topic}/messages`))
          expect((await http('member', url, { body: 'x', properties: forged })).status).toBe(403)
        expect((await grpc('member').send({ topic })).status.code).toBe('UNAUTHORIZED')
      }
      const sendBack = { group: 'billing', offset: offsetOf(await member.send('public', forged)), delayLevel: 0 }
      await expect(member.call('sendBack', sendBack)).rejects.toMatchObject(refused())
      await expect(member.call('recall', { topic: RETRIES, recallHandle: 'x' })).rejects.toMatchObject(refused(admin))
      expect([await cluster.messages(RETRIES), await cluster.messages(DEAD)]).toEqual([[], []])
    })

    test('get no message of a closed topic from a forged one that is sent back', async () => {
      const { member, cluster } = await guardedCluster(kind)
      const offset = offsetOf(await member.send('public', { RETRY_TOPIC: 'secret' }))
      await member.call('sendBack', { group: 'billing', offset, delayLevel: 0 })
      expect(await cluster.waitForMessages(RETRIES)).toMatchObject([{ properties: { RETRY_TOPIC: 'public' } }])
    })

    test.each([
      ['', 'secret'],
      ['ns%', 'ns%secret'],
    ])('take the plain send of a consumer that has only SUB, in the namespace %j', async (namespace, topic) => {
      const { worker, reader, cluster } = await guardedCluster(kind)
      const group = `${namespace}billing`
      await worker.join(topic, group)
      for (const reconsumeTimes of [1, 16])
        await worker.send(`%RETRY%${group}`, { RETRY_TOPIC: 'secret' }, { reconsumeTimes })
      expect(await worker.pull(`%RETRY%${group}`, group)).toHaveLength(1)
      expect(await cluster.messages(`%DLQ%${group}`)).toMatchObject([{ properties: { RETRY_TOPIC: topic } }])
      await expect(reader.pull(`%DLQ%${group}`, 'own')).rejects.toMatchObject(refused(`"${topic}"`))
    })

    test('and dead letters work over gRPC with only SUB', async () => {
      const { grpc, cluster } = await guardedCluster(kind)
      await grpc('shop').send({ topic: 'secret' })
      const worker = grpc('worker')
      const [{ system }] = (await worker.receive({ topic: 'secret' })).messages
      const letter = { group: { name: 'billing' }, topic: { name: 'secret' }, receiptHandle: system.receiptHandle }
      expect((await worker.call('ForwardMessageToDeadLetterQueue', letter)).status.code).toBe('OK')
      expect(await cluster.messages(DEAD)).toMatchObject([{ properties: { RETRY_TOPIC: 'secret' } }])
    })
  })

  test("a group's right opens nothing of a closed topic that the group reads", async () => {
    const { member, worker, shop, broker, nameServer, http } = await guardedCluster(kind)
    await shop.send('secret')
    await worker.join('secret')
    const locks = { body: { consumerGroup: 'billing', clientId: 'worker', mqSet: [queueOf('secret')] } }
    await expect(member.join('public')).rejects.toMatchObject(refused())
    for (const [name, request] of [
      ['lockQueues', locks],
      ['unlockQueues', locks],
      ['findGroup', { group: 'billing' }],
      ['getGroupConnections', { consumerGroup: 'billing' }],
      ['getGroupProgress', { consumerGroup: 'billing' }],
    ]) {
      await expect(member.call(name, request)).rejects.toMatchObject(refused())
      await worker.call(name, request)
    }
    await member.call('unregisterClient', { clientID: 'worker', consumerGroup: 'billing' })
    expect((await member.call('listMembers', { consumerGroup: 'billing' })).body.consumerIdList).toEqual(['worker'])

    const backlog = remotingClient(nameServer, 'member').call('readLag', { group: 'billing' })
    await expect(backlog).rejects.toMatchObject(refused())
    const consumed = (account) => http(account, `${nameServer}/v1/groups/billing/consumed?timeoutMs=0`)
    expect([(await consumed('member')).status, (await consumed('worker')).status]).toEqual([403, 408])

    const metrics = async (account) => (await http(account, `${broker}/metrics`)).text()
    expect(await metrics('worker')).toMatch(/lag_messages{topic="secret",consumer_group="billing"/)
    expect(await metrics('member')).not.toContain('secret')
    expect(await metrics('reader')).not.toContain('billing')
  })

  test('a half message is shown only to those who may publish it, and stays private when it is undecided', async () => {
    const { shop, reader, cluster } = await guardedCluster(kind)
    await reader.produce()
    const half = await shop.send('secret', { TRAN_MSG: 'true', PGROUP: 'till', REAL_TOPIC: 'public' }, { sysFlag: 4 })
    const verdict = { tranStateTableOffset: 0, producerGroup: 'till', commitOrRollback: 8, topic: 'public' }
    const ending = reader.call('endTransaction', { ...verdict, commitLogOffset: offsetOf(half) })
    await expect(ending).rejects.toMatchObject(refused())
    for (let checks = 0; checks <= 15; checks++) await cluster.advanceTime(30_000)

    await expect(reader.pull(UNDECIDED, 'own')).rejects.toMatchObject(refused())
    const [{ commitLogOffset: offset }] = await shop.pull(UNDECIDED)
    expect([shop, reader].map(({ heard }) => heard.checkTransaction.length)).toEqual([15, 0])
    const sendingBack = shop.call('sendBack', { group: 'billing', offset, delayLevel: 0 })
    await expect(sendingBack).rejects.toMatchObject(refused('every topic'))
  })

  test('a reply goes to the account that asked, though another has taken its client id first', async () => {
    const { shop, reader, member, cluster } = await guardedCluster(kind)
    await reader.produce('till-1')
    await reader.send('public', { REPLY_TO_CLIENT: 'till-1' })
    await shop.send('secret', { REPLY_TO_CLIENT: 'till-1' })
    const [{ properties }] = await cluster.messages('secret')
    const reply = { REPLY_TO_CLIENT: properties.REPLY_TO_CLIENT }

    await expect(member.send('public', reply, { command: 'sendReply' })).rejects.toMatchObject(refused(REPLIES))
    await shop.send(REPLIES, reply, { command: 'sendReply' })
    expect([shop, reader].map(({ heard }) => heard.pushReply.length)).toEqual([1, 0])
    await expect(member.pull(REPLIES)).rejects.toMatchObject(refused('by name'))
  })

  test('traces are read only with a grant that names their topic', async () => {
    const { shop, reader } = await guardedCluster(kind)
    for (const client of [shop, reader]) await client.send(TRACES, { KEYS: 'k' })
    await expect(reader.pull(TRACES, 'own')).rejects.toMatchObject(refused('by name'))
    expect((await shop.pull(TRACES)).map(({ properties }) => decodeProperties(properties).get('KEYS'))).toEqual([
      'k',
      'k',
    ])
  })

  test('only an admin may act on behalf of another account', async () => {
    const { member } = await guardedCluster(kind)
    const pop = { group: 'billing', topic: 'secret', maxMsgNums: 1, invisibleTime: 1000, onBehalfOf: 'shop' }
    await expect(member.call('pop', pop)).rejects.toMatchObject(refused(admin))
  })

  describe('over gRPC', () => {
    test("an account that uses another's client id does not touch its session", async () => {
      const { grpc, cluster } = await guardedCluster(kind)
      const [shop, reader] = [grpc('shop'), grpc('reader')]
      const own = shop.telemetry({ publishing: { topics: [{ name: 'secret' }] } })
      await expect.poll(() => own.commands).toHaveLength(1)
      await shop.send({ topic: 'secret', messageType: 'TRANSACTION' })
      const other = reader.telemetry({ publishing: { topics: [{ name: 'public' }] } })
      await expect.poll(() => other.commands).toHaveLength(1)

      const checksIn = ({ commands }) => commands.filter(({ check }) => check).length
      await cluster.advanceTime(30_000)
      await expect.poll(() => checksIn(own)).toBe(1)
      await reader.call('NotifyClientTermination')
      await cluster.advanceTime(30_000)
      await expect.poll(() => checksIn(own)).toBe(2)
      expect(checksIn(other)).toBe(0)
    })

    test('a route creates its topic only for one that may publish there', async () => {
      const { grpc, logger } = await guardedCluster(kind)
      const worker = grpc('worker')
      const assignment = { group: { name: 'billing' }, topic: { name: 'unborn' }, endpoints: ENDPOINTS }
      for (const { status } of [await worker.route('unborn'), await worker.call('QueryAssignment', assignment)])
        expect(status.code).toBe('TOPIC_NOT_FOUND')
      for (const client of [grpc('reader'), worker]) expect((await client.route('unborn')).status.code).toBe('OK')
      expect((await grpc('shop').route(DEAD)).status.code).toBe('OK')
      await worker.route('public')
      expect(logger.lines.join()).toMatch(/"worker" needs PUB or SUB/i)
    })
  })
})

test('a gateway without the ACL of its brokers says what to add', async () => {
  const { address: nameServer } = closedAfterTest(await startNameServerNode({ port: 0 }))
  const access = await accessFrom({ acl: fileIn(scratchFolder(), 'plain_acl.yml', ACL) }, undefined, 'sign nothing')
  const { acl, credentials, stop } = watchAclFile(access, recordingLogger())
  stop()
  const broker = closedAfterTest(await startOurBroker({ name: 'broker-a', nameServer, acl, credentials }))
  await remotingClient(broker.address, 'shop').send('secret')
  const shop = grpcClient(nameServer, 'shop')
  const { commands, ended } = shop.telemetry({ subscription: { group: { name: 'billing' } } })
  await ended
  for (const { status } of [await shop.send({ topic: 'secret' }), await shop.receive({ topic: 'secret' }), ...commands])
    expect(status.message).toContain('Start it with the same -c or --acl')
})
