// What the image does under RocketMQ's commands, as far as that shows without a container.
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { dirname, join } from 'node:path'
import { Producer } from '@skiffmq/client'
import { ClusterCalls } from '@skiffmq/client/internal'
import { commands } from '@skiffmq/protocol'
import { closedAfterTest, scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { ACL, SHOP_KEYS, USERS_CONF } from '../../cluster/test/access-files.ts'
import { relayTo } from '../../cluster/test/relay.ts'
import { grpc, http, register } from '../../cluster/test/ways-in.ts'
import { freePort } from '../../conformance/src/peers/free-ports.ts'
import { scriptFor } from '../src/image/entry.ts'
import { ROOT, runCli, startCli, startServer } from './processes.ts'

function container() {
  const home = scratchFolder()
  const env = { ROCKETMQ_HOME: home, JAVA_OPT_EXT: `-Xmx1g -Duser.home=${home}` }
  function write(path, text) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    writeFileSync(join(home, path), text)
    return join(home, path)
  }
  async function start(line, ready) {
    const running = startCli(['image', ...line.split(' ')], { env })
    await expect.poll(() => running.output().stdout + running.output().stderr).toMatch(ready)
    return { ...running, address: ready.exec(running.output().stdout)[1] }
  }
  async function startNameServer() {
    const conf = write('namesrv.properties', 'listenPort=0')
    return (env.NAMESRV_ADDR = (await start(`mqnamesrv -c ${conf}`, /Name Server boot success.* (\S+)\n/)).address)
  }
  const mqadmin = (line) => runCli(['image', 'mqadmin', ...line.split(' ')], { env })
  return { home, env, write, start, startNameServer, mqadmin }
}

test.each([
  ['broker -n ns:9876 -c broker.conf', {}, [], undefined],
  ['broker --enable-proxy', {}, ['/data'], 'mqbroker'],
  ['broker -n ns:9876 autoCreateTopicEnable=true', {}, [], 'mqbroker'],
  ['broker', {}, ['/home/rocketmq/store'], 'mqbroker'],
  ['broker -c /home/rocketmq/broker.conf', {}, ['/home/rocketmq/broker.conf', '/data'], undefined],
  ['broker --name a', { JAVA_OPT_EXT: '-Xmx1g' }, [], undefined],
  ['broker --access-key root --secret-key c2VjcmV0cw==', {}, [], undefined],
  ['broker --log-level debug', {}, ['/home/rocketmq/store'], 'mqbroker'],
  ['broker', { SKIFFMQ_DATA: '/var/mq', JAVA_OPTS: '-Xmx1g' }, ['/var/mq', '/home/rocketmq/broker.conf'], undefined],
  ['nameserver', { SKIFFMQ_EXTERNAL_PORT: '9877', JAVA_OPTS: '-Xmx1g' }, [], undefined],
  ['nameserver', { SKIFFMQ_DEFAULT_DATA: '/data', SKIFFMQ_LIKE: '4.9', JAVA_OPTS: '-Xmx1g' }, [], 'mqnamesrv'],
  ['nameserver', { JAVA_OPT_EXT: '-Xmx1g' }, [], 'mqnamesrv'],
  ['up', { JAVA_OPT_EXT: '-Xmx1g' }, ['/home/rocketmq/store'], undefined],
  ['up', { NODE_ROLE: 'broker' }, [], 'mqbroker'],
  ['up', { NODE_ROLE: 'worker' }, [], undefined],
])('"%s" with %j and the mounts %j runs the script %s', (line, env, mounts, script) => {
  expect(scriptFor(line.split(' '), env, mounts)).toBe(script)
})

test("a broker with a proxy reads RocketMQ's files, and mqadmin sets it up", async () => {
  const { home, env, write, start, startNameServer, mqadmin } = container()
  const nameServer = await startNameServer()
  expect(await mqadmin('clusterList')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^#Cluster Name.*\n$/) })

  const port = await freePort([1])
  write('conf/rmq-proxy.json', JSON.stringify({ grpcServerPort: port, remotingListenPort: port + 1 }))
  write('conf/plain_acl.yml', ACL)
  const conf = write('etc/broker.conf', `listenPort=0\naclEnable=true\nnamesrvAddr=${nameServer}`)
  env.NAMESRV_ADDR = '127.0.0.1:1'
  const broker = await start(
    `mqbroker --configFile ${conf} --enable-proxy a=b`,
    /, (\S+)\] boot success[^]*proxy startup succ/,
  )
  env.NAMESRV_ADDR = nameServer
  expect(broker.output().stderr).toContain('these arguments have no effect')
  expect(readFileSync(join(home, 'logs/rocketmqlogs/proxy.log'), 'utf8')).toContain('startup successfully')
  expect((await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200)

  const create = 'updatetopic -c DefaultCluster -t orders -w 2 -a +message.type=FIFO'
  expect((await mqadmin(create)).code).toBe(1)
  write('conf/tools.yml', 'accessKey: root\nsecretKey: secret-of-root\n')
  expect((await mqadmin(create)).stdout).toContain(`create topic to ${broker.address} success.`)
  const group = `updateSubGroup -b ${broker.address} -g billing -o true -r 3 -a false -p {"type":"EXPONENTIAL"}`
  const printed = await Promise.all(
    [group, 'topicList', 'clusterList', 'topicRoute -t orders', 'brokerStatus -c DefaultCluster'].map(mqadmin),
  )
  expect(printed.map(({ stdout }) => stdout)).toEqual([
    expect.stringContaining('create subscription group'),
    expect.stringMatching(/^orders$/m),
    expect.stringMatching(new RegExp(`^DefaultCluster +${hostname()} +0 +${broker.address}$`, 'm')),
    expect.stringContaining('"writeQueueNums": 2'),
    expect.stringMatching(/brokerVersionDesc +: V5_5_0/),
  ])

  const credentials = { accessKey: 'root', secretKey: 'secret-of-root' }
  const calls = closedAfterTest(new ClusterCalls({ nameServer, credentials }))
  expect((await calls.at(broker.address, 'getTopic', { topic: 'orders' })).body).toMatchObject({
    readQueueNums: 8,
    attributes: { 'message.type': 'FIFO' },
  })
  expect((await calls.at(broker.address, 'getAllGroups', {})).body.subscriptionGroupTable.get('billing')).toMatchObject(
    {
      consumeMessageOrderly: true,
      retryMaxTimes: 3,
      notifyConsumerIdsChangedEnable: false,
      groupRetryPolicy: { type: 'EXPONENTIAL' },
    },
  )
  const producer = closedAfterTest(await Producer.connect({ nameServer: `127.0.0.1:${port + 1}`, credentials }))
  expect(await producer.send({ topic: 'orders', body: 'routed by the proxy' })).toMatchObject({ status: 'SEND_OK' })
  await expect.poll(() => broker.output().stderr.match(/gives routes, and carries no messages/g)).toHaveLength(1)
  await expect(calls.at(`127.0.0.1:${port + 1}`, 'getMaxOffset', { topic: 'orders', queueId: 0 })).rejects.toThrow(
    'gives routes, and carries no messages',
  )

  // Set-ups for testcontainers tell the broker its published address in this way.
  const change = (pair) => mqadmin(`updateBrokerConfig -b ${broker.address} -k ${pair.replace('=', ' -v ')}`)
  for (const pair of ['brokerIP1=localhost', 'listenPort=4321']) expect((await change(pair)).code).toBe(0)
  expect((await change('listenPort=x')).stderr).toContain('has changed nothing')
  expect(await calls.allBrokers()).toEqual([{ brokerName: hostname(), address: 'localhost:4321' }])
  expect(await broker.stop('SIGTERM')).toMatchObject({ code: 0 })
})

test('an init step adds a user, whom the proxy lets in, beside a name server that has no keys', async () => {
  const { write, start, startNameServer, mqadmin } = container()
  const [nameServer, port] = [await startNameServer(), await freePort([1])]
  write('conf/rmq-proxy.json', JSON.stringify({ grpcServerPort: port, remotingListenPort: port + 1 }))
  write('conf/tools.yml', 'accessKey: root\nsecretKey: secret-of-root\n')
  write('conf/plain_acl.yml', 'accounts: [{ accessKey: till, secretKey: secret-of-till, defaultTopicPerm: PUB }]')
  const conf = write('etc/broker.conf', `listenPort=0\nmigrateAuthFromV1Enabled=true\n${USERS_CONF}`)
  const broker = await start(`mqbroker -c ${conf} --enable-proxy`, /, (\S+)\] boot success[^]*proxy startup succ/)
  for (const line of [
    'updateTopic -t orders',
    `createUser -u shop -p ${SHOP_KEYS.secretKey}`,
    'createAcl -s User:shop -r Topic:orders,Group:billing -a Pub,Sub -i 127.0.0.1 -d Allow',
  ])
    expect(await mqadmin(`${line} -c DefaultCluster`)).toMatchObject({ code: 0, stderr: '' })

  const [shop, stranger] = [SHOP_KEYS, undefined].map((keys) => grpc(`127.0.0.1:${port}`, keys))
  await expect.poll(async () => (await shop.send()).status.code).toBe('OK')
  const migrated = grpc(`127.0.0.1:${port}`, { accessKey: 'till', secretKey: 'secret-of-till' })
  expect((await migrated.send()).status.code).toBe('OK')
  expect((await stranger.send()).status.code).toBe('UNAUTHORIZED')
  expect((await http(nameServer, undefined, 'v1/topics')).status).toBe(401)

  // A broker that passes all on to the real one still cannot show that it knows the key.
  const relay = await relayTo(broker.address)
  await register(nameServer, relay.address)
  expect((await mqadmin('updateUser -u shop -p another -c DefaultCluster')).stderr).toContain('has not shown')
  expect(relay.codes).not.toContain(commands.updateUser.code)
  expect(await mqadmin(`updateUser -u shop -p another -b ${relay.address}`)).toMatchObject({ code: 0 })
  expect(JSON.stringify(await broker.stop('SIGTERM'))).not.toContain('secret-of')
})

test.each(['image mqbroker', 'broker'])(
  "%s leaves Apache's store as it is, and takes over its topics and pop modes",
  async (command) => {
    const { home, env, write } = container()
    const store = join(home, 'volume')
    for (const path of ['commitlog/00000000000000000000', 'index/20300101000000000', 'checkpoint'])
      write(`volume/${path}`, 'of Apache')
    cpSync(join(ROOT, 'packages/cluster/fixtures/5.5.0'), join(store, 'config'), { recursive: true })
    const mode = { topic: 'orders', consumerGroup: 'billing', mode: 'POP', popShareQueueNum: 0 }
    write(
      'volume/config/messageRequestMode.json',
      JSON.stringify({ messageRequestModeMap: { orders: { billing: mode } } }),
    )
    const theirs = () =>
      readdirSync(store, { recursive: true })
        .filter((path) => !path.startsWith('skiffmq'))
        .map((path) => [path, statSync(join(store, path)).mtimeMs])
    const before = theirs()
    const { address: nameServer } = await startServer(['nameserver', '--port', '0'])
    const conf = write('broker.conf', `listenPort=0\nstorePathRootDir=${store}`)

    const broker = startCli([...command.split(' '), '-c', conf, '-n', nameServer], { env })
    await expect.poll(() => broker.output().stdout).not.toBe('')
    const calls = closedAfterTest(new ClusterCalls({ nameServer }))
    expect(await calls.route('orders')).toMatchObject({ queueDatas: [{ writeQueueNums: 4 }] })
    const query = { ...mode, clientId: 'one', strategyName: 'AVG', messageModel: 'BROADCASTING' }
    const { body } = await calls.askBroker((await calls.allBrokers())[0], 'getAssignment', { body: query })
    expect(body.messageQueueAssignments[0].mode).toBe('POP')
    expect((await broker.stop('SIGTERM')).stderr).toContain("holds Apache RocketMQ's store")
    expect(theirs()).toEqual(before)
    expect(readdirSync(join(store, 'skiffmq'))).toContain('format.json')
    for (const each of ['check', 'set-aside']) expect((await runCli(['store', each, store])).code).toBe(0)
  },
)

test.each([
  ['mqadmin consumerProgress', 'See skiffmq group --help'],
  ['mqadmin updateTopic -t orders -n 127.0.0.1:1', 'Name a cluster with -c'],
  ['mqadmin updateSubGroup -g billing -c DefaultCluster -n 127.0.0.1:1 -p EXPONENTIAL', 'such as {"type"'],
  ['mqcontroller', 'skiffmq has no controller'],
])('%s says what to do instead', async (line, remedy) => {
  expect(await runCli(['image', ...line.split(' ')])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(remedy),
  })
})
