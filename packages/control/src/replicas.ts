import { getAddressFor, type ControlledNameServer, type Requester } from '@skiffmq/nameserver'
import {
  Refusal,
  replicaName,
  ResponseCode,
  type BrokerCondition,
  type BrokerState,
  type ReplicaState,
} from '@skiffmq/protocol'
import { pause, type Clock } from '@skiffmq/runtime'
import { onEachBroker, type BrokerLinks } from './broker-links.ts'

/** How long the routes get to reflect a control. They usually need a few ms. */
const ROUTES_TIMEOUT_MS = 5000
const COPYING_TIMEOUT_MS = 10_000
const COPYING_POLL_MS = 2

interface Parts {
  nameServer: ControlledNameServer
  links: BrokerLinks
  clock: Clock
}

/** A slave that is up, and does not copy. */
interface IdleSlave {
  name: string
  problem: string
  hasLastCopy: boolean
}

/** Reads the state of a broker's master and slaves, and waits for it to reflect a control. */
export class Replicas {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Returns the slave's `replicaName`, and refuses if there is no such slave. */
  getSlaveName(name: string, id: number): string {
    const { nameServer, links } = this.#parts
    links.getEntry(name)
    const ids = nameServer.directory.listSlaves(name).map(({ brokerId }) => brokerId)
    if (ids.includes(id)) return replicaName(name, id)
    const remedy = ids.length > 0 ? `Its slaves are: ${ids.join(', ')}.` : 'Start the cluster with replicas.'
    throw new Refusal(ResponseCode.QUERY_NOT_FOUND, `${name} has no slave ${id}. ${remedy}`)
  }

  async getState(name: string, requester: Requester): Promise<BrokerState> {
    const { nameServer, links } = this.#parts
    const read = async (
      replica: string,
    ): Promise<BrokerCondition & Pick<ReplicaState, 'id' | 'address' | 'routed' | 'pid'>> => {
      const entry = links.getEntry(replica)
      const condition = await links.getCondition(replica)
      const [routed, pid] = [nameServer.isRouted(replica), links.findPid(replica)]
      return { ...condition, id: entry.brokerId, address: getAddressFor(entry, requester), routed, pid }
    }
    const [master, slaves] = await Promise.all([read(name), Promise.all(links.listSlaves(name).map(read))])
    const replicas = slaves.map(({ id, address, state, routed, pid, slave }): ReplicaState => {
      const onMaster = master.behind?.find(({ brokerId }) => brokerId === id)
      // A slave that takes no controls reports nothing, so its master speaks for it.
      const { stalled = false, copying = state === 'up' && onMaster !== undefined } = slave ?? {}
      // A slave that is stalled or frozen may not know how far its master has got.
      const behindBytes = (onMaster ?? slave)?.behindBytes
      const entry = nameServer.directory.get(replicaName(name, id))
      return {
        id,
        address,
        state,
        routed,
        stalled,
        copying,
        behindBytes,
        wasMaster: (!copying && entry?.wasMaster) || undefined,
        pid,
      }
    })
    const setAside = [master, ...slaves]
      .flatMap(({ id, setAside: own = [] }) =>
        own.map(({ at, path, bytes, count, messages, undoneRecalls, undoneResets }) => ({
          replica: id,
          at,
          path,
          bytes,
          count,
          messages,
          undoneRecalls,
          undoneResets,
        })),
      )
      .sort((a, b) => a.at - b.at)
    const { address, state, routed, pid, partitioned, faults, ended, replication } = master
    return { name, address, routed, pid, state, partitioned, faults, ended, replication, replicas, setAside }
  }

  /**
   * Waits until each slave that is up and not stalled has caught up, and resolves with those that cannot copy. It needs a
   * master that they can find.
   */
  async awaitSlaves(name: string, { areAllRunning = false } = {}): Promise<IdleSlave[]> {
    const { nameServer, links, clock } = this.#parts
    const slaves = links.listSlaves(name)
    if (slaves.length === 0) return []
    const master = await links.getCondition(name)
    if (master.state !== 'up' || !master.isRegistered) return []
    const deadlineMs = clock.nowMs() + COPYING_TIMEOUT_MS
    const idle = await onEachBroker(slaves, async (each): Promise<IdleSlave | undefined> => {
      let earlierFailures = Infinity
      while (true) {
        const { state, slave, log } = await links.getCondition(each)
        // One that takes no controls looks unreachable between two of its runs.
        if ((state !== 'up' && !areAllRunning) || slave?.stalled) return undefined
        const { copying = false, hasLastCopy = false, failures = 0, problem = 'see its log.' } = slave ?? {}
        if (copying && slave?.isComplete && !slave.owesRetries) {
          // While sends go on, a slave may never have everything. It then has all that came before them.
          if ((log?.end ?? 0) > (master.log?.end ?? 0)) return undefined
          const { brokerId } = links.getEntry(each)
          const { behind = [] } = await links.getCondition(name)
          if (behind.some((link) => link.brokerId === brokerId && link.hasCopiedAll)) return undefined
        }
        // Only a new failure counts, since the cause of an earlier one may have been mended.
        earlierFailures = Math.min(earlierFailures, failures)
        if (!copying && failures > earlierFailures) return { name: each, problem, hasLastCopy }
        if (clock.nowMs() < deadlineMs) await pause(clock, COPYING_POLL_MS)
        // A long log takes longer to copy. With every name server down, a slave cannot find its master.
        else return copying || nameServer.state !== 'up' ? undefined : { name: each, problem, hasLastCopy }
      }
    })
    return idle.flatMap((each) => each ?? [])
  }

  /** Waits until the routes list the master or slave if they should, and leave it out if they should not. */
  async awaitRoutes(name: string): Promise<BrokerCondition> {
    const { nameServer, links, clock } = this.#parts
    const deadlineMs = clock.nowMs() + ROUTES_TIMEOUT_MS
    while (true) {
      const condition = await links.getCondition(name)
      const { state, partitioned } = condition
      const cannotChange = nameServer.state !== 'up' || state === 'frozen' || state === 'unreachable'
      const shouldBeRouted = state === 'up' && !partitioned
      if (cannotChange || nameServer.isRouted(name) === shouldBeRouted) return condition
      if (clock.nowMs() >= deadlineMs) {
        throw new Refusal(
          ResponseCode.SERVICE_NOT_AVAILABLE,
          `${name} is ${state}, but its routes do not show that. See its log.`,
        )
      }
      // Without this prompt, the broker would register only when it next tries to reconnect.
      if (shouldBeRouted) await links.send(name, { action: 'register' })
      if (nameServer.isRouted(name) !== shouldBeRouted) await pause(clock, 1)
    }
  }
}

export function refuseIfIdle(slaves: IdleSlave[]): void {
  const remarks = slaves.map(({ name, problem }) => `${name} is up, but is not copying: ${problem}`)
  if (remarks.length > 0) throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remarks.join('; '))
}
