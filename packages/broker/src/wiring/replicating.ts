import type { Handlers } from '@skiffmq/remoting'
import type { RemotingCaller } from '@skiffmq/server'
import type { LinkEnd } from '../replication/link.ts'
import { LostRetries } from '../replication/lost-retries.ts'
import { Master } from '../replication/master.ts'
import { SharedConfig } from '../replication/shared-config.ts'
import { Slave } from '../replication/slave.ts'
import { SyncWaits, type SlaveProgress } from '../replication/sync-waits.ts'
import type { Base } from './base.ts'

/** This broker's end of the links between a master and its slaves. */
export interface Replicating {
  link: LinkEnd
  /** On a slave, this is `link` again, with what only a slave can do. */
  slave?: Slave
  lostRetries?: LostRetries
  syncWaits: SyncWaits
  linkHandlers: Handlers<RemotingCaller>
}

export function buildReplicating(base: Base): Replicating {
  const { options, identity, brokerId, config, rules, acl, events, freezer, clock, logger } = base
  const { store, topics, groups, modes, users, messageClock, peers, registrar } = base

  const slaves = new Set<SlaveProgress>()
  const waitParts = { name: identity.name, rules, slaves, store, clock }
  const sharedConfig = new SharedConfig({
    tables: { topic: topics.table, group: groups.table },
    files: { clock: messageClock, modes, settings: config, users },
    logger,
  })
  const shared = { identity, config, rules, acl, store, sharedConfig, peers, events, freezer, logger }

  if (store.slaveLog) {
    const { credentials, restartRun } = options
    const lostRetries = new LostRetries(base)
    const slave = new Slave({
      ...shared,
      lostRetries,
      brokerId,
      credentials,
      slaveLog: store.slaveLog,
      registrar,
      restartRun,
      clock,
    })
    events.on('masterMoved', () => slave.onMasterMoved())
    // A slave's config says how it would replicate once promoted. Until then it waits for nobody.
    const syncWaits = new SyncWaits({ ...waitParts, config: { isSyncMaster: false } })
    return { link: slave, slave, lostRetries, syncWaits, linkHandlers: slave.handlers() }
  }

  const syncWaits = new SyncWaits({ ...waitParts, config })
  const master = new Master({ ...shared, slaves, syncWaits, clock: options.clock })
  events.on('logGrew', () => master.onLogGrew())
  events.on('configSaved', (kind, name) => master.onConfigChanged(`${kind} ${name}`))
  events.on('timeAdvanced', () => master.onConfigChanged('clock'))
  events.on('modeSet', () => master.onConfigChanged('modes'))
  events.on('rulesChanged', () => master.onConfigChanged('settings'))
  users?.acl.onChange(() => master.onConfigChanged('users'))
  return { link: master, syncWaits, linkHandlers: master.handlers() }
}
