import { seeded, seededRandom } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { append, record } from '../../test/open-store.ts'
import { stateOf } from '../../test/operations.ts'
import { Replica } from '../../test/replica.ts'
import { SimulatedDisk } from '../../test/simulated-disk.ts'
import { listSetAside, readSetAside, readTerm, readUndoneRecalls, readUndoneResets, salvage, survey } from '../index.ts'

const QUEUE = { group: 'billing', topic: 'orders', queueId: 0 }

const send = ({ store }, body, marks?) => append(store, [record(body)], marks)
const setAsideBodies = ({ disk }) =>
  listSetAside(disk).map((each) => [...readSetAside(disk, each)].map(({ record }) => `${record.body}`))

async function pair(options = {}) {
  const master = new Replica(options).open()
  await send(master, 'shared')
  return { master, slave: new Replica({ isSlave: true }).open().catchUp(master) }
}

test('a master has no file and no event for replication until a slave asks', async () => {
  const master = new Replica({}).open()
  let growths = 0
  master.events.on('logGrew', () => growths++)
  await send(master, 'one')
  await send(master.open(), 'two')
  expect([master.disk.size('replication.json'), growths]).toEqual([undefined, 0])

  const slave = new Replica({ isSlave: true }).open().catchUp(master)
  await Promise.all([send(master, 'three'), send(master, 'four')])
  expect(growths).toBe(1)
  const { length } = master.store.source.read(slave.store.endOffset, 1e6).bytes
  expect(master.store.source.bytesAfter(slave.store.endOffset)).toBe(length)
  const sizes = master.disk.list('log').map((name) => master.disk.size(`log/${name}`))
  expect(master.store.source.bytesAfter(0)).toBe(sizes[0] + sizes[1])
})

test('a slave reports the queues that grow and those that are emptied, and frees what a clear frees', async () => {
  const { master, slave } = await pair()
  const seen = []
  for (const name of ['queueGrew', 'queueEmptied']) slave.events.on(name, (topic) => seen.push(`${name} ${topic}`))
  await append(master.store, [record('', { topic: 'refunds' })])
  slave.catchUp(master)
  master.store.dropTopic('refunds')
  await send(master, 'later', { wait: { kind: 'delay', dueAtMs: 1 } })
  slave.catchUp(master)
  await master.store.clear()
  await slave.catchUp(master).store.close()
  expect(seen).toEqual(['queueGrew refunds', 'queueEmptied refunds', 'queueEmptied orders'])
  await expect.poll(() => slave.disk.list('log')).toEqual(master.disk.list('log'))
})

test('a slave writes nothing of a piece that is damaged or out of order, and nothing of its own', async () => {
  const { master, slave } = await pair()
  const { slaveLog, endOffset } = slave.store
  await Promise.all([send(master, 'sound'), send(master, 'damaged')])
  const piece = master.store.source.read(endOffset, 1e6)
  expect(() => slaveLog.append({ ...piece, from: endOffset + 1 })).toThrow('does not follow')
  piece.bytes[piece.bytes.indexOf('damaged')] ^= 1
  expect(() => slaveLog.append(piece)).toThrow(/master's log\/0+1.log fails its checksum/)
  await expect(send(slave, 'own')).rejects.toThrow('is a slave')
  await expect(slave.store.changeState({ type: 'settle', commitLogOffset: 1 })).rejects.toThrow('is a slave')
  slave.store.dropTopic('orders')
  await slave.store.clear()
  expect([slaveLog.endOffset, slave.store.messageCount('orders')]).toEqual([endOffset, 1])
})

test("a slave's own commit outlasts its restart, gives way to the master's, and ends no lease", async () => {
  const { master, slave } = await pair()
  const offset = () => slave.store.groupOffsets.find('billing', 'orders', 0)
  await slave.store.changeState({ type: 'commit', ...QUEUE, offset: 1 })
  await slave.store.close()
  slave.open()
  expect(offset()).toBe(1)

  const leases = [{ offset: 0, deliveries: 1, leasedAtMs: 1, dueAtMs: 2, state: 'out' }]
  await master.store.changeState({ type: 'lease', ...QUEUE, nextOffset: 1, leases })
  await slave.catchUp(master).store.changeState({ type: 'commit', ...QUEUE, offset: 1 })
  expect([offset(), slave.store.leases.size]).toEqual([0, 1])
})

test('an unfinished copy cannot become a master, and no slave follows a master of an earlier term', async () => {
  const { master, slave } = await pair()
  const unfinished = new Replica({ isSlave: true }).open()
  unfinished.store.slaveLog.follow(master.store.source.describe())
  expect(unfinished.store.slaveLog.isComplete).toBe(false)
  expect(() => unfinished.open({ isSlave: false })).toThrow('unfinished copy')

  unfinished.open({ isSlave: true }).catchUp(slave.open({ isSlave: false }))
  expect(readTerm(unfinished.disk)).toBe(1)
  expect(() => unfinished.catchUp(master)).toThrow('of term 0')
})

test('a master that has lost its folder costs its slave nothing that cannot be read, and the last 8 are kept', async () => {
  const { master, slave } = await pair()
  for (let loss = 1; loss <= 9; loss++) {
    master.disk = new SimulatedDisk()
    await send(master.open(), `message ${loss}`)
    slave.catchUp(master)
  }
  expect(setAsideBodies(slave)).toEqual([1, 2, 3, 4, 5, 6, 7, 8].map((loss) => [`message ${loss}`]))
  expect(slave.logger.lines).toContainEqual(expect.stringContaining('Removed set-aside 1 with its 1 message,'))
  expect(stateOf(slave.store)).toEqual(stateOf(master.store))
})

test('a slave drops a waiting message with its segment, if the master could not log its end', async () => {
  const { master, slave } = await pair({ retention: { ageMs: Infinity, bytes: 1 } })
  const { commitLogOffsets } = await send(master, 'half', { wait: { kind: 'transaction', dueAtMs: 1 } })
  master.isFull = true
  await expect(master.store.changeState({ type: 'settle', commitLogOffset: commitLogOffsets[0] })).rejects.toThrow(
    'ENOSPC',
  )
  master.isFull = false
  await send(master, 'x'.repeat(500))
  expect(slave.catchUp(master).store.waiting.size).toBe(1)
  await master.clock.advance(5000)
  await expect.poll(() => slave.catchUp(master).store.waiting.size).toBe(0)
})

test('after a salvage, a slave keeps nothing that its master has lost', async () => {
  const { master, slave } = await pair({ retention: { ageMs: Infinity, bytes: 700 } })
  await master.store.changeState({ type: 'commit', ...QUEUE, offset: 1 })
  for (const body of ['x'.repeat(400), 'y']) await send(master, body)
  slave.catchUp(master)
  await master.clock.advance(5000)
  await expect.poll(() => master.disk.list('log')).not.toContain('0000000001.log')
  await master.store.close()

  // The damage takes the snapshot of the commit, whose original only the slave still has.
  const path = `log/${master.disk.list('log').at(-1)}`
  master.disk.write(path, master.disk.read(path, 0, 1e6).indexOf('billing'), Buffer.from('?'))
  const damaged = master.disk
  await salvage(damaged, survey(damaged), (master.disk = new SimulatedDisk()))
  expect(master.open().store.groupOffsets.size).toBe(0)
  expect(stateOf(slave.catchUp(master).store)).toEqual(stateOf(master.store))
})

async function damageAndSalvage(replica) {
  await replica.store.close()
  const [damaged, path] = [replica.disk, 'log/0000000001.log']
  damaged.write(path, damaged.read(path, 0, 1e6).indexOf('shared'), Buffer.from('?'))
  await salvage(damaged, survey(damaged), (replica.disk = new SimulatedDisk()))
  replica.open()
}
const cutTail = ({ master }) => {
  master.disk.truncate('log/0000000001.log', master.disk.size('log/0000000001.log') - 1)
  master.disk.remove('flushed')
}

test.each([
  ['kill -9', 'async', false, () => undefined],
  ['the loss of its tail', 'async', true, cutTail],
  ['the loss of its tail', 'sync', false, cutTail],
  ['the loss of its folder', 'sync', true, ({ master }) => (master.disk = new SimulatedDisk())],
  ['its salvage', 'sync', true, ({ master }) => damageAndSalvage(master)],
  ['a salvage of its slave', 'async', false, ({ slave }) => damageAndSalvage(slave)],
])('after %s, a master with %s flush may have lost what it acknowledged: %s', async (_, flush, hasLost, harm) => {
  const { master, slave } = await pair({ flush })
  await send(master, 'last')
  await harm({ master, slave: slave.catchUp(master) })
  await send(master.open(), 'next')
  expect(slave.store.slaveLog.hasWhatMasterLost(master.store.source.describe())).toBe(hasLost)
})

test.each(['follows', 'is promoted'])('a slave knows that it has the last copy until it %s', async (ending) => {
  const { master, slave } = await pair()
  slave.store.slaveLog.markLastCopy()
  expect(slave.open().store.slaveLog.isLastCopy).toBe(true)
  if (ending === 'follows') slave.catchUp(master)
  else slave.open({ isSlave: false })
  expect(slave.open({ isSlave: true }).store.slaveLog.isLastCopy).toBe(false)
})

test.each([false, true])(
  'a power cut at any step of setting aside loses nothing (after a clear: %s)',
  async (clears) => {
    const { master: old, slave: promoted } = await pair()
    const bodies = ['a', 'b', 'c', 'd', 'e', 'f', 'g']
    const { commitLogOffsets } = await send(old, 'recalled', { wait: { kind: 'delay', dueAtMs: 1 } })
    promoted.catchUp(old)
    await old.store.changeState({ type: 'settle', commitLogOffset: commitLogOffsets[0], isRecall: true })
    const reset = { group: 'billing', topic: 'orders', queueId: 0, offset: 0 }
    await old.store.changeState({ type: 'commit', ...reset, isReset: true, isNewReset: true })
    // Retention repeats an earlier reset in this way.
    await old.store.changeState({ type: 'commit', ...reset, group: 'audit', isReset: true })
    if (clears) await old.store.clear()
    for (const body of bodies) await send(old, body, body === 'c' ? { wait: { kind: 'delay', dueAtMs: 1 } } : undefined)
    await old.store.close()
    await send(promoted.open({ isSlave: false }), 'new')
    expect(old.open({ isSlave: true }).store.slaveLog.mayDiverge).toBe(true)
    expect(old.store.slaveLog.follow(promoted.store.source.describe())).toBe('reopen')

    const ordered = old.disk
    let step = 0
    for (let isOver = false; !isOver; step++) {
      old.disk = ordered.afterPowerLoss(seededRandom(seeded.seed))
      old.disk.onStep = (now) => (now === step ? 'POWER' : undefined)
      await Promise.resolve()
        .then(() => old.open())
        .catch(() => undefined)
      isOver = !old.disk.isDead
      old.cutPower(seededRandom(seeded.seed + step))
      expect(old.open().store.messageCount('orders')).toBe(clears ? 0 : 1)
      expect(setAsideBodies(old)).toEqual([bodies])
      const recalled = [...readUndoneRecalls(old.disk, { number: 1 })].map(({ record }) => `${record.body}`)
      // A clear has removed that message and that reset from the log.
      expect(recalled).toEqual(clears ? [] : ['recalled'])
      expect([listSetAside(old.disk)[0].resets, readUndoneResets(old.disk, { number: 1 })]).toEqual(
        clears ? [0, []] : [1, [reset]],
      )
      expect(stateOf(old.catchUp(promoted).store)).toEqual(stateOf(promoted.store))
    }
    expect(step).toBeGreaterThan(20)
  },
)

test.each([
  ['before', ['recalled']],
  ['after', []],
])('an old master starts though retention removed the segment of a message %s its recall', async (when, reported) => {
  const { master: old, slave: promoted } = await pair({ retention: { ageMs: Infinity, bytes: 1 } })
  await send(old, 'recalled', { wait: { kind: 'delay', dueAtMs: 1 } })
  await send(old, 'x'.repeat(500))
  promoted.catchUp(old)
  const retain = async () => {
    await old.clock.advance(5000)
    await expect.poll(() => old.disk.list('log')).not.toContain('0000000001.log')
  }
  if (when === 'before') await retain()
  const [{ commitLogOffset }] = old.store.waiting.all()
  await old.store.changeState({ type: 'settle', commitLogOffset, isRecall: true })
  if (when === 'after') await retain()
  await old.store.close()

  old.open({ isSlave: true }).catchUp(promoted.open({ isSlave: false }))
  expect(stateOf(old.store)).toEqual(stateOf(promoted.store))
  expect([...readUndoneRecalls(old.disk, { number: 1 })].map(({ record }) => `${record.body}`)).toEqual(reported)
})
