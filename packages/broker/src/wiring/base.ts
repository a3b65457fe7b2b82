import { EventEmitter } from 'node:events'
import { LENIENT_RULES, MASTER_ID, Perm, type ChaosSettings, type Replication, type Rules } from '@skiffmq/protocol'
import type { Clock, Logger } from '@skiffmq/runtime'
import { Freezer, isGuarded, type AccessValidator, type ServerSecurity } from '@skiffmq/server'
import type { Disk, FlushMode } from '@skiffmq/store'
import { openDataFolder, type DataFolder, type RetentionSettings } from '../data-folder.ts'
import type { BrokerEvents } from '../events.ts'
import type { FaultSource } from '../faults/fault-source.ts'
import type { Identity, Naming } from '../identity.ts'
import { Registrar } from '../registration/registrar.ts'
import type { Role } from '../role.ts'

const BROKER_PERMS = { rw: Perm.READ_WRITE, r: Perm.READ, w: Perm.WRITE, none: 0 }

export interface RunSettings extends Naming, RetentionSettings, ServerSecurity {
  /** With `sync`, a master answers `SEND_OK` only once a slave has the message. The default is `async`. */
  replication?: Replication | undefined
  host?: string | undefined
  flush?: FlushMode | undefined
  rules?: Rules | undefined
  /** The keys that the user has set. One that is new at this start ends what `updateBrokerConfig` made of it. */
  namedKeys?: readonly string[] | undefined
  permission?: keyof typeof BROKER_PERMS | undefined
  /** These delays before each retry replace RocketMQ's 10 s to 2 h. The last one repeats. */
  retryDelaysMs?: readonly number[] | undefined
  chaos?: ChaosSettings | undefined
}

/** What a broker is given and does not take for itself, so that a test can replace it. */
export interface Environment {
  openDisk: () => Disk
  clock: Clock
  random: () => number
  logger: Logger
}

export interface RunOptions extends RunSettings, Environment {
  nameServers: readonly string[]
  port: number
  faultSources: readonly FaultSource[]
  role: Role
  /** Ends this run, and starts another. */
  restartRun: () => void
}

/** What all the other parts use: the settings, the events, the data folder and the registration. */
export interface Base extends Pick<
  DataFolder,
  'config' | 'store' | 'topics' | 'groups' | 'modes' | 'users' | 'messageClock' | 'notes' | 'peers'
> {
  options: RunOptions
  name: string
  identity: Identity
  /** It is fixed for a run, as `isSlave` is. */
  brokerId: number
  isSlave: boolean
  /** `updateBrokerConfig` changes this object in place, so a part must not copy a rule that is a key of broker.conf. */
  rules: Rules
  flush: FlushMode
  /** These are the rights of the broker's users, or else those of a plain_acl.yml. */
  acl: AccessValidator | undefined
  events: EventEmitter<BrokerEvents>
  freezer: Freezer
  /** Its timers wait while the broker is frozen. */
  clock: Clock
  logger: Logger
  disk: Disk
  data: Pick<DataFolder, 'close' | 'abandon'>
  registrar: Registrar
}

export function buildBase(options: RunOptions, identity: Identity): Base {
  const { name, nameServers, credentials, logger, flush = 'async', namedKeys, replication, role } = options
  const given = {
    rules: options.rules ?? LENIENT_RULES,
    perm: BROKER_PERMS[options.permission ?? 'rw'],
    namedKeys,
    replication,
  }
  const events = new EventEmitter<BrokerEvents>()
  const freezer = new Freezer()
  // The store and the registrar keep the plain clock, since a broker that is frozen must still be able to stop.
  const [plainClock, clock] = [options.clock, freezer.clock(options.clock)]

  const [disk, retention] = [options.openDisk(), options]
  const data = openDataFolder({
    identity,
    role,
    disk,
    flush,
    retention,
    given,
    security: options,
    events,
    clock: plainClock,
    logger,
  })
  const { config, store, topics, groups, modes, users, messageClock, notes, peers } = data
  const { brokerId } = role
  const isSlave = brokerId !== MASTER_ID
  const acl = users?.acl ?? options.acl
  const registrar = new Registrar({
    nameServers,
    identity,
    brokerId,
    role,
    events,
    permission: config,
    topics,
    groupTable: groups.table,
    credentials,
    isGuarded: isGuarded(options),
    freezer,
    clock: plainClock,
    logger,
  })

  const settings = {
    options,
    name,
    identity,
    brokerId,
    isSlave,
    config,
    rules: config.rules,
    flush,
    acl,
  }
  return {
    ...settings,
    events,
    freezer,
    clock,
    logger,
    disk,
    data,
    store,
    topics,
    groups,
    modes,
    users,
    messageClock,
    notes,
    peers,
    registrar,
  }
}
