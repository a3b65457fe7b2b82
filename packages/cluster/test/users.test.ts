// Users and policies beyond what the probes compare with Apache: every way in, servers that start apart, and the file.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Admin } from '@skiffmq/client'
import { accessFrom, confFrom, startGatewayNode, startNameServerNode } from '@skiffmq/cluster'
import { startCluster } from '@skiffmq/cluster/testing'
import { commands, encodeRegistration } from '@skiffmq/protocol'
import { closedAfterTest, recordingLogger, scratchFolder } from '@skiffmq/runtime/testing'
import { describe, expect, test, vi } from 'vitest'
import { startOurBroker } from '../../conformance/test/servers.ts'
import { LocalDisk, salvage, survey } from '../../store/src/index.ts'
import { command } from '../../protocol/src/wire/command.ts'
import { text } from '../../protocol/src/wire/fields.ts'
import { ACL, fileIn, ROOT_KEYS, SHOP_KEYS, USERS_CONF } from './access-files.ts'
import { grpc, http, remoting, sendersOf } from './ways-in.ts'

const SENT = Array(4).fill('sent')
const saying = (words) => expect.stringContaining(words)
const allSay = (words) => Array(4).fill(saying(words))
const allow = (resource, actions, more = {}) => ({ resource, actions, decision: 'Allow', ...more })
const confWith = (text = USERS_CONF) => fileIn(scratchFolder(), 'broker.conf', text)

const accessBy = async (source, withoutAdmin) =>
  accessFrom((await confFrom([source], { like: undefined })).settings, undefined, withoutAdmin)

function register({ call }, claim) {
  const topics = { dataVersion: { counter: 1, timestamp: 1 }, topicConfigTable: new Map() }
  return call('registerBroker', { ...claim, haServerAddr: '', compressed: false, ...encodeRegistration({ topics }) })
}

function adminOf(broker) {
  const { call } = remoting(broker, ROOT_KEYS)
  const grant = (...entries) => call('createAcl', { subject: 'User:shop', body: { policies: [{ entries }] } })
  async function addShop(...entries) {
    await call('createUser', { username: 'shop', body: { password: SHOP_KEYS.secretKey } })
    await grant(...entries)
  }
  return { call, grant, addShop }
}

async function clusterWithUsers(options = {}) {
  const logger = recordingLogger()
  const usual = { brokers: 1, topics: ['orders', 'prices'], brokerConf: confWith(), logger }
  const cluster = closedAfterTest(await startCluster({ ...usual, ...options }))
  const { address: broker } = await cluster.broker('broker-a').state()
  return { cluster, logger, broker, nameServer: cluster.nameServer, ...adminOf(broker) }
}

test('every way in follows the users and their policies, on connections that are open', async () => {
  const scene = await clusterWithUsers()
  const { addShop, call, cluster, logger, nameServer } = scene
  const send = sendersOf(scene, SHOP_KEYS)
  expect(await sendersOf(scene, ROOT_KEYS)()).toEqual(SENT)
  expect(await sendersOf(scene, undefined)()).toEqual(allSay('Give an access key'))
  expect(await send()).toEqual(allSay('Compare them with the users of broker-a'))

  await addShop(allow('Topic:ord*', ['Pub']))
  await expect.poll(send).toEqual(SENT)
  expect(await send('prices')).toEqual(allSay('"shop" needs Pub on the topic "prices"'))
  const statuses = async (keys) => [
    (await http(nameServer, keys, '')).status,
    (await http(nameServer, keys, 'v1/reset', {})).status,
  ]
  expect([await statuses(undefined), await statuses(SHOP_KEYS), await statuses(ROOT_KEYS)].join(' ')).toBe(
    '401,401 403,403 200,200',
  )

  await call('updateUser', { username: 'shop', body: { userStatus: 'disable' } })
  await expect.poll(send).toEqual(allSay('"shop" is disabled'))
  // The kit and the servers have a key of their own.
  await call('deleteUser', { username: 'root' })
  await cluster.broker('broker-a').restart()
  expect(await cluster.messages('prices')).toEqual([])
  expect(logger.lines.join()).not.toContain('secret-of')
})

test("a gRPC caller's own address counts, also where the broker checks for the gateway", async () => {
  const { addShop, broker, call } = await clusterWithUsers()
  await addShop(allow('*', ['Sub'], { sourceIps: ['192.0.2.0/24'] }))
  const pop = {
    group: 'billing',
    topic: 'orders',
    maxMsgNums: 1,
    invisibleTime: 1000,
    queueId: -1,
    expressionType: 'TAG',
    subString: '*',
  }
  await call('pop', { ...pop, onBehalfOf: 'shop 192.0.2.7' })
  await expect(call('pop', { ...pop, onBehalfOf: 'shop 127.0.0.1' })).rejects.toThrow('needs Sub')
  await expect(remoting(broker, SHOP_KEYS).call('pop', { ...pop, onBehalfOf: 'shop 192.0.2.7' })).rejects.toThrow(
    'super',
  )
})

test("without authorization, a user still cannot act on a super user's behalf", async () => {
  const { addShop, broker } = await clusterWithUsers({ brokerConf: [confWith(), { authorizationEnabled: false }] })
  await addShop(allow('Topic:orders', ['Pub']))
  const { connection } = remoting(broker, SHOP_KEYS)
  const getUser = command(commands.getUser.code, { username: text, onBehalfOf: text }, {})
  vi.spyOn(commands.getUser, 'encodeRequest').mockImplementationOnce(getUser.encodeRequest)
  const asking = connection.call('getUser', { username: 'root', onBehalfOf: 'root' }, 1000)
  await expect(asking).rejects.toThrow('Only a super user')
})

test("the console's stream ends when its viewer is no longer a super user", async () => {
  const { call, nameServer } = await clusterWithUsers()
  await call('createUser', { username: 'shop', body: { password: SHOP_KEYS.secretKey, userType: 'Super' } })
  await expect.poll(async () => (await http(nameServer, SHOP_KEYS, 'v1/cluster')).status).toBe(200)
  const [shop, root] = await Promise.all([SHOP_KEYS, ROOT_KEYS].map((keys) => http(nameServer, keys, 'v1/events')))
  await call('updateUser', { username: 'shop', body: { userType: 'Normal' } })
  await expect(shop.text()).rejects.toThrow('terminated')
  const events = root.body.getReader()
  expect((await events.read()).done).toBe(false)
  await events.cancel()
})

test("only a super user registers a broker in the kit's cluster, and that broker cannot lock the kit out", async () => {
  const { cluster, nameServer } = await clusterWithUsers()
  const claim = { clusterName: 'DefaultCluster', brokerName: 'broker-x', brokerAddr: '127.0.0.1:1', brokerId: 0 }
  await expect(register(remoting(nameServer), claim)).rejects.toThrow('Give an access key')

  const access = await accessBy(confWith(), 'sign nothing')
  closedAfterTest(await startOurBroker({ name: 'broker-x', nameServer, ...access }))
  await cluster.broker('broker-a').kill()
  await expect.poll(async () => (await http(nameServer, ROOT_KEYS, 'v1/cluster')).status).toBe(401)
  await cluster.broker('broker-a').restart()
})

test('the gateway lets in only a user that every broker has, and goes on without a broker that is down', async () => {
  const { addShop, cluster } = await clusterWithUsers({ brokers: 2 })
  const shop = grpc(cluster.grpc, SHOP_KEYS)
  const send = async () => (await shop.send()).status
  await addShop(allow('*', ['Pub']))
  await expect.poll(send).toMatchObject({ message: saying('the users of broker-b') })
  await cluster.broker('broker-b').kill()
  await expect.poll(send).toMatchObject({ code: 'OK' })
  await cluster.broker('broker-b').restart()
  await expect.poll(send).toMatchObject({ code: 'UNAUTHORIZED' })
})

test("the proxy's switches guard gRPC and the name server's HTTP, and leave the brokers open", async () => {
  const proxy = fileIn(
    scratchFolder(),
    'rmq-proxy.json',
    '{ "authenticationEnabled": true, "authorizationEnabled": true }',
  )
  const scene = await clusterWithUsers({ brokerConf: [confWith(USERS_CONF.replaceAll('= true', '= false')), proxy] })
  await scene.addShop(allow('Topic:orders', ['Pub']))
  const send = sendersOf(scene, SHOP_KEYS)
  await expect.poll(send).toEqual(SENT)
  expect(await send('prices')).toEqual(['sent', 'sent', saying('needs Pub'), saying('needs Pub')])
  expect(await sendersOf(scene, undefined)()).toEqual(['sent', 'sent', saying('access key'), saying('access key')])
})

test('a whitelist can name a gRPC request', async () => {
  const name = 'apache.rocketmq.v2.QueryRouteRequest'
  const brokerConf = [confWith(), { authenticationWhitelist: name, authorizationWhitelist: name }]
  const stranger = grpc((await clusterWithUsers({ brokerConf })).cluster.grpc)
  expect([(await stranger.route()).status.code, (await stranger.send()).status.code]).toEqual(['OK', 'UNAUTHORIZED'])
})

describe('the users of a broker', () => {
  test('can be read by nobody else in the folder of a slave, or in a salvaged copy', async () => {
    const data = scratchFolder()
    const { addShop, cluster } = await clusterWithUsers({ data, replicas: 1 })
    await addShop(allow('Topic:orders', ['Pub']))
    await expect
      .poll(() => readFileSync(join(data, 'broker-a-1/config/users.json'), 'utf8'))
      .toContain('secret-of-shop')
    await cluster.close()
    const [from, to] = ['broker-a', 'saved'].map((name) => closedAfterTest(new LocalDisk(join(data, name))))
    await salvage(from, survey(from), to)

    const files = readdirSync(data, { recursive: true }).filter((path) => statSync(join(data, path)).isFile())
    const holders = files.filter((path) => readFileSync(join(data, path), 'utf8').includes('secret-of'))
    for (const name of ['broker-a', 'broker-a-1', 'saved']) expect(holders).toContain(`${name}/config/users.json`)
    expect(holders.filter((path) => (statSync(join(data, path)).mode & 0o777) !== 0o600)).toEqual([])
  })

  test('outlast a restart, in files that only their owner can read', async () => {
    const data = scratchFolder()
    const first = await clusterWithUsers({ data })
    await first.addShop(allow('Topic:orders', ['Pub']))
    await first.call('updateUser', { username: 'root', body: { password: 'secret-of-later' } })
    await first.cluster.close()

    const scene = await clusterWithUsers({ data })
    expect(await sendersOf(scene, SHOP_KEYS)()).toEqual(SENT)
    expect(await sendersOf(scene, ROOT_KEYS)()).toEqual(allSay('is wrong'))
    await scene.cluster.close()
    const folder = join(data, 'broker-a/config')
    const holders = readdirSync(folder).filter((name) => readFileSync(join(folder, name), 'utf8').includes('secret-of'))
    expect(holders.map((name) => [name, statSync(join(folder, name)).mode & 0o777])).toEqual([
      ['users.json', 0o600],
      ['users.json.bak', 0o600],
    ])

    const file = join(folder, 'users.json')
    writeFileSync(file, readFileSync(file, 'utf8').replace('"secret-of-shop"', 'secret-of-shop'))
    await expect(clusterWithUsers({ data })).rejects.toThrow(/users\.json(?!.*secret-of)/)
  })

  test('have their passwords in no other reply', async () => {
    const { addShop, broker, call } = await clusterWithUsers()
    await addShop(allow('*', ['All']))
    const shop = remoting(broker, SHOP_KEYS)
    const fetching = { username: 'root', nonce: 'n' }
    await expect(shop.call('fetchAcl', fetching)).rejects.toThrow('super user')
    const replies = [
      (await call('fetchAcl', fetching)).sealed,
      (await call('getBrokerConfig')).body,
      JSON.stringify([await shop.call('listUsers'), await shop.call('listAcls')]),
      await call('createUser', { username: 'x', body: { password: ['secret-of-root'] } }).catch(String),
    ]
    expect(replies.join()).not.toContain('secret-of-root')
  })

  test('are refused if they are too large, or have a word that would do nothing', async () => {
    const { addShop, call, grant } = await clusterWithUsers()
    await addShop(allow('Topic:orders', ['Pub']))
    const huge = { username: 'huge', body: { password: 'x'.repeat(4 * 1024 * 1024) } }
    await expect(call('createUser', huge)).rejects.toThrow('in 4 MiB')
    await expect(call('createUser', { username: 'a b', body: { password: 'x' } })).rejects.toMatchObject({ code: 29 })
    await expect(call('updateUser', { username: 'shop', body: { userStatus: 'disabled' } })).rejects.toThrow(
      'enable, disable',
    )
    await expect(grant(allow('Topic:orders', ['Pub', 'Subscribe']))).rejects.toThrow('"Subscribe"')
    await expect(grant(allow('Topic:*-eu', ['Pub']))).rejects.toThrow('"Topic:*-eu"')
    await expect(call('deleteAcl', { subject: 'User:shop', resource: 'orders' })).rejects.toThrow('"orders"')
    expect((await call('listUsers')).body.map(({ username }) => username)).toEqual(['root', 'shop'])
    expect((await call('getAcl', { subject: 'User:shop' })).body.policies[0].entries).toHaveLength(1)
  })

  test('cannot be managed where a file or nothing gives the rights', async () => {
    const acl = fileIn(scratchFolder(), 'plain_acl.yml', ACL)
    await expect((await clusterWithUsers({ acl })).call('listUsers')).rejects.toThrow('Edit that file')
    await expect((await clusterWithUsers({ brokerConf: {} })).call('listUsers')).rejects.toThrow('keeps no users')
  })
})

describe('with servers that start apart', () => {
  async function start(nameServerOptions = {}) {
    const options = { port: 0, allowFaults: true }
    const { address: nameServer } = closedAfterTest(await startNameServerNode({ ...options, ...nameServerOptions }))
    const access = await accessBy(confWith(), 'sign nothing')
    const { logger } = nameServerOptions
    const started = await startOurBroker({ ...options, name: 'broker-a', nameServer, ...access, logger })
    const { address: broker } = closedAfterTest(started)
    // An admin's client works beside any name server.
    await closedAfterTest(await Admin.connect({ nameServer, credentials: ROOT_KEYS })).createTopic('orders')
    await adminOf(broker).addShop(allow('Topic:orders', ['Pub']))
    return { nameServer, broker }
  }

  test('a name server that has no key closes gRPC, HTTP and the controls, and says what it lacks', async () => {
    const logger = recordingLogger()
    const scene = await start({ logger })
    expect(logger.lines.join()).toContain('closed because of "broker-a"')
    const lacking = saying('Start it with the same -c')
    for (const keys of [SHOP_KEYS, ROOT_KEYS])
      expect(await sendersOf(scene, keys)()).toEqual(['sent', 'sent', lacking, lacking])
    const stranger = remoting(scene.nameServer)
    const claim = { clusterName: 'DefaultCluster', brokerName: 'broker-a', brokerAddr: scene.broker, brokerId: 0 }
    // A broker that takes the name, and claims to be open, does not open it again.
    await stranger.call('unregisterBroker', claim)
    await register(stranger, claim)
    await expect(stranger.call('controlBroker', { brokerName: 'broker-a', body: { action: 'kill' } })).rejects.toThrow(
      '-c',
    )
    const statusOf = async (path) => (await http(scene.nameServer, undefined, path)).status
    const paths = ['', 'v1/topics', 'metrics', 'healthz']
    expect(await Promise.all(paths.map(statusOf))).toEqual([401, 401, 401, 200])
    // It does not ask the broker for users that it could not read.
    expect(logger.lines.join()).not.toMatch(/30098|fetchAcl/)
  })

  test.each([
    ['the same file', () => accessBy(confWith(), 'refuse')],
    ["a super user's key", () => ({ credentials: ROOT_KEYS })],
  ])('a name server that has %s learns the users', async (_, getOptions) => {
    const scene = await start(await getOptions())
    await expect.poll(sendersOf(scene, SHOP_KEYS)).toEqual(SENT)
    expect(await sendersOf(scene, undefined)()).toEqual(allSay('Give an access key'))

    await adminOf(scene.broker).call('updateUser', { username: 'root', body: { password: 'another' } })
    await expect
      .poll(async () => (await http(scene.nameServer, ROOT_KEYS, 'v1/cluster')).text())
      .toContain("This server's key")
  })

  test('a gateway learns them with the key in its rmq-proxy.json, and lends that key to nobody', async () => {
    const scene = await start()
    const inner = JSON.stringify({ innerClientAuthenticationCredentials: JSON.stringify(ROOT_KEYS) })
    const gatewayWith = async (access) =>
      closedAfterTest(await startGatewayNode({ port: 0, nameServer: scene.nameServer, ...access })).address
    const gateway = await gatewayWith(await accessBy(fileIn(scratchFolder(), 'rmq-proxy.json', inner), 'refuse'))
    const outcome = async (address, keys) => (await grpc(address, keys).send()).status
    expect(await outcome(gateway, SHOP_KEYS)).toMatchObject({ code: 'OK' })
    expect(await outcome(gateway, undefined)).toMatchObject({ code: 'UNAUTHORIZED' })
    expect((await outcome(await gatewayWith({}), SHOP_KEYS)).message).toContain('has no key')
    expect((await outcome(await gatewayWith({ credentials: SHOP_KEYS }), SHOP_KEYS)).message).toContain(
      "not a super user's",
    )
  })

  test('a gateway takes no users from a broker that does not know its key', async () => {
    const { nameServer } = await start()
    const other = { accessKey: 'root', secretKey: 'not-the-same' }
    const keys = { initAuthenticationUser: '{"username":"root","password":"not-the-same"}' }
    const access = await accessBy(
      { ...keys, authenticationEnabled: true, authenticationWhitelist: 30_098 },
      'sign nothing',
    )
    closedAfterTest(await startOurBroker({ name: 'broker-x', nameServer, ...access }))
    const { address } = closedAfterTest(await startGatewayNode({ port: 0, nameServer, credentials: ROOT_KEYS }))
    const codeFor = async (keys) => (await grpc(address, keys).route()).status.code
    expect([await codeFor(other), await codeFor(SHOP_KEYS)]).toEqual(['UNAUTHORIZED', 'OK'])
  })
})
