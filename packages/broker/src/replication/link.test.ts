import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { decodeRecords, groupConfig, KiB, MiB, topicConfig } from '@skiffmq/protocol'
import { ManualClock, scratchFolder } from '@skiffmq/runtime/testing'
import { ALL_CHECKS, superUser } from '@skiffmq/server'
import { describe, expect, test } from 'vitest'
import { pair, replicaSet } from '../../test/replica-set.ts'

const SOON = { interval: 5, timeout: 10_000 }
const fileOf = ({ data }, name) => JSON.parse(readFileSync(join(data, 'config', name), 'utf8'))
const AS_PUSH_CONSUMER = { sysFlag: 5, subscription: '*' }
const slavesOf = (master) => master.link.status().slaves

test('slaves copy from nothing, follow, and go on from where they stopped', async () => {
  const start = await replicaSet()
  let master = await start()
  await master.send('before')
  let first = await start({ brokerId: 1 })
  const second = await start({ brokerId: 2 })
  await Promise.all([first.copied(), second.copied()])
  await master.send(['live', 'batch'])
  await master.copied()
  await first.run.kill()
  await master.send('missed')

  await master.run.stop()
  master = await master.again()
  first = await first.again()
  await master.send('after')
  await Promise.all([first.copied(), second.copied()])
  await master.copied()
  for (const slave of [first, second]) {
    expect(await slave.bodies()).toEqual(['before', 'live', 'batch', 'missed', 'after'])
    expect(slave.restarts).toEqual([])
  }
  expect(slavesOf(master)).toMatchObject([1, 2].map((brokerId) => ({ brokerId, behindBytes: 0, isCaughtUp: true })))
})

test('a slave ignores the commit that comes with a pull', async () => {
  const { master, slave } = await pair()
  const queue = { consumerGroup: 'g', topic: 'orders', queueId: 0 }
  await master.send(['a', 'b', 'c'])
  await master.call('commitOffset', { ...queue, commitOffset: 1 })
  await master.copied()
  const pulled = await slave.pull('orders', 2, { ...AS_PUSH_CONSUMER, consumerGroup: 'g', commitOffset: 2 })
  expect(pulled.status).toBe('FOUND')
  expect(await slave.call('getGroupOffset', queue)).toMatchObject({ offset: 1 })
})

test('a stalled slave is sent only a few frames, and everyone is told how far behind it is', async () => {
  const { master, slave } = await pair()
  await master.putTopic('orders')
  await master.copied()
  slave.link.stall()
  master.disk.bytesRead = 0
  for (let count = 0; count < 20; count++) await master.send('x'.repeat(100 * KiB))

  const [{ behindBytes }] = slavesOf(master)
  expect([behindBytes > 2000 * KiB, behindBytes < 2 * MiB, master.disk.bytesRead < 500 * KiB]).toEqual([
    true,
    true,
    true,
  ])
  expect(await slave.count()).toBe(0)
  expect((await master.call('getHaStatus')).body).toMatchObject({
    master: true,
    inSyncSlaveNums: 1,
    haConnectionInfo: [{ addr: slave.address, diff: behindBytes, inSync: true }],
  })
  const ofSlave = { master: false, haClientRuntimeInfo: { masterAddr: master.address } }
  expect((await slave.call('getHaStatus')).body).toMatchObject(ofSlave)
  const metrics = await (await fetch(`http://${master.address}/metrics`)).text()
  expect(metrics).toMatch(new RegExp(`^skiffmq_slave_behind_bytes{.*broker_id="1".*} ${behindBytes}$`, 'm'))

  slave.link.resume()
  await expect.poll(slave.count, SOON).toBe(20)
  expect(slave.link.status()).toMatchObject({ isLinked: true, isStalled: false, behindBytes: 0 })
})

test('a slave that is ahead of its master asks for a new run, which copies anew', async () => {
  const { master, slave } = await pair()
  await master.send('lost with the folder')
  await master.run.stop()
  const empty = await master.again({ data: scratchFolder() })
  await empty.send('new')
  await expect.poll(() => slave.restarts, SOON).toEqual(['asked'])

  await slave.run.stop()
  const next = await slave.again()
  await next.copied()
  expect(await next.bodies()).toEqual(['new'])
})

describe('a consumer skips nothing of a promoted slave', () => {
  async function stoppedAfter(...bodies) {
    const { master, slave } = await pair()
    const earlier = scratchFolder()
    await master.send('shared')
    await master.call('commitOffset', { consumerGroup: 'g', topic: 'orders', queueId: 0, commitOffset: 1 })
    cpSync(master.data, earlier, { recursive: true })
    for (const body of bodies) await master.send(body)
    await master.copied()
    await slave.run.stop()
    return { master, slave, earlier }
  }

  test('that has a tail which its master had lost and written over', async () => {
    const { master, slave, earlier } = await stoppedAfter('only on the slave')
    await master.run.kill()
    const shorter = await master.again({ data: earlier })
    await shorter.send('in its place')
    const { fingerprint, nextBeginOffset } = await shorter.pull('orders', 0, { fingerprint: 'none' })
    await shorter.run.kill()
    const promoted = await slave.again({ brokerId: 0 })
    expect(nextBeginOffset).toBe(2)
    expect((await promoted.pull('orders', 2, { fingerprint })).nextBeginOffset).toBeLessThan(2)
  })

  test('that has restarted before the consumer comes', async () => {
    const { master, slave } = await stoppedAfter()
    await master.run.kill()
    const promoted = await slave.again({ brokerId: 0 })
    await promoted.send('new')
    await promoted.run.kill()
    const restarted = await promoted.again()
    const moved = { status: 'OFFSET_ILLEGAL', nextBeginOffset: 1 }
    expect(await restarted.pull('orders', 2, { ...AS_PUSH_CONSUMER, commitOffset: 2 })).toMatchObject(moved)
  })
})

test('a master that meets a slave of a later term takes no more sends', async () => {
  const master = await (await replicaSet())()
  const slave = { clusterName: 'DefaultCluster', brokerId: 1, brokerAddr: '127.0.0.1:1', isGuarded: false, nonce: 'n' }
  const greet = (brokerName) => master.call('describeLog', { ...slave, brokerName, term: 1 })
  await expect(greet('broker-b')).rejects.toThrow('Give a slave the brokerName')
  expect(await master.send()).toMatchObject({ status: 'SEND_OK' })
  await expect(greet('broker-a')).rejects.toThrow('replaced as the master')
  await expect(master.send()).rejects.toMatchObject({ code: 14, message: expect.stringContaining('promoted') })
})

test('each end drops a link that has gone silent, and the slave dials again', async () => {
  const clocks = [new ManualClock(), new ManualClock()]
  const { master, slave } = await pair({}, { clock: clocks[0] }, { clock: clocks[1] })
  const pass = (clock, ms) => Promise.resolve(clock.advance(ms))
  const relinks = () =>
    expect.poll(() => pass(clocks[1], 100).then(() => slave.link.status().isLinked), SOON).toBe(true)

  slave.run.freezer.freeze()
  await pass(clocks[0], 19_000)
  expect(slavesOf(master)).toHaveLength(1)
  await pass(clocks[0], 2000)
  await expect.poll(() => slavesOf(master), SOON).toEqual([])
  slave.run.freezer.thaw()
  await expect.poll(() => slave.link.status().isLinked, SOON).toBe(false)
  await relinks()

  master.run.freezer.freeze()
  await pass(clocks[1], 21_000)
  await expect.poll(() => slave.link.status().problem, SOON).toContain('no answer')
  master.run.freezer.thaw()
  await relinks()
})

test('a slave with a full disk says so, and catches up once it has room', async () => {
  const { master, slave } = await pair()
  await master.send('first')
  await master.copied()
  slave.disk.isFull = true
  await master.send('second')
  await expect.poll(() => slave.link.status().problem, SOON).toContain('ENOSPC')
  slave.disk.isFull = false
  await slave.copied()
  expect(await slave.bodies()).toEqual(['first', 'second'])
})

describe('the config', () => {
  const update = (replica, text) => replica.call('updateBrokerConfig', { body: Buffer.from(text) })
  const shown = async (replica) => (await replica.call('getBrokerConfig')).body.toString().split('\n')
  const droppedBy = ({ logger }) => logger.lines.filter((line) => line.startsWith('warn: Dropped config'))

  test.each(['as it changes', 'after an absence'])('is copied %s', async (when) => {
    const { master, slave: first } = await pair()
    let slave = first
    await Promise.all([master.putTopic('orders'), master.putTopic('old'), master.send('of the first orders')])
    await update(slave, 'traceOn=false')
    await master.copied()
    if (when === 'after an absence') await slave.run.stop()

    await Promise.all(['orders', 'old'].map((topic) => master.call('deleteTopic', { topic })))
    await master.putTopic('orders', 2)
    await master.send('of the second')
    await master.call('putGroup', { body: { ...groupConfig('billing'), retryMaxTimes: 3 } })
    const mode = { topic: 'orders', consumerGroup: 'billing', mode: 'POP', popShareQueueNum: 0 }
    await master.call('setRequestMode', { body: mode })
    await update(master, 'maxMessageSize=1000')
    await master.run.advanceTime(60_000)
    if (when === 'after an absence') slave = await slave.again()
    await slave.copied()
    await master.copied()

    expect(await slave.topics()).toEqual(await master.topics())
    expect(await slave.bodies()).toEqual(['of the second'])
    expect(droppedBy(slave)).toEqual([])
    expect((await slave.call('getAllGroups')).body.subscriptionGroupTable.get('billing').retryMaxTimes).toBe(3)
    for (const name of ['clock.json', 'messageRequestMode.json'])
      expect(fileOf(slave, name)).toEqual(fileOf(master, name))
    const keys = ['brokerId=1', 'brokerRole=SLAVE', 'maxMessageSize=1000', 'traceOn=false']
    expect(await shown(slave)).toEqual(expect.arrayContaining(keys))

    await update(master, 'maxMessageSize=4194304')
    await master.copied()
    expect(await shown(slave)).toContain('maxMessageSize=4194304')
    await expect(update(slave, 'brokerRole=SYNC_MASTER')).rejects.toThrow('promote')
    await expect(update(master, 'brokerRole=SLAVE')).rejects.toThrow('promoted')
  })

  test('of a former master loses the changes that the new master has undone', async () => {
    const { master, slave } = await pair()
    await update(master, 'brokerPermission=4')
    await master.run.stop()
    await slave.run.stop()
    await update(await slave.again({ brokerId: 0 }), 'brokerPermission=6')
    const former = await master.again({ brokerId: 1 })
    await former.copied()
    expect(await shown(former)).toContain('brokerPermission=6')
  })

  async function afterPromotion(ofOldMaster, ofNewMaster = async () => undefined) {
    const { master, slave } = await pair()
    for (const topic of ['resized', 'deleted', 'resized-later', 'deleted-later']) await master.putTopic(topic)
    await master.copied()
    await slave.run.stop()
    await ofOldMaster(master)
    await master.run.stop()
    await ofNewMaster(await slave.again({ brokerId: 0 }))
    const former = await master.again({ brokerId: 1 })
    await former.copied()
    return droppedBy(former)
  }

  test('that only a former master had is named in a warning', async () => {
    const warnings = await afterPromotion(
      async (old) => {
        await old.putTopic('created')
        await old.putTopic('resized', 8)
        await old.call('deleteTopic', { topic: 'deleted' })
        await old.call('putGroup', { body: groupConfig('billing') })
        const mode = { topic: 'created', consumerGroup: 'billing', mode: 'POP', popShareQueueNum: 0 }
        await old.call('setRequestMode', { body: mode })
        await update(old, 'maxMessageSize=1000')
      },
      async (promoted) => {
        await promoted.putTopic('created-later')
        await promoted.putTopic('resized-later', 8)
        await promoted.call('deleteTopic', { topic: 'deleted-later' })
      },
    )
    expect(warnings).toHaveLength(1)
    expect(
      /have: (.*)\. If/
        .exec(warnings[0])[1]
        .split(/, | and /)
        .sort(),
    ).toEqual([
      'a change to the topic "resized"',
      'the consume mode of "billing" in "created"',
      'the deletion of the topic "deleted"',
      'the group "billing"',
      'the setting maxMessageSize',
      'the topic "created"',
    ])
  })

  test('that only a former master had is counted after the first 20', async () => {
    const warnings = await afterPromotion(async (old) => {
      for (let count = 0; count < 25; count++) await old.putTopic(`topic-${count}`)
    })
    expect(warnings).toEqual([expect.stringMatching(/have: (the topic "topic-\d+",? ){20}and 5 more\./)])
  })

  test.each([
    [undefined, 'SYNC_MASTER'],
    ['async', 'ASYNC_MASTER'],
  ])('of a sync master makes a slave with the mode %s a promoted %s', async (replication, role) => {
    const { master, slave } = await pair({}, { replication: 'sync' }, { replication })
    await master.run.kill()
    await slave.run.kill()
    expect(await shown(await slave.again({ brokerId: 0 }))).toContain(`brokerRole=${role}`)
  })

  test('reaches a slave that is behind in the order of the log: topics early, and deletions in their turn', async () => {
    const { master, slave } = await pair()
    await master.putTopic('old')
    await master.copied()
    slave.link.stall()
    for (let count = 0; count < 8; count++) await master.send('x'.repeat(600 * KiB), { topic: 'old' })
    await master.send('first of the new')
    await master.call('deleteTopic', { topic: 'old' })

    // The slave stalls again once it has written the fifth message.
    const write = slave.disk.write.bind(slave.disk)
    let large = 0
    slave.disk.write = (path, position, bytes) => {
      write(path, position, bytes)
      if (bytes.length > 500 * KiB && ++large === 5) slave.link.stall()
    }
    slave.link.resume()
    await expect.poll(() => slave.count('old'), SOON).toBe(5)
    expect([...(await slave.topics()).keys()]).toEqual(expect.arrayContaining(['old', 'orders']))
    slave.link.resume()
    await expect.poll(async () => (await slave.topics()).has('old'), SOON).toBe(false)
    expect(await slave.bodies()).toEqual(['first of the new'])
  })

  test('of 10,000 topics is copied once, and not again at the next connection', async () => {
    const data = scratchFolder()
    const topics = Array.from({ length: 10_000 }, (_, index) => [`t${index}`, topicConfig(`t${index}`, 1)])
    mkdirSync(join(data, 'config'))
    writeFileSync(join(data, 'config/topic.json'), JSON.stringify({ topicConfigTable: Object.fromEntries(topics) }))
    const { master, slave } = await pair({}, { data })
    await slave.run.stop()
    await master.putTopic('new')
    const next = await slave.again()
    await next.copied()
    expect(Object.keys(fileOf(slave, 'topic.json').topicConfigTable)).toHaveLength(10_000)
    expect(next.logger.lines.filter((line) => / topic /.test(line))).toEqual([expect.stringContaining('topic new')])
  })
})

describe('under access control', () => {
  const [ROOT, SHOP] = ['root', 'shop'].map((accessKey) => ({ accessKey, secretKey: `secret-of-${accessKey}` }))
  const guarded = (credentials) => ({
    auth: { broker: ALL_CHECKS, proxy: ALL_CHECKS, initialUsers: [superUser(credentials)] },
    credentials,
  })

  test('the users are copied, and only a super user with the same checks may copy', async () => {
    const { start, master, slave } = await pair({}, guarded(ROOT), guarded(ROOT))
    await master.call('createUser', { username: 'shop', body: { password: SHOP.secretKey } })
    await master.send('private')
    await master.copied()
    expect(fileOf(slave, 'users.json').users.map(({ username }) => username)).toEqual(['root', 'shop'])

    const refused = [
      [guarded({ ...ROOT, secretKey: 'a-wrong-secret' }), 'A slave signs with'],
      [guarded(SHOP), 'super'],
      [{ credentials: ROOT }, 'Only the master of broker-a checks its callers'],
    ]
    for (const [index, [options, words]] of refused.entries()) {
      const stranger = await start({ brokerId: 2 + index, ...options })
      await expect.poll(() => stranger.link.status().problem, SOON).toContain(words)
      expect(stranger.link.status().endOffset).toBe(0)
    }
  })

  test('a former master names the user that only it had', async () => {
    const { master, slave } = await pair({}, guarded(ROOT), guarded(ROOT))
    await slave.run.stop()
    await master.call('createUser', { username: 'shop', body: { password: SHOP.secretKey } })
    await master.run.stop()
    await slave.again({ brokerId: 0 })
    const former = await master.again({ brokerId: 1 })
    await former.copied()
    expect(former.logger.lines).toContainEqual(expect.stringContaining('does not have: the user "shop".'))
  })

  test('a slave tells its master what was read there, which no other user may', async () => {
    const { master, slave } = await pair({}, guarded(ROOT), guarded(ROOT))
    await master.call('createUser', { username: 'shop', body: { password: SHOP.secretKey } })
    await master.send(['read on the slave', 'next'])
    await master.copied()
    expect(await slave.bodies()).toHaveLength(2)
    // The master never gave this offset, so it would take it for a stale one.
    expect(decodeRecords((await master.pull('orders', 1, AS_PUSH_CONSUMER)).records)).toMatchObject([
      { queueOffset: 1 },
    ])
    await expect(master.connect(SHOP).call('keepSlaveReads', { body: [] }, 1000)).rejects.toMatchObject({ code: 16 })
  })

  test('a slave takes nothing from a master that checks nobody', async () => {
    const start = await replicaSet()
    await start()
    const slave = await start({ brokerId: 1, ...guarded(ROOT) })
    await expect.poll(() => slave.link.status().problem, SOON).toContain('Only the slave of broker-a checks')
  })
})
