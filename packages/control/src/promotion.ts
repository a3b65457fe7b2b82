// Makes a slave the master. The old master stops first, so an interruption leaves the broker with one master or none.
import type { ControlledNameServer } from '@skiffmq/nameserver'
import {
  Refusal,
  replicaName,
  ResponseCode,
  rolesAfterPromoting,
  type BrokerCondition,
  type Promotion,
} from '@skiffmq/protocol'
import { rethrowWith, type BrokerLinks } from './broker-links.ts'
import type { Replicas } from './replicas.ts'
import type { TimeSync } from './time-sync.ts'

const USE_FORCE = 'promote with force, which is --force on the command line'

interface Parts {
  nameServer: Pick<ControlledNameServer, 'directory' | 'learnRoles'>
  links: BrokerLinks
  replicas: Replicas
  timeSync: TimeSync
}

interface Order {
  name: string
  id: number
  force: boolean
}

export async function promote(parts: Parts, order: Order): Promise<Promotion> {
  const { nameServer, links, replicas, timeSync } = parts
  const { name, id, force } = order
  const slave = replicaName(name, id)
  const others = links.listSlaves(name).filter((each) => each !== slave)
  const [master, earlier] = await Promise.all([links.getCondition(name), nameSetAsides(links, others)])
  const check = (isMasterStopped: boolean): Promise<BrokerCondition> =>
    checkSlave(links, order, { isSync: master.replication === 'sync', isMasterStopped })

  await check(master.state !== 'up')
  const wasRunning = await stopMaster(links, name, master, force)
  const candidate = await check(true).catch(async (error: unknown) => {
    if (wasRunning) await startAgain(links, name)
    throw error
  })

  // A slave's folder that was started as a master by hand has a term that no name server has heard of.
  const before = nameServer.directory.getRoles(name)
  const term = Math.max(before.term, master.log?.term ?? 0, candidate.log?.term ?? 0)
  const roles = rolesAfterPromoting({ ...before, term }, id)
  const missedMs = timeSync.findMissedMs(name, candidate)
  await links
    .send(slave, { action: 'promote', roles })
    .catch(rethrowWith(`The old master is down. See the state of ${name}, and then promote again or restart it.`))
  nameServer.learnRoles(name, roles)

  // From here on, `name` is the new master and `slave` is the old one.
  if (missedMs > 0) timeSync.addPending(name, missedMs)
  await timeSync.catchUp(name)
  await replicas.awaitRoutes(name)
  // A replica that misses this hears it from a name server.
  const reachable = links.listSlaves(name).filter((each) => links.isAnswering(each))
  await Promise.allSettled(reachable.map((each) => links.send(each, { action: 'learn-roles', roles })))
  if (wasRunning) await startAgain(links, slave).catch(rethrowWith('The promotion itself is done.'))
  await replicas.awaitSlaves(name).catch(rethrowWith('The promotion itself is done.'))

  // Another slave may have had some of what the old master had. If the old master is back, its list is the whole.
  const reports = await Promise.all(
    (wasRunning ? [slave] : others).map(async (each) => {
      const { slave: link, setAside = [] } = await links.getCondition(each)
      // What the old master set aside before it became the master has a lower term.
      const losses = setAside.filter((one) => one.term >= term && !earlier.has(`${each} ${one.path}`))
      const count = losses.reduce((sum, one) => sum + one.count, 0)
      const undoneRecalls = losses.flatMap((one) => one.undoneRecalls ?? [])
      const undoneResets = losses.flatMap((one) => one.undoneResets ?? [])
      return {
        isComplete: wasRunning && link?.copying === true,
        count,
        messages: losses.flatMap(({ messages }) => messages),
        ...(undoneRecalls.length > 0 && { undoneRecalls }),
        ...(undoneResets.length > 0 && { undoneResets }),
      }
    }),
  )
  const sizeOf = ({ count, undoneRecalls = [], undoneResets = [] }: Promotion): number =>
    count + undoneRecalls.length + undoneResets.length
  return reports.sort((a, b) => sizeOf(b) - sizeOf(a))[0] ?? { isComplete: false, count: 0, messages: [] }
}

/** Names each set-aside that the slaves have now. */
async function nameSetAsides(links: BrokerLinks, slaves: string[]): Promise<Set<string>> {
  const lists = slaves.map(async (each) =>
    ((await links.getCondition(each)).setAside ?? []).map(({ path }) => `${each} ${path}`),
  )
  return new Set((await Promise.all(lists)).flat())
}

/** Refuses a slave that cannot be the master, or whose promotion could lose what `sync` has promised to keep. */
async function checkSlave(
  links: BrokerLinks,
  { name, id, force }: Order,
  { isSync, isMasterStopped }: { isSync: boolean; isMasterStopped: boolean },
): Promise<BrokerCondition> {
  const slave = replicaName(name, id)
  const readOthers = links.listSlaves(name).filter((each) => each !== slave)
  const others = await Promise.all(readOthers.map(async (each) => ({ each, ...(await links.getCondition(each)) })))
  // It is read last, so that it is not behind merely because it was asked first.
  const own = await (links.isKilledChild(slave) ? links.getCondition(slave) : links.send(slave, { action: 'report' }))
  if (own.state !== 'up') refuse(`${slave} is ${own.state}. ${own.state === 'frozen' ? 'Heal' : 'Restart'} it first.`)
  if (!own.slave?.isComplete)
    refuse(`${slave} has not finished its first copy of the log, so it cannot be the master. Bring the master back.`)
  if (force || !(isSync || own.replication === 'sync')) return own

  const risk = `sends that were answered SEND_OK, and that ${slave} lacks`
  const { term = 0, end = 0 } = own.log ?? {}
  // A promotion since then has given up what a slave of an older term keeps.
  const keepers = others.filter((other) => other.slave?.hasLastCopy && (other.log?.term ?? 0) >= term)
  const keeper = own.slave.hasLastCopy ? undefined : keepers[0]
  if (keeper)
    refuse(`${keeper.each} has what its master has lost, which may be ${risk}. Promote that one, or ${USE_FORCE}.`)
  // A master that is running sends the rest to such a slave as it stops.
  if (!isMasterStopped && own.slave.copying && !own.slave.stalled) return own
  for (const other of others) {
    if (!other.log) refuse(`${other.each} is ${other.state}, and may have ${risk}. Bring it back, or ${USE_FORCE}.`)
    if (other.log.term < term || (other.log.term === term && other.log.end <= end)) continue
    if (own.slave.hasLastCopy && !other.slave?.hasLastCopy && other.log.term === term) {
      const cause = `${slave} has what its master has lost, but ${other.each} has followed that master since, and may have ${risk}.`
      refuse(`${cause} Those can only be from before ${slave} reached the master. To set them aside, ${USE_FORCE}.`)
    }
    refuse(`${other.each} is ahead, and may have ${risk}. Promote that one, or ${USE_FORCE}.`)
  }
  return own
}

/** Makes sure that the master takes no more sends, and resolves with whether it had to be stopped. */
async function stopMaster(
  links: BrokerLinks,
  name: string,
  { state }: BrokerCondition,
  force: boolean,
): Promise<boolean> {
  if (state === 'killed') return false
  const isChild = links.findPid(name) !== undefined
  if (isChild || (state !== 'unreachable' && links.canControl(name))) {
    await links.applyControl(name, { action: state === 'unreachable' ? 'kill' : 'step-down' })
    return true
  }
  if (force || (await links.hasEnded(name))) return false
  const cause =
    state === 'unreachable' ? 'cannot be reached, and may still take sends' : 'takes no controls, and is running'
  refuse(`The master of ${name} ${cause}. Stop its process or container. If you know that it is gone, ${USE_FORCE}.`)
}

/** A process that has only stepped down begins another run, and need not be replaced. */
async function startAgain(links: BrokerLinks, name: string): Promise<void> {
  if (links.isKilledChild(name)) await links.applyControl(name, { action: 'restart' })
  else await links.send(name, { action: 'restart' })
}

function refuse(remark: string): never {
  throw new Refusal(ResponseCode.ILLEGAL_OPERATION, remark)
}
