import { once } from 'node:events'
import { connect } from 'node:net'
import { Admin, Consumer, Producer } from '@skiffmq/client'
import { startCluster } from '@skiffmq/cluster/testing'
import { commands, decodeFrame, parseAddress, readOffsetMessageId, signedHeaders, signRequest } from '@skiffmq/protocol'
import { dial } from '@skiffmq/remoting'
import { closedAfterTest, ManualClock, recordingLogger, scratchFolder } from '@skiffmq/runtime/testing'
import { describe, expect, test } from 'vitest'
import { startOurBroker } from '../../conformance/test/servers.ts'
import { rawClient } from '../../gateway/test/raw-client.ts'
import { encodeFrame } from '../../protocol/test/encode-frame.ts'
import { ACL, fileIn, ROOT_KEYS, SHOP_KEYS, WRONG_KEYS } from './access-files.ts'
import { untilHttpIsLoaded } from './http-loaded.ts'

const refused = (words) => ({ code: 16, message: expect.stringContaining(words) })

async function guardedCluster(text = ACL) {
  const logger = recordingLogger()
  const options = { brokers: 1, topics: ['orders', 'prices', 'audit', 'payroll'], retryDelaysMs: [0], logger }
  const cluster = closedAfterTest(
    await startCluster({ ...options, acl: fileIn(scratchFolder(), 'plain_acl.yml', text) }),
  )
  const { nameServer } = cluster
  const { address: broker } = await cluster.broker('broker-a').state()
  const open = async (Client, credentials, more = {}) =>
    closedAfterTest(await Client.connect({ nameServer, credentials, ...more }))
  function raw(credentials, address = broker) {
    const connection = closedAfterTest(dial(address, { clock: new ManualClock(), credentials }))
    return (name, request = {}) => connection.call(name, request, 1000)
  }
  return { cluster, nameServer, broker, logger, open, raw }
}

describe('over Remoting', () => {
  test.each(['tcp', 'http'])(
    'a %s producer may send where it has PUB, and is told why not elsewhere',
    async (transport) => {
      const { cluster, nameServer, broker, open, logger } = await guardedCluster()
      if (transport === 'http') await untilHttpIsLoaded([nameServer, broker])
      const send = async (keys, topic) => (await open(Producer, keys, { transport })).send({ topic, body: 'x' })
      await send(SHOP_KEYS, 'orders')
      await expect(send(SHOP_KEYS, 'prices')).rejects.toThrow('"shop" needs PUB on the topic "prices"')
      await expect(send(SHOP_KEYS, 'new')).rejects.toThrow('needs PUB')
      await expect(send(WRONG_KEYS, 'orders')).rejects.toThrow('is wrong')
      await expect(send({ accessKey: SHOP_KEYS.secretKey, secretKey: 'shop' }, 'orders')).rejects.toThrow('is wrong')
      await expect(send(undefined, 'orders')).rejects.toMatchObject({ code: 'REFUSED', mayBeStored: false })

      expect([(await cluster.messages('orders')).length, await cluster.messages('prices')]).toEqual([1, []])
      expect(logger.lines.join()).not.toContain('secret-')
    },
  )

  test('a consumer needs SUB on its group and topic, and then gets retries and transactions too', async () => {
    const { open } = await guardedCluster()
    const consumer = (group, topic) => open(Consumer, SHOP_KEYS, { group, topics: { [topic]: '*' }, from: 'earliest' })
    const seen = []
    await (
      await consumer('billing', 'orders')
    ).start(({ redeliveries }) => {
      if (seen.push(redeliveries) === 1) throw new Error('again')
    })
    const producer = await open(Producer, SHOP_KEYS, { group: 'shop', checkTransaction: () => 'commit' })
    await producer.sendInTransaction({ topic: 'orders', body: 'x' }, () => 'commit')
    await expect.poll(() => seen).toEqual([0, 1])

    await expect((await consumer('other', 'orders')).start(() => undefined)).rejects.toThrow('SUB on the group "other"')
    await expect((await consumer('billing', 'audit')).start(() => undefined)).rejects.toThrow(
      'SUB on the topic "audit"',
    )
  })

  test('only an admin sees faults, which name groups, topics and keys', async () => {
    const { cluster, nameServer, raw } = await guardedCluster()
    // The second round replaces the faults of the first, which are then listed as ended.
    for (let round = 0; round < 2; round++) {
      await cluster.broker('broker-a').fillDisk({ topic: 'payroll', key: 'ceo' })
      await cluster.group('salaries').duplicate({ key: 'ceo' })
    }
    const stateFor = async (keys) => JSON.stringify((await raw(keys, nameServer)('getClusterState')).body)
    expect((await stateFor(ROOT_KEYS)).match(/ceo/g)).toHaveLength(4)
    expect(await stateFor(SHOP_KEYS)).toContain('broker-a')
    expect(await stateFor(SHOP_KEYS)).not.toMatch(/ceo|payroll|salaries/)
    const headers = signedHeaders(SHOP_KEYS, 0)
    expect((await fetch(`http://${nameServer}/v1/cluster`, { headers })).status).toBe(403)
  })

  test('an unknown caller gets routes and nothing else, whatever the request', async () => {
    const { nameServer, broker } = await guardedCluster()
    for (const address of [nameServer, broker]) {
      const socket = connect(parseAddress(address))
      const answered = []
      for (const [name, { code }] of Object.entries(commands)) {
        const request = commands.getRoute.encodeRequest({ topic: 'orders' })
        socket.write(encodeFrame({ ...request, code, encoding: 'json', version: 0, opaque: 0, flag: 0 }))
        if (decodeFrame((await once(socket, 'data'))[0]).code !== 16) answered.push(name)
      }
      socket.destroy()
      expect(answered).toEqual(['getRoute'])
    }
  })

  test('changes and controls take an admin', async () => {
    const { open, raw, nameServer } = await guardedCluster()
    await expect((await open(Admin, SHOP_KEYS)).createTopic('orders')).rejects.toThrow('needs admin: true')
    await expect(raw(SHOP_KEYS, nameServer)('reset')).rejects.toMatchObject(refused('admin'))
    await expect((await open(Admin, undefined)).listTopics()).rejects.toThrow(/^This cluster has access control/)
    const admin = await open(Admin, ROOT_KEYS)
    await admin.deleteTopic('payroll')
    expect(await admin.listTopics()).not.toContain('payroll')
  })

  test("a message's offset does not open a topic that is closed", async () => {
    const { open, raw } = await guardedCluster()
    const { offsetMessageId } = await (await open(Producer, ROOT_KEYS)).send({ topic: 'payroll', body: 'x' })
    const { commitLogOffset: offset } = readOffsetMessageId(offsetMessageId)
    const call = raw(SHOP_KEYS)
    const verdict = {
      commitLogOffset: offset,
      tranStateTableOffset: 0,
      producerGroup: 'g',
      commitOrRollback: 8,
      topic: 'orders',
    }
    for (const [name, request] of [
      ['findByOffset', { offset, topic: 'orders' }],
      ['sendBack', { offset, group: 'billing', delayLevel: 0, originTopic: 'orders' }],
      ['endTransaction', { ...verdict, fromTransactionCheck: false }],
    ])
      await expect(call(name, request)).rejects.toMatchObject(refused('"payroll"'))
  })

  test.each([
    ['a second topic', (request) => request.fields.add('topic', 'payroll'), () => undefined, 1],
    ['a body that was changed after signing', () => undefined, (request) => (request.body = Buffer.from('x')), 16],
    ['an unsigned token, as from Go', () => undefined, (request) => request.fields.add('SecurityToken', 't'), 0],
  ])('a request with %s is accepted or refused as it should be', async (_, before, after, code) => {
    const socket = connect(parseAddress((await guardedCluster()).broker))
    const request = commands.getMaxOffset.encodeRequest({ topic: 'orders', queueId: 0 })
    before(request)
    signRequest(request, SHOP_KEYS)
    after(request)
    socket.write(encodeFrame({ ...request, encoding: 'binary', version: 0, opaque: 0, flag: 0 }))
    expect(decodeFrame((await once(socket, 'data'))[0]).code).toBe(code)
    socket.destroy()
  })

  test("Go's client gets no answer to a refused send-back, which it would take for a success", async () => {
    const { broker, logger } = await guardedCluster()
    const socket = connect(parseAddress(broker))
    const requests = [
      ...[0, 1].map((offset) => commands.sendBack.encodeRequest({ group: 'other', offset, delayLevel: 0 })),
      commands.getMaxOffset.encodeRequest({ topic: 'payroll', queueId: 0 }),
    ]
    for (const [opaque, request] of requests.entries()) {
      signRequest(request, SHOP_KEYS)
      const frame = encodeFrame({ ...request, encoding: 'json', version: 0, opaque, flag: 0 })
      const [own] = /"language":"\w+"/.exec(frame.toString())
      frame.write('"language":"GO"'.padEnd(own.length), frame.indexOf(own))
      socket.write(frame)
    }
    expect(decodeFrame((await once(socket, 'data'))[0])).toMatchObject({ opaque: 2, code: 16 })
    expect(
      logger.lines.join().match(/\(sendBack\) from \S+ with NO_PERMISSION: [^,]* the group "other"/g),
    ).toHaveLength(1)
    socket.destroy()
  })

  test("a broker registers only with an admin's keys", async () => {
    const { cluster, nameServer } = await guardedCluster()
    const logger = recordingLogger()
    for (const [name, credentials] of [['stranger'], ['shop', SHOP_KEYS], ['root', ROOT_KEYS]])
      closedAfterTest(await startOurBroker({ name, nameServer, credentials, logger, allowFaults: true }))
    expect((await cluster.brokers()).map(({ name }) => name)).toEqual(['broker-a', 'root'])
    expect(logger.lines.join()).toMatch(/Cannot register.*Give an access key.*Cannot register.*needs admin/)
  })
})

test('over HTTP, a route takes the same rights, by password or by signature', async () => {
  const { nameServer, broker } = await guardedCluster()
  const basic = ({ accessKey, secretKey }) => ({ authorization: `Basic ${btoa(`${accessKey}:${secretKey}`)}` })
  const callers = [{}, basic(WRONG_KEYS), basic(SHOP_KEYS), signedHeaders(SHOP_KEYS, 0), basic(ROOT_KEYS)]
  async function statuses(url, method = 'GET') {
    const post = method === 'POST' && url.endsWith('messages') && { body: '{"body":"x"}' }
    const answers = callers.map((headers) =>
      fetch(`http://${url}`, { method, headers: { ...headers, 'content-type': 'application/json' }, ...post }),
    )
    return (await Promise.all(answers)).map(({ status }) => status).join(' ')
  }
  for (const server of [nameServer, broker]) {
    expect(await statuses(`${server}/readyz`)).toBe('200 200 200 200 200')
    for (const [path, method] of [['metrics'], ['v1/topics/prices/messages'], ['v1/topics/audit/messages', 'POST']])
      expect(await statuses(`${server}/${path}`, method)).toBe('401 401 200 200 200')
    for (const [path, method] of [['v1/topics/audit/messages'], ['v1/topics/prices/messages', 'POST']])
      expect(await statuses(`${server}/${path}`, method)).toBe('401 401 403 403 200')
  }
  for (const [path, method] of [
    [''],
    ['v1/traffic'],
    ['v1/topics/audit/search'],
    ['v1/reset', 'POST'],
    ['v1/demo', 'PUT'],
  ])
    expect(await statuses(`${nameServer}/${path}`, method)).toBe('401 401 403 403 200')
  expect((await fetch(`http://${nameServer}/`)).headers.get('www-authenticate')).toMatch(/^Basic/)
})

test('over gRPC, the gateway checks its caller and signs for itself', async () => {
  const { cluster } = await guardedCluster()
  function client(keys, restyle = (text) => text) {
    const made = rawClient(cluster.grpc)
    for (const [name, value] of Object.entries(keys ? signedHeaders(keys, 0) : {}))
      made.metadata.set(name, restyle(value))
    return made
  }
  const likeJava = client(SHOP_KEYS, (text) => text.replace(/(?<=Signature=).*/, (hex) => hex.toUpperCase()))
  const likeGo = client(SHOP_KEYS, (text) => text.replace('=shop', '=shop//Rocketmq'))
  const codes = async (...calls) => (await Promise.all(calls)).map(({ status }) => status.code)

  expect(await codes(likeJava.send(), likeGo.route())).toEqual(['OK', 'OK'])
  expect((await likeGo.receive()).tries).toEqual(['x 1'])
  const mixed = { messages: [likeGo.message(), likeGo.message({ topic: 'prices' })] }
  const refusals = await codes(
    client().send(),
    client().call('Heartbeat'),
    client(WRONG_KEYS).route(),
    likeGo.route('new'),
    likeGo.call('SendMessage', mixed),
    likeGo.receive({ topic: 'audit' }),
    likeGo.receive({ group: { name: 'other' } }),
  )
  expect(new Set(refusals)).toEqual(new Set(['UNAUTHORIZED']))
  const { commands, ended } = likeGo.telemetry({ publishing: { topics: [{ name: 'payroll' }] } })
  await ended
  expect(commands).toMatchObject([{ status: { code: 'UNAUTHORIZED' } }])
})

test.each([
  ['127.0.*.*', true],
  ['10.0.0.1, 127.0.0.{1,2}', true],
  ['127.0.0.2-9', false],
])('with %s trusted, a caller on loopback needs no key: %s', async (pattern, isLetIn) => {
  const { cluster, nameServer, open } = await guardedCluster(`globalWhiteRemoteAddresses:\n  - ${pattern}\n${ACL}`)
  const outcomes = [
    await (await open(Producer, undefined)).send({ topic: 'payroll', body: 'x' }).then(Boolean, () => false),
    (await fetch(`http://${nameServer}/v1/topics`)).ok,
    (await rawClient(cluster.grpc).send()).status.code === 'OK',
  ]
  expect(outcomes).toEqual([isLetIn, isLetIn, isLetIn])
})

test.each(['shop:secret-x', { accessKey: 'shop', secretKey: 12_345_678 }, { accessKey: 'secret x', secretKey: 'y' }])(
  'credentials of the wrong shape are refused without being quoted',
  async (credentials) => {
    const { message } = await Producer.connect({ nameServer: '127.0.0.1:1', credentials }).catch((error) => error)
    expect(message).toContain('{ accessKey, secretKey }')
    expect(message).not.toMatch(/secret.x|12345678/)
  },
)
