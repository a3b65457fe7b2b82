import { once } from 'node:events'
import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { startBroker } from '@skiffmq/broker'
import { parseAddress } from '@skiffmq/protocol'
import { closedAfterTest, recordingLogger, scratchFolder } from '@skiffmq/runtime/testing'
import { ALL_CHECKS, superUser } from '@skiffmq/server'
import { describe, expect, test } from 'vitest'
import { connectCluster } from '../src/kit/connect-cluster.ts'
import { startNameServerNode } from '../src/name-server-node.ts'
import { remoting } from './ways-in.ts'

const ROOT = { accessKey: 'root', secretKey: 'secret-of-root' }
const GUARDED = { auth: { broker: ALL_CHECKS, proxy: ALL_CHECKS, initialUsers: [superUser(ROOT)] }, credentials: ROOT }

/** Starts a master and its slave. Each later start gets a new name server, which knows no term and no other replica. */
async function pair(security = {}) {
  const { credentials } = security
  const newNameServer = async () => closedAfterTest(await startNameServerNode({ port: 0, allowFaults: true }))
  const nameServer = await newNameServer()
  async function start(options) {
    const logger = recordingLogger()
    const own = { name: 'broker-a', vipPort: false, allowFaults: true, logger, ...security, ...options }
    const broker = closedAfterTest(await startBroker(own))
    return {
      ...broker,
      logger,
      file: join(own.data, 'config/peers.json'),
      send: () => remoting(broker.address, credentials).send('orders'),
      again: async (changes = {}) =>
        start({ ...options, port: broker.port, nameServer: (await newNameServer()).address, ...changes }),
    }
  }
  const first = await start({ data: scratchFolder(), port: 0, nameServer: nameServer.address })
  await first.send()
  const isFileEarly = existsSync(first.file)
  const second = await start({ data: scratchFolder(), port: 0, nameServer: nameServer.address, brokerId: 1 })
  await expect.poll(() => second.logger.lines.join(), { timeout: 10_000 }).toContain('Caught up')

  async function promote() {
    await first.close()
    await closedAfterTest(await connectCluster(nameServer.address))
      .broker('broker-a')
      .replica(1)
      .promote()
    await nameServer.close()
  }
  return { first, second, promote, isFileEarly }
}

const SENT = { status: 'SEND_OK' }
/** An old master that is just becoming a slave drops its connections, so any failure will do. */
const expectNoSend = (replica) => expect(replica.send()).rejects.toThrow()

describe('when no name server knows of a promotion', () => {
  test('the old master hears of it from the new one, and takes no send', async () => {
    const { first, second, promote } = await pair()
    await promote()
    await expect((await first.again()).send()).rejects.toThrow('slave')
    expect(await second.send()).toMatchObject(SENT)
  })

  test('a new master that starts later stops the old one first', async () => {
    const { first, second, promote } = await pair()
    await promote()
    await second.close()
    const old = await first.again()
    expect(await old.send()).toMatchObject(SENT)
    const promoted = await second.again()
    await expectNoSend(old)
    expect(await promoted.send()).toMatchObject(SENT)
    await expect.poll(() => old.send().catch(({ message }) => message)).toContain('slave')
  })

  test('two that start together leave one master', async () => {
    const { first, second, promote } = await pair()
    await promote()
    await second.close()
    const [old, promoted] = await Promise.all([first.again(), second.again()])
    expect(await promoted.send()).toMatchObject(SENT)
    await expectNoSend(old)
  })

  describe.each([
    ['without an ACL', {}],
    ['under an ACL', GUARDED],
  ])("and a slave's folder was started as a master by hand, %s", (_, security) => {
    test.each(['before', 'after'])('an old master that starts %s it takes no send', async (when) => {
      const { first, second } = await pair(security)
      await Promise.all([first.close(), second.close()])
      const early = when === 'before' ? await first.again() : undefined
      const promoted = await second.again({ brokerId: 0 })
      await expect((early ?? (await first.again())).send()).rejects.toThrow('promoted')
      expect(await promoted.send()).toMatchObject(SENT)
    })
  })
})

describe('a master stays the master', () => {
  test("if another cluster's promoted broker of the same name has its slave's port", async () => {
    const [ours, theirs] = [await pair(), await pair()]
    await theirs.promote()
    await Promise.all([ours.first.close(), ours.second.close(), theirs.second.close()])
    await theirs.second.again({ port: ours.second.port })
    expect(await (await ours.first.again()).send()).toMatchObject(SENT)
  })

  test("if a copy of its slave's folder is started as a master elsewhere", async () => {
    const { first, second } = await pair()
    await second.close()
    const data = scratchFolder()
    cpSync(dirname(dirname(second.file)), data, { recursive: true })
    const copy = await second.again({ data, port: 0, brokerId: 0 })
    expect([await copy.send(), await first.send()]).toMatchObject([SENT, SENT])
  })

  test("if it has the port of another cluster's old master", async () => {
    const [ours, theirs] = [await pair(), await pair()]
    await theirs.promote()
    await Promise.all([ours.first.close(), ours.second.close(), theirs.second.close()])
    const master = await ours.first.again({ port: theirs.first.port })
    await theirs.second.again()
    expect(await master.send()).toMatchObject(SENT)
  })

  test.each([
    ['is silent', (socket) => socket.resume(), true],
    ['echoes', (socket) => socket.pipe(socket), false],
    ['speaks HTTP', (socket) => socket.resume().end('HTTP/1.1 400 Bad Request\r\n\r\n'), false],
  ])("if a process on its slave's port %s", async (_, serve, isAwaited) => {
    const { first, second } = await pair()
    await Promise.all([first.close(), second.close()])
    const server = createServer((socket) => serve(socket.on('error', () => undefined)))
    await once(server.listen(parseAddress(second.address)), 'listening')
    closedAfterTest({ close: () => void server.close() })
    const asked = once(server, 'connection')
    const master = await first.again()
    await asked
    expect(await master.send()).toMatchObject(SENT)
    expect(master.logger.lines.join().includes('has not told its term')).toBe(isAwaited)
  })

  test('if its slave is down, or its address is malformed', async () => {
    const { first, second } = await pair()
    await Promise.all([first.close(), second.close()])
    const stored = JSON.parse(readFileSync(first.file, 'utf8'))
    writeFileSync(first.file, JSON.stringify({ ...stored, addresses: [...stored.addresses, 'no address'] }))
    const master = await first.again()
    expect(await master.send()).toMatchObject(SENT)
    expect(master.logger.lines.join()).not.toContain('has not told its term')
  })

  test('under an ACL, if a replica with a later term has no key', async () => {
    const { first, second } = await pair(GUARDED)
    await second.close()
    await second.again({ brokerId: 0, credentials: undefined })
    expect(await first.send()).toMatchObject(SENT)
  })
})

test('only a broker that has had a slave keeps a list of peers, which only its owner can read', async () => {
  const { first, second, isFileEarly } = await pair()
  expect(isFileEarly).toBe(false)
  expect(JSON.parse(readFileSync(first.file, 'utf8')).addresses).toEqual([second.address])
  expect(statSync(first.file).mode & 0o777).toBe(0o600)
})
