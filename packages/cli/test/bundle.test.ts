import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { inProcess } from '../../cluster/test/in-process.ts'
import { ROOT, startNode, startServer } from './processes.ts'

const run = (type, program, env = {}) => startNode([`--input-type=${type}`, '-e', program], { env }).ended

/** Lists the source files that were bundled into the files of this JSON list. */
const sourcesIn = (json) =>
  JSON.parse(json).flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/^\/\/#region (\S+)/gm)].map(([, path]) => path),
  )

test('the package exports what it promises, to require and import alike', async () => {
  const { stdout } = await run(
    'commonjs',
    `const required = require('skiffmq')
     import('skiffmq').then((imported) => console.log(Object.keys(required).sort().join(), imported.Producer === required.Producer))`,
  )
  expect(stdout).toBe('Admin,Consumer,Producer,SkiffError true\n')
})

test('the client loads no server code, and no HTTP code until it is asked to', async () => {
  const { stdout } = await run(
    'commonjs',
    `require('skiffmq'); console.log(JSON.stringify(Object.keys(require.cache)))`,
  )
  const regions = sourcesIn(stdout)

  expect(regions).toContain('packages/client/src/producer/producer.ts')
  expect(
    regions.filter((path) =>
      /packages\/(broker|nameserver|store|gateway|cluster|cli)\/|\/port\.ts|fastify|undici|pino|@exodus/.test(path),
    ),
  ).toEqual([])
})

test('each process of a plain up loads only its own code, and no broker gets the extra root certificates', async () => {
  const folder = scratchFolder()
  const hook = join(folder, 'hook.cjs')
  writeFileSync(
    hook,
    `const note = (name, value) => require('node:fs').writeFileSync(__dirname + '/' + process.pid + name, JSON.stringify(value))
     note('.env', Object.keys(process.env))
     process.on('exit', () => note('.files', Object.keys(require.cache)))`,
  )
  // In a shared temporary folder, `up` would load the store's code to remove what a killed process has left there.
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(hook)}`, NODE_EXTRA_CA_CERTS: hook, TMPDIR: folder }
  const { child, brokers, stop } = await startServer(['up', '--port', '0', '--brokers', '1'], { env })
  await stop('SIGTERM')
  const noted = ({ pid }, name) => readFileSync(join(folder, pid + name), 'utf8')
  const loaded = (server, pattern) => sourcesIn(noted(server, '.files')).filter((path) => pattern.test(path))
  const onFirstUse =
    /fastify|undici|protobufjs|selfsigned|prom-client|dot-properties|\/yaml\/|read-source|metadata-file/

  expect(loaded(child, /^packages\/cli\/src\/(commands|image)\//)).toEqual(['packages/cli/src/commands/up.ts'])
  expect(loaded(child, /^packages\/(broker|store|gateway)\/|\/(producer|consumer|admin)\.ts$/)).toEqual([])
  expect(loaded(brokers[0], /^packages\/(cli|client|nameserver|control|console|gateway)\/|pino/)).toEqual([])
  expect(loaded(brokers[0], /\/store\.ts$/)).toEqual(['packages/store/src/store.ts'])
  expect([...loaded(child, onFirstUse), ...loaded(brokers[0], onFirstUse)]).toEqual([])
  expect(noted(child, '.env')).toContain('NODE_EXTRA_CA_CERTS')
  expect(noted(brokers[0], '.env')).not.toContain('NODE_EXTRA_CA_CERTS')
})

test.each(['tcp', 'http'])('a closed %s producer keeps no process alive, and prints nothing', async (transport) => {
  const { nameServer, brokers, admin } = await inProcess()
  await admin.createTopic('orders')
  const program = `
    import { Producer } from 'skiffmq'
    const producer = await Producer.connect({ transport: '${transport}', timeoutMs: 3_600_000 })
    for (let count = 0; count < 8; count++) await producer.send({ topic: 'orders', body: 'x' })
    await producer.sendOneway({ topic: 'orders', body: 'last' })
    await producer.close()`
  await brokers['broker-a'].close()
  expect(await run('module', program, { NAMESRV_ADDR: nameServer[0] })).toMatchObject({
    code: 0,
    stdout: '',
    stderr: '',
  })
})

test("the README's example runs as written", async () => {
  const { nameServer, messages } = await inProcess()
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, 'README.md'), 'utf8'))
  const { code, stdout } = await run('module', example.replace('127.0.0.1:9876', nameServer[0]))

  expect([code, stdout]).toEqual([0, expect.stringMatching(/^SEND_OK broker-[ab]\n$/)])
  // A slow reply is hedged, and both brokers then have the message.
  expect(new Set((await messages('orders')).map(({ messageId }) => messageId)).size).toBe(1)
})
