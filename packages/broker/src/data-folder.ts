import { errnoOf, MASTER_ID, MiB, type RequirementNotes } from '@skiffmq/protocol'
import type { Clock, Logger } from '@skiffmq/runtime'
import type { ServerSecurity } from '@skiffmq/server'
import { Store, type Disk, type FlushMode } from '@skiffmq/store'
import { BrokerConfig, type GivenConfig } from './broker-config.ts'
import type { Events } from './events.ts'
import { Groups } from './groups/groups.ts'
import type { Identity } from './identity.ts'
import { RequestModes } from './pop/request-modes.ts'
import { MessageClock } from './put/message-clock.ts'
import { Peers } from './replication/peers.ts'
import { openRequirementNotes } from './requirement-file.ts'
import type { Role } from './role.ts'
import { Topics } from './topics/topics.ts'
import { Users } from './users/users.ts'

export const DEFAULT_RETENTION_HOURS = 72
const HOUR_MS = 3_600_000

export interface RetentionSettings {
  /** The default is 72. */
  retentionHours?: number | undefined
  /** By default there is no limit. */
  retentionMib?: number | undefined
}

interface Options {
  identity: Pick<Identity, 'cluster' | 'name' | 'address'>
  role: Role
  retention: RetentionSettings
  events: Events
  given: GivenConfig
  security: Pick<ServerSecurity, 'auth' | 'ownKey' | 'credentials'>
  flush: FlushMode
  disk: Disk
  clock: Clock
  logger: Logger
}

export interface DataFolder {
  config: BrokerConfig
  store: Store
  topics: Topics
  groups: Groups
  modes: RequestModes
  users: Users | undefined
  messageClock: MessageClock
  notes: RequirementNotes
  peers: Peers
  /** Finishes the writes under way, and leaves nothing to replay. */
  close(): Promise<void>
  /** Releases the files as they are. Call `close` first for a clean stop. */
  abandon(): void
}

export function openDataFolder(options: Options): DataFolder {
  const { identity, role, disk, flush, given, events, clock, logger } = options
  const { cluster, name: brokerName } = identity
  const { retentionHours = DEFAULT_RETENTION_HOURS, retentionMib = Infinity } = options.retention
  const retention = { ageMs: retentionHours * HOUR_MS, bytes: retentionMib * MiB }
  let store: Store | undefined
  function abandon(): void {
    store?.abandon()
    disk.close()
  }

  try {
    disk.lock(logger)
    role.open(disk)
    const [isSlave, { term }] = [role.brokerId !== MASTER_ID, role.roles]
    const waitForConfig = (): Promise<void> => topics.table.waitUntilSynced()
    store = new Store({ disk, isSlave, term, flush, waitForConfig, retention, events, clock, logger })
    if (disk.list('commitlog').length > 0)
      logger.warn(
        {},
        `The messages in ${disk.locate('commitlog')} are Apache RocketMQ's. They are not read, and stay as they are.`,
      )
    const config = new BrokerConfig({ ...given, brokerName, isSlave, disk, events, logger })
    const { rules } = config
    const topics = new Topics({ cluster, brokerName, permission: config, rules, disk, store, events, clock, logger })
    const groups = new Groups({ brokerName, rules, disk, store, events, clock, logger })
    const modes = new RequestModes({ name: brokerName, disk, topics, groups, events, logger })
    const { auth, ownKey, credentials } = options.security
    const users = auth && new Users({ identity, auth, ownKey, disk, logger })
    const messageClock = new MessageClock({ name: brokerName, disk, clock, logger })
    const notes = openRequirementNotes(disk, logger)
    const peers = new Peers({ identity, role, store, credentials, disk, events, clock, logger })
    async function close(): Promise<void> {
      await store?.close()
      topics.table.close()
      groups.table.close()
    }
    return { config, store, topics, groups, modes, users, messageClock, notes, peers, close, abandon }
  } catch (error) {
    abandon()
    throw withRemedy(error, disk.locate('.'))
  }
}

function withRemedy(cause: unknown, folder: string): unknown {
  const user = process.getuid ? `user id ${process.getuid()}` : 'this user'
  switch (errnoOf(cause)) {
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return new Error(`${folder} is not writable by ${user}. Change its owner, or choose another --data.`, { cause })
    case 'ENOTDIR':
    case 'EEXIST':
      return new Error(`${folder} is not a folder. Choose another --data.`, { cause })
    default:
      return cause
  }
}
