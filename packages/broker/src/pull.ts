import { Perm, quote, Refusal, ResponseCode } from '@skiffmq/protocol'
import type { QueueOffsets, Store } from '@skiffmq/store'
import type { Topics } from './topics.ts'

export interface PullRequest {
  topic: string
  queueId: number
  /** Undefined: from the oldest message. */
  queueOffset: number | undefined
  /** One message is returned even if it is over `bytes`. */
  limits: { count: number; bytes: number }
}

export interface Pulled extends QueueOffsets {
  status: 'FOUND' | 'NO_NEW_MSG' | 'OFFSET_ILLEGAL'
  records: Buffer[]
  nextBeginOffset: number
}

export type Pull = (request: PullRequest) => Pulled

interface Parts {
  name: string
  topics: Pick<Topics, 'get'>
  store: Pick<Store, 'offsets' | 'read'>
}

/** Reads what a queue holds now. It answers at once, and leaves filtering by tag to the client. */
export function puller({ name, topics, store }: Parts): Pull {
  return ({ topic, queueId, queueOffset, limits }) => {
    const { perm, readQueueNums } = topics.get(topic)
    if (!(perm & Perm.READ)) {
      throw new Refusal(
        ResponseCode.NO_PERMISSION,
        `${quote(topic)} is not readable on ${name}. Set its permission to rw.`,
      )
    }
    if (queueId < 0 || queueId >= readQueueNums) {
      const remark = `Queue ${queueId} does not exist: ${quote(topic)} has ${readQueueNums} read queues on ${name}.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
    }

    const offsets = store.offsets(topic, queueId)
    const from = queueOffset ?? offsets.minOffset
    const nearest = Math.max(offsets.minOffset, Math.min(from, offsets.maxOffset))
    if (from !== nearest) return { status: 'OFFSET_ILLEGAL', records: [], nextBeginOffset: nearest, ...offsets }
    const { records } = store.read(topic, queueId, from, limits)
    const status = records.length > 0 ? 'FOUND' : 'NO_NEW_MSG'
    return { status, records, nextBeginOffset: from + records.length, ...offsets }
  }
}
