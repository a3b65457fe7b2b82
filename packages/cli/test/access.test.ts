import { Consumer, Producer } from '@skiffmq/client'
import { closedAfterTest, scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { ACL, certificateIn, fileIn, ROOT_KEYS, SHOP_KEYS } from '../../cluster/test/access-files.ts'
import { untilHttpIsLoaded } from '../../cluster/test/http-loaded.ts'
import { warnIfOpen } from '../src/server-setup.ts'
import { jsonLines, runCli, startServer } from './processes.ts'

const envOf = ({ accessKey, secretKey }) => ({ env: { SKIFFMQ_ACCESS_KEY: accessKey, SKIFFMQ_SECRET_KEY: secretKey } })

test('a cluster with an ACL and a certificate serves those who sign, over TLS, and prints no secret', async () => {
  const folder = scratchFolder()
  const [own, other] = await Promise.all([certificateIn(folder), certificateIn(folder, 'other')])
  const flags = ['--acl', fileIn(folder, 'plain_acl.yml', ACL), '--tls-cert', own.certFile, '--tls-key', own.keyFile]
  const { nameServer, brokers, stop } = await startServer(['up', '--port', '0', '--topic', 'orders', ...flags])
  await untilHttpIsLoaded([nameServer, ...brokers.map(({ address }) => address)])
  const cli = (args, keys = SHOP_KEYS) => runCli([...args, '-n', nameServer], envOf(keys))

  const allowed = [['--tls-ca', own.certFile], ['--tls-ca', own.certFile, '--transport', 'http'], ['--tls-insecure']]
  for (const how of allowed) expect(await cli(['send', 'orders', 'x', ...how])).toMatchObject({ code: 0 })
  for (const how of [['--tls'], ['--tls-ca', other.certFile], ['--tls', '--transport', 'http']])
    expect(await cli(['send', 'orders', 'x', ...how])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Trust its certificate'),
    })
  expect((await cli(['fault', 'kill', 'broker-a'])).stderr).toContain('needs admin')
  expect((await cli(['fault', 'restart', 'broker-a', '--tls-insecure'], ROOT_KEYS)).code).toBe(0)

  const options = { nameServer, credentials: SHOP_KEYS, tls: { ca: own.cert }, timeoutMs: 20_000 }
  const consumer = closedAfterTest(
    await Consumer.connect({ ...options, group: 'billing', topics: { orders: '*' }, from: 'earliest' }),
  )
  const seen = new Set()
  await consumer.start(({ messageId }) => void seen.add(messageId))
  await closedAfterTest(await Producer.connect(options)).send({ topic: 'orders', body: 'x' })
  await expect.poll(() => seen.size).toBe(4)

  await consumer.close()
  for (const args of [
    ['status', '--ready'],
    ['topic', 'show', 'orders'],
    ['group', 'show', 'billing'],
    ['group', 'reset', 'billing', 'orders', '--to', 'earliest'],
  ])
    expect(await cli(args)).toMatchObject({ code: 0, stderr: '' })
  const { stdout, stderr } = await stop('SIGTERM')
  const help = await runCli(['up', '--help'], envOf(ROOT_KEYS))
  expect(stdout + stderr + help.stdout).not.toContain('secret-of')
})

test('a file without an admin serves up, and a broker under an open name server', async () => {
  const acl = fileIn(scratchFolder(), 'plain_acl.yml', ACL.replace('admin: true', ''))
  const [{ nameServer }, { address }, guarded] = await Promise.all([
    startServer(['up', '--port', '0', '--brokers', '1', '--acl', acl]),
    startServer(['nameserver', '--port', '0']),
    runCli(['nameserver', '--port', '0', '--acl', acl]),
  ])
  await startServer(['broker', '--port', '0', '-n', address, '--acl', acl])
  for (const each of [nameServer, address]) {
    const producer = closedAfterTest(await Producer.connect({ nameServer: each, credentials: SHOP_KEYS }))
    expect((await producer.send({ topic: 'orders', body: 'x' })).status).toBe('SEND_OK')
    await expect(producer.send({ topic: 'prices', body: 'x' })).rejects.toThrow('needs PUB')
  }
  expect(guarded.stderr).toContain('Add "- { accessKey: servers')
})

test('a broker takes its settings and its ACL from a broker.conf', async () => {
  const folder = scratchFolder()
  const acl = fileIn(folder, 'plain_acl.yml', ACL)
  const { address } = await startServer(['nameserver', '--port', '0', '--acl', acl])
  const lines = [
    `namesrvAddr=${address};`,
    'listenPort=0',
    'brokerName=north',
    'brokerClusterName=Shop',
    'aclEnable=true',
  ]
  const conf = fileIn(
    folder,
    'broker.conf',
    [...lines, `storePathRootDir=${folder}/store`, 'deleteWhen=04'].join('\r\n'),
  )
  const { output } = await startServer(['broker', '-c', conf])

  const send = (options) => runCli(['send', 'orders', 'x', '-n', address, '--json'], options)
  expect(jsonLines(await send(envOf(SHOP_KEYS)))).toMatchObject([{ queue: { brokerName: 'north' } }])
  expect((await send({})).stderr).toContain('Give an access key')
  expect(output().stderr).toContain('ignores these keys')
})

test.each([
  [{ host: '0.0.0.0' }, 1],
  [{ host: '192.0.2.7' }, 1],
  [{ host: '0.0.0.0', acl: 'plain_acl.yml' }, 0],
  [{ host: '127.0.0.1' }, 0],
])('a server with %j gives %i warnings that it is open', (flags, count) => {
  const warnings = []
  warnIfOpen({ warn: (_, line) => warnings.push(line) }, flags)
  expect(warnings).toEqual(Array(count).fill(expect.stringContaining('without access control')))
})
