import type { BrokerCondition } from '@skiffmq/protocol'
import type { Freezer } from '@skiffmq/server'
import type { Store } from '@skiffmq/store'
import type { SendFaults } from '../faults/send-faults.ts'
import type { Losses } from '../history/losses.ts'
import type { MessageClock } from '../put/message-clock.ts'
import type { Registrar } from '../registration/registrar.ts'
import type { LinkEnd } from '../replication/link.ts'

interface Parts {
  config: { isSyncMaster: boolean }
  freezer: Pick<Freezer, 'isFrozen'>
  registrar: Pick<Registrar, 'hasJoined' | 'isRegistered'>
  store: Pick<Store, 'term' | 'endOffset' | 'slaveLog'>
  messageClock: Pick<MessageClock, 'aheadMs'>
  faults: Pick<SendFaults, 'list'>
  link: Pick<LinkEnd, 'status'>
  losses: Pick<Losses, 'report'>
}

/** Returns what a running master or slave reports on its control links. */
export function conditionOf(parts: Parts): BrokerCondition {
  const { config, freezer, registrar, store, messageClock, faults, link, losses } = parts
  const {
    slaves,
    isLinked: copying,
    isStalled: stalled,
    behindBytes,
    hasLastCopy,
    failures,
    problem,
    owesRetries,
  } = link.status()
  const following = { copying, stalled, behindBytes, hasLastCopy, failures, problem, owesRetries }
  return {
    state: freezer.isFrozen ? 'frozen' : 'up',
    partitioned: !registrar.hasJoined,
    ...faults.list.report(),
    replication: config.isSyncMaster ? 'sync' : 'async',
    isRegistered: registrar.isRegistered,
    aheadMs: messageClock.aheadMs,
    log: { term: store.term, end: store.endOffset },
    slave: store.slaveLog && { ...following, isComplete: store.slaveLog.isComplete },
    behind: slaves.map(({ brokerId, behindBytes, hasCopiedAll }) => ({ brokerId, behindBytes, hasCopiedAll })),
    setAside: losses.report(),
  }
}
