// What the two ends of a link have in common.
import type { ReplyOf } from '@skiffmq/protocol'
import type { Clock } from '@skiffmq/runtime'

export const SLAVES_MAX = 16
export const HEARTBEAT_PERIOD_MS = 1000
/** Either end drops a link that has been silent for this long, which is RocketMQ's `haHousekeepingInterval`. */
export const SILENCE_MS_MAX = 20_000

/** One slave, as its master sees it. */
export interface LinkedSlave {
  brokerId: number
  address: string
  behindBytes: number
  isStalled: boolean
  /** It has copied all that it lacked when it connected. */
  isCaughtUp: boolean
  /** It has all of the log and the config now. */
  hasCopiedAll: boolean
}

export interface ReplicationStatus {
  /** The end of this replica's own log. */
  endOffset: number
  /** A master lists the slaves that are linked to it. The members below are a slave's. */
  slaves: LinkedSlave[]
  isLinked: boolean
  isStalled: boolean
  /** This is unset until a master has said it, and may be a second old. */
  behindBytes?: number | undefined
  /** Why there is no link. */
  problem?: string | undefined
  /** It does not follow its sync master, because that has lost what this slave has. */
  hasLastCopy?: boolean | undefined
  /** How often it has reached its master, and then could not or would not copy. */
  failures?: number | undefined
  /** It has yet to make up for the retries that it has set aside. */
  owesRetries?: boolean | undefined
}

/** One end of the links between a master and its slaves. */
export interface LinkEnd {
  status(): ReplicationStatus
  /**
   * A master waits until each slave that is linked and not stalled has all of its log and config. A slave waits until it
   * is linked and has caught up. It resolves with false if that took too long.
   */
  waitUntilCopied(limitMs: number): Promise<boolean>
  /**
   * Resolves with whether every replica that may have the entry at this commit-log offset also has all that is written by
   * now, so that no promotion can keep the one and lose the rest.
   */
  waitForAllReplicas(commitLogOffset: number, limitMs: number): Promise<boolean>
  close(): void
}

/** RocketMQ gives these for the role that a broker does not have. */
export const EMPTY_HA_STATUS: ReplyOf<'getHaStatus'>['body'] = {
  master: false,
  masterCommitLogMaxOffset: 0,
  inSyncSlaveNums: 0,
  haConnectionInfo: [],
  haClientRuntimeInfo: {
    maxOffset: 0,
    transferredByteInSecond: 0,
    lastReadTimestamp: 0,
    lastWriteTimestamp: 0,
    masterFlushOffset: 0,
  },
}

/** Keeps those who wait for a condition, which its owner checks whenever it may have become true. */
export class Waiters {
  readonly #conditions = new Map<(isMet: boolean) => void, () => boolean>()

  async wait(clock: Pick<Clock, 'after'>, limitMs: number, condition: () => boolean): Promise<boolean> {
    if (condition()) return true
    return new Promise((resolve) => {
      const cancel = clock.after(limitMs, () => end(false))
      const end = (isMet: boolean): void => {
        cancel()
        this.#conditions.delete(end)
        resolve(isMet)
      }
      this.#conditions.set(end, condition)
    })
  }

  check(): void {
    for (const [end, condition] of this.#conditions) if (condition()) end(true)
  }

  giveUp(): void {
    for (const end of this.#conditions.keys()) end(false)
  }
}
