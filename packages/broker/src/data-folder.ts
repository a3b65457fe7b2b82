import { errnoOf, type Clock, type Logger } from '@skiffmq/protocol'
import { Store, type Disk, type FlushMode } from '@skiffmq/store'
import { Groups } from './groups/groups.ts'
import { MessageClock } from './held/message-clock.ts'
import { Topics } from './topics.ts'

interface Options {
  cluster: string
  name: string
  autoCreate: boolean
  flush: FlushMode
  disk: Disk
  clock: Clock
  logger: Logger
}

export interface DataFolder {
  store: Store
  topics: Topics
  groups: Groups
  messageClock: MessageClock
  /** Lets go of the files as they are. Close the store first for a clean stop. */
  abandon(): void
}

/** Opens everything that a broker keeps on disk. */
export function openDataFolder(options: Options): DataFolder {
  const { disk } = options
  let store: Store | undefined
  function abandon(): void {
    store?.abandon()
    disk.close()
  }

  try {
    store = new Store(options)
    const topics = new Topics({ ...options, store })
    return { store, topics, groups: new Groups(options), messageClock: new MessageClock(options), abandon }
  } catch (error) {
    abandon()
    throw explained(error, disk.locate('.'))
  }
}

function explained(cause: unknown, folder: string): unknown {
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
