// Each workload joins a server and a load generator into a side.
import assert from 'node:assert'
import { setTimeout } from 'node:timers/promises'
import { startJavaDriver, startNodeDriver, type Driver } from '../harness/drivers.ts'
import { cpuUs, flushDisk } from '../harness/machine.ts'
import { shared } from '../harness/programs.ts'
import { awaitCopy, createGroup, eventually } from '../harness/topics.ts'
import { GRPC_GROUP, type Flood, type Target, type Timed } from '../load/jobs.ts'
import type { Sample, Setup, Side, StartSide } from './pairs.ts'
import type { Server, StartServer } from './servers.ts'

/** A disk that stalls should lower a figure, and not end the row. Java's flood allows as long. */
const SEND_TIMEOUT_MS = 30_000
const STORED_WITHIN_MS = 20_000
/** Apache's async master looks for new messages this often, so its slave can be this late without being behind. */
const COPY_GRACE_SECONDS = 0.1
/** A round of sends also ends at this many bytes for each of its seconds, which bounds the disk that a run takes. */
const BYTES_PER_SECOND_MAX = 512 * 2 ** 20
const FILL = { inFlight: 64, seconds: 240 }
/** A broker writes its indexes out this often. */
const CHECKPOINT_SECONDS = 5
/** A gRPC round has only about a thousand calls, so Node needs many rounds to compile its client and our gateway. */
const GRPC_WARM_UP_ROUNDS = 60

/** Both sides of all rows share one JVM, so that they have the same compiled code and warm it up together. */
const javaDriver = shared(startJavaDriver)

export interface Load extends Pick<Target, 'connections' | 'pipelined'> {
  client: 'java' | 'node' | 'grpc'
  size: number
  topics?: number
}

/** Holds a load generator that is pointed at a server's topics. */
interface Session {
  server: Server
  serverPids: number[]
  driver: Driver
  target: Target
}

export function sending(startServer: StartServer, load: Load & { inFlight: number }): StartSide {
  return async (setup) => {
    const session = await openSession(await startServer(setup), load, setup)
    const send = checkedSender(session)
    return sideOf(session, () => send(floodOf(load, setup.seconds)))
  }
}

/** Each round sends both to a master with a slave and to the same server alone, which gives the slave's cost. */
export function sendingWithSlave(pair: StartServer, single: StartServer, load: Load & { inFlight: number }): StartSide {
  return async (setup) => {
    const [replicated, alone] = [await sending(pair, load)(setup), await sending(single, load)(setup)]
    let rounds = 0
    async function round(): Promise<Sample> {
      const before = rounds++ % 2 === 0 ? await alone.round() : undefined
      const sample = await replicated.round()
      const { perSecond = NaN } = before ?? (await alone.round())
      return { ...sample, keptPercent: (100 * (sample.perSecond ?? NaN)) / perSecond }
    }
    return { ...replicated, pids: [...new Set([...replicated.pids, ...alone.pids])], round }
  }
}

/**
 * With many queues a checkpoint is a real cost, so a round is long enough to hold one. The next checkpoint would
 * fall into the other side's round, and so flatter this side, unless it `waitsForNext`.
 */
export function sendingThroughCheckpoint(
  startServer: StartServer,
  load: Load & { inFlight: number },
  { waitsForNext }: { waitsForNext: boolean },
): StartSide {
  return async (setup) => {
    const session = await openSession(await startServer(setup), load, setup)
    const send = checkedSender(session)
    async function round(): Promise<Sample> {
      const sample = await send(floodOf(load, CHECKPOINT_SECONDS))
      if (waitsForNext) await setTimeout(CHECKPOINT_SECONDS * 1000)
      return sample
    }
    return { ...sideOf(session, round), warmUpRound: () => send(floodOf(load, setup.seconds)) }
  }
}

/** `perSecond` is roughly the rate to expect. It sizes the backlog, which a new group reads in each round. */
export function draining(startServer: StartServer, load: Load & { perSecond: number }): StartSide {
  return async (setup) => {
    const session = await openSession(await startServer(setup), load, setup)
    const count = Math.ceil(load.perSecond * setup.seconds)
    await backlogSender(session, setup)({ ...FILL, size: load.size, count })
    return sideOf(session, () => timed(session, () => session.driver.run('drain', { count })))
  }
}

/** One gRPC group receives throughout. Its backlog is topped up between rounds, so that no receive has to wait. */
export function receiving(startServer: StartServer, load: Load & { perSecond: number }): StartSide {
  return async (setup) => {
    const session = await openSession(await startServer(setup), load, setup)
    const count = Math.ceil(load.perSecond * setup.seconds)
    const fill = backlogSender(session, setup)
    let missing = 2 * count + FILL.inFlight
    return sideOf(session, async () => {
      await fill({ ...FILL, size: load.size, count: missing })
      return timed(session, async () => {
        const result = await session.driver.run('drain', { count })
        missing = result.count
        return result
      })
    })
  }
}

async function openSession(server: Server, load: Load, { name, root, profiles }: Setup): Promise<Session> {
  const { client, connections, pipelined, topics: topicCount = 1 } = load
  const topics: Target['topics'] = [name, ...Array.from({ length: topicCount - 1 }, (_, index) => `${name}-${index}`)]
  await server.createTopics?.(topics, root)
  const driver = client === 'java' ? await javaDriver() : startNodeDriver(`${name} client`, root, profiles)
  const { protocol, address } = server
  const target = { protocol, address, topics, connections, pipelined, timeoutMs: SEND_TIMEOUT_MS }
  const serverPids = server.slavePid ? [server.pid, server.slavePid] : [server.pid]
  if (client !== 'grpc') return { server, serverPids, driver, target }

  assert(server.grpc, 'This server has no gRPC.')
  await createGroup(address, GRPC_GROUP, root)
  const grpc = await server.grpc()
  return {
    server,
    serverPids: [server.pid, grpc.pid],
    driver,
    target: { ...target, protocol: 'grpc', address: grpc.address },
  }
}

function sideOf({ serverPids, driver, target }: Session, round: Side['round']): Side {
  const warmUpRounds = target.protocol === 'grpc' ? GRPC_WARM_UP_ROUNDS : 0
  return { pids: [...serverPids, driver.pid], round, warmUpRounds, close: () => driver.run('close', {}) }
}

function floodOf({ inFlight, size }: Pick<Flood, 'inFlight' | 'size'>, seconds: number): Flood {
  return { inFlight, size, seconds, count: Math.ceil((BYTES_PER_SECOND_MAX * seconds) / size) }
}

/** Sends from a process of its own, without compression, which would only make the filling slow. */
function backlogSender(session: Session, { root }: Setup): (flood: Flood) => Promise<Sample> {
  const { protocol, address } = session.server
  const target = { ...session.target, protocol, address, compress: false }
  return checkedSender({ ...session, target, driver: startNodeDriver('The sender of the backlog', root) })
}

/** Each flood fails unless the server, and any slave, then holds exactly what was ever acknowledged. */
function checkedSender(session: Session): (flood: Flood) => Promise<Sample> {
  const { server, driver, target } = session
  let acknowledged = 0
  return async (flood) => {
    await server.trim?.(target.topics[0])
    const sample = await timed(session, async () => {
      const result = await driver.run('flood', flood)
      acknowledged += result.count
      if (!server.slavePid) return result
      // A master gains nothing by leaving its slave behind.
      const endMs = performance.now()
      await awaitCopy(server.address, target.topics[0], acknowledged)
      const lateSeconds = Math.max(0, (performance.now() - endMs) / 1000 - COPY_GRACE_SECONDS)
      return { ...result, seconds: result.seconds + lateSeconds }
    })
    // Apache indexes a message only after it has acknowledged it.
    await eventually(async () => {
      const stored = await server.stored(target.topics)
      assert(stored === acknowledged, `The server acknowledged ${acknowledged} messages, but holds ${stored}.`)
    }, STORED_WITHIN_MS)
    await server.readBack?.(target.topics[0], flood.size)
    return sample
  }
}

async function timed({ serverPids, driver, target }: Session, job: () => Promise<Timed>): Promise<Sample> {
  await driver.run('open', target)
  flushDisk()
  const serverBeforeUs = cpuUs(serverPids)
  const { count, seconds, p50Us, cpuUs: clientUs } = await job()
  const serverCpuUs = (cpuUs(serverPids) - serverBeforeUs) / count
  return { perSecond: count / seconds, p50Us, serverCpuUs, clientCpuUs: clientUs && clientUs / count }
}
