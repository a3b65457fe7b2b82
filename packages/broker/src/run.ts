// Starts and ends one run of a broker. The files in wiring/ build its parts. They and this file only wire.
import type { BrokerCondition, BrokerNotes } from '@skiffmq/protocol'
import { DEFAULT_HOST, openPort, openPortWithVip, type Freezer, type Port } from '@skiffmq/server'
import type { BrokerConfig } from './broker-config.ts'
import type { Scheduler } from './delay/scheduler.ts'
import type { GroupFaults } from './faults/group-faults.ts'
import type { SendFaults } from './faults/send-faults.ts'
import type { ForcedRebalances } from './groups/forced-rebalances.ts'
import type { RetrySchedule } from './groups/retries.ts'
import { identityOf, type Identity } from './identity.ts'
import type { Registrar } from './registration/registrar.ts'
import type { LinkEnd } from './replication/link.ts'
import type { Peers } from './replication/peers.ts'
import type { Slave } from './replication/slave.ts'
import { buildBase, type RunOptions } from './wiring/base.ts'
import { buildConsuming } from './wiring/consuming.ts'
import { buildInspection } from './wiring/inspection.ts'
import { connectListeners } from './wiring/listeners.ts'
import { buildProducing } from './wiring/producing.ts'
import { buildReplicating } from './wiring/replicating.ts'
import { buildService } from './wiring/service.ts'

const EXPIRY_PERIOD_MS = 1000
/** A master that stops gives its slaves this long to copy the rest. */
const SLAVES_WAIT_MS = 1000

/** A broker from one start to the stop or kill that follows. Its send faults end with it. */
export interface Run {
  port: Port
  /** A control may change the external address in place. */
  identity: Identity
  brokerId: number
  config: Pick<BrokerConfig, 'reset'>
  registrar: Registrar
  replication: Omit<LinkEnd, 'close'>
  peers: Pick<Peers, 'exchangeTerms'>
  slave: Pick<Slave, 'stall' | 'resume' | 'giveUpLog'> | undefined
  freezer: Freezer
  faults: SendFaults
  groupFaults: GroupFaults
  rebalances: Pick<ForcedRebalances, 'step'>
  retries: RetrySchedule
  scheduler: Pick<Scheduler, 'runDue'>
  /** Clients that connect before this is called are kept waiting. */
  serve(): void
  getCondition: () => BrokerCondition
  /** It still answers once the run has ended. */
  getNotes: () => BrokerNotes
  /** Resolves once the messages that fell due are stored, or at once if the broker is frozen. */
  advanceTime(ms: number, stepId?: string): Promise<void>
  /** Drops every message, including those that wait. */
  clear(): Promise<void>
  /** Unregisters, finishes the sends under way and flushes. */
  stop(): Promise<void>
  /** Stops as a crash would, without unregistering, flushing or replying. */
  kill(): Promise<void>
}

export type StartOptions = RunOptions & { vipPort: boolean; isPortPicked: boolean }

export async function startRun(options: StartOptions): Promise<Run> {
  // The port comes first, so that a broker that is started twice fails before it touches the running one's files.
  const bind = { host: options.host ?? DEFAULT_HOST, port: options.port }
  const port = await (options.vipPort ? openPortWithVip(bind, options, !options.isPortPicked) : openPort(bind, options))
  try {
    return await build(options, port, await identityOf(options, port.address))
  } catch (error) {
    await port.close()
    throw error
  }
}

async function build(options: RunOptions, port: Port, identity: Identity): Promise<Run> {
  const base = buildBase(options, identity)
  const replicating = buildReplicating(base)
  const { link, slave, syncWaits } = replicating
  const producing = buildProducing(base, syncWaits)
  const consuming = buildConsuming(base, replicating, producing)
  const inspection = buildInspection(base, replicating, producing, consuming)
  const disconnectListeners = connectListeners(base, producing, consuming, inspection)
  const service = buildService(base, replicating, producing, consuming, inspection)

  const { config, events, freezer, clock, data, store, messageClock, peers, registrar } = base
  const { producers, retries, faults, transactions, scheduler, recalls, locks } = producing
  const { members, deliveries, groupFaults, notifier, longPolls, lostCommits, pullFaults, rebalances } = consuming
  const { history, getCondition, getNotes } = inspection

  const cancelExpiry = clock.every(EXPIRY_PERIOD_MS, () => {
    members.dropSilent()
    producers.dropSilent()
    locks.dropExpired()
  })

  registrar.join()
  // The name servers say what was deleted while this broker was away, and none of that may be served or fall due.
  await registrar.waitForAny()
  scheduler.reschedule()

  async function advanceTime(ms: number, stepId?: string): Promise<void> {
    await messageClock.advance(ms, stepId)
    events.emit('timeAdvanced')
    if (!freezer.isFrozen) await scheduler.runDue()
  }
  function clear(): Promise<void> {
    faults.sendDroppedReplies()
    faults.list.forgetEnded()
    replicating.lostRetries?.giveUp()
    return store.clear(() => {
      pullFaults.clear()
      transactions.clear()
      recalls.clear()
      deliveries.clear()
      members.forgetMissed()
      history.clear()
    })
  }
  async function kill(): Promise<void> {
    faults.clear('are lost')
    transactions.clear()
    scheduler.close()
    cancelExpiry()
    disconnectListeners()
    notifier.close()
    rebalances.close()
    lostCommits.close()
    longPolls.close()
    syncWaits.close()
    link.close()
    peers.close()
    data.abandon()
    await Promise.all([registrar.leave({ unregister: false }), port.close(), consuming.slaveReads?.close()])
  }
  async function stop(): Promise<void> {
    await registrar.leave({ unregister: true })
    scheduler.close()
    slave?.close()
    await data.close()
    if (!freezer.isFrozen) await link.waitUntilCopied(SLAVES_WAIT_MS)
    syncWaits.giveUp()
    // Those replies are written at the end of this tick.
    await Promise.resolve()
    await kill()
  }
  return {
    port,
    identity,
    brokerId: base.brokerId,
    config,
    registrar,
    replication: link,
    peers,
    slave,
    freezer,
    faults,
    groupFaults,
    rebalances,
    retries,
    scheduler,
    serve: () => port.serve(service),
    getCondition,
    getNotes,
    advanceTime,
    clear,
    stop,
    kill,
  }
}
