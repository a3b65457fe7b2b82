import { isSystemGroup, KiB, MASTER_ID, PullFlag, Refusal } from '@skiffmq/protocol'
import type { Clock, Responder } from '@skiffmq/runtime'
import type { RemotingCaller } from '@skiffmq/server'
import { joinRecords, type Filter, type GroupQueue, type Store } from '@skiffmq/store'
import type { PullFaults, PullId } from '../delivery-faults/pull-faults.ts'
import type { Fetch } from '../events.ts'
import { withRightsCheck } from '../filter/filter.ts'
import type { Deliveries, Selector } from '../groups/deliveries.ts'
import { fingerprintAt } from '../groups/fingerprints.ts'
import type { Groups } from '../groups/groups.ts'
import type { QueueLocks } from '../groups/locks.ts'
import { heartbeatKey, queueKey, type LongPolls } from '../groups/long-polls.ts'
import type { Members } from '../groups/members.ts'
import type { Topics } from '../topics/topics.ts'
import { emptyReply, type Moves, type PullReply, type PullRequest } from './moves.ts'
import { chooseFilter, type PullFilterParts } from './pull-filter.ts'
import { ReplyBuffers } from './reply-buffers.ts'
import type { SlaveReads } from './slave-reads.ts'

/** This is RocketMQ's limit for one pull. */
const PULL_BYTES_MAX = 256 * KiB
const SUSPEND_MS_MAX = 60_000
/** A pull can overtake the heartbeat that has its subscription, and a refusal would make Java's client wait 3 s. */
const HEARTBEAT_WAIT_MS = 1000

interface Pulled extends PullReply {
  /** The reply's records may lie in this buffer, which is from `ReplyBuffers`. */
  buffer?: Buffer | undefined
}

type Parts = PullFilterParts & {
  store: Pick<Store, 'offsets' | 'isTrimmed' | 'lookup'>
  topics: Pick<Topics, 'getReadable'>
  groups: Pick<Groups, 'find' | 'getOrCreate' | 'checkMayConsume'>
  members: Pick<Members, 'isBroadcast'>
  moves: Moves
  /** Only a slave has this. */
  slaveReads: Pick<SlaveReads, 'admit' | 'replyAhead' | 'finish'> | undefined
  locks: Pick<QueueLocks, 'recordPull'>
  deliveries: Pick<Deliveries, 'deliver'>
  pullFaults: Pick<PullFaults, 'begin' | 'prepare'>
  longPolls: Pick<LongPolls, 'wait'>
  clock: Pick<Clock, 'nowMs'>
}

/** Serves a pull: it takes the commit that comes with it, reads the queue, and waits for a message if there is none. */
export class Pulls {
  readonly #parts: Parts
  readonly #buffers = new ReplyBuffers(PULL_BYTES_MAX)

  constructor(parts: Parts) {
    this.#parts = parts
  }

  pull(request: PullRequest, caller: RemotingCaller, responder: Responder<PullReply>): void {
    this.#pull(request, caller).then(
      (pulled) => {
        responder.reply(pulled)
        if (pulled.buffer) this.#buffers.release(pulled.buffer, caller.connection)
      },
      (error: unknown) => responder.fail(error),
    )
  }

  async #pull(request: PullRequest, caller: RemotingCaller): Promise<Pulled> {
    const { rules, store, groups, moves, slaveReads, locks, pullFaults, events } = this.#parts
    const { consumerGroup: group, topic, queueId, queueOffset, commitOffset } = request
    const { connection } = caller
    const queue = { group, topic, queueId }
    slaveReads?.admit(request)
    this.#checkAllowed(queue, request)
    locks.recordPull(queue, connection)
    events.emit('pulling', queue, queueOffset, connection)
    // A slave ignores the commit that comes with a pull.
    const commits = request.sysFlag & PullFlag.COMMIT && !slaveReads
    const id = pullFaults.begin(queue, connection, queueOffset, commits ? commitOffset : undefined)

    const pulled = moves.checkNewPull(queue, request, connection) ?? (await this.#longPoll(queue, request, caller, id))
    if (rules.slaveReadEnable) pulled.suggestWhichBrokerId = groups.find(group)?.brokerId ?? MASTER_ID
    if (request.fingerprint !== undefined) pulled.fingerprint = fingerprintAt(store, queue, pulled.nextBeginOffset)
    if (slaveReads) await slaveReads.finish(queue, request, pulled)
    return pulled
  }

  #checkAllowed({ group, topic, queueId }: GroupQueue, { sysFlag }: PullRequest): void {
    const { topics, groups, members } = this.#parts
    // Tools only read, so they leave no group behind.
    const config = isSystemGroup(group) ? groups.find(group) : groups.getOrCreate(group)
    // As in RocketMQ, a pull that brings its own subscription is not judged by the group's heartbeats.
    if (config) groups.checkMayConsume(config, !(sysFlag & PullFlag.SUBSCRIPTION) && members.isBroadcast(group))
    topics.getReadable(topic, queueId)
  }

  async #longPoll(queue: GroupQueue, request: PullRequest, caller: RemotingCaller, id: PullId): Promise<Pulled> {
    const { moves, pullFaults, longPolls, clock } = this.#parts
    const { group, topic, queueId } = queue
    const { connection, permit } = caller
    const maySuspend = (request.sysFlag & PullFlag.SUSPEND) !== 0
    const deadlineMs = clock.nowMs() + (maySuspend ? Math.min(request.suspendTimeoutMillis, SUSPEND_MS_MAX) : 0)
    let heartbeatDeadlineMs: number | undefined
    for (let mayWait = true; ;) {
      await connection.waitUntilWritable()
      const preparing = pullFaults.prepare(queue, connection, request.queueOffset, id)
      const faulty = preparing && (await preparing)
      const moved = moves.checkRead(queue, request, connection)
      if (moved) return moved
      const fetch = chooseFilter(this.#parts, request, connection)
      if (fetch instanceof Refusal) {
        heartbeatDeadlineMs ??= clock.nowMs() + (maySuspend ? HEARTBEAT_WAIT_MS : 0)
        if (await longPolls.wait([heartbeatKey(group)], group, heartbeatDeadlineMs - clock.nowMs())) continue
        throw fetch
      }
      const pulled = this.#read(queue, request, withRightsCheck(permit, topic, fetch.filter), fetch, faulty)
      moves.recordRead(queue, request, connection, pulled.nextBeginOffset)
      if (pulled.status !== 'NO_NEW_MSG') return pulled
      // A consumer that saw the messages which a fault holds back would ask for them again without waiting.
      if (faulty) pulled.maxOffset = Math.min(pulled.maxOffset, request.queueOffset)
      const leftMs: number = mayWait ? deadlineMs - clock.nowMs() : 0
      const waiting =
        faulty?.suspend(leftMs) ?? (leftMs > 0 && longPolls.wait([queueKey(topic, queueId)], group, leftMs))
      if (!waiting) return pulled
      mayWait = await waiting
      if (!connection.isOpen) return pulled
    }
  }

  #read(
    queue: GroupQueue,
    request: PullRequest,
    filter: Filter | undefined,
    fetch: Fetch,
    selector: Selector | undefined,
  ): Pulled {
    const { rules, store, topics, slaveReads, deliveries } = this.#parts
    const { queueOffset: offset, maxMsgNums, maxMsgBytes = 0 } = request
    // The topic may have changed while the pull was suspended.
    topics.getReadable(queue.topic, queue.queueId)
    const { minOffset, maxOffset } = store.offsets(queue.topic, queue.queueId)
    if (offset > maxOffset)
      return slaveReads?.replyAhead(queue, request) ?? emptyReply(store, queue, 'OFFSET_ILLEGAL', maxOffset)
    if (offset < minOffset) {
      // `OFFSET_ILLEGAL` makes a consumer pause for 10 s or more, which a reset of the cluster must never cause.
      const isIllegal = offset < 0 || (!rules.forgivingPulls && store.isTrimmed(queue.topic, queue.queueId))
      return emptyReply(store, queue, isIllegal ? 'OFFSET_ILLEGAL' : 'NO_MATCHED_MSG', minOffset)
    }

    const count = Math.max(1, Math.min(maxMsgNums, rules.maxTransferCountOnMessageInMemory))
    // Go's client sends 0 for no limit.
    const bytes = maxMsgBytes > 0 ? Math.min(maxMsgBytes, PULL_BYTES_MAX) : PULL_BYTES_MAX
    const buffer = offset < maxOffset ? this.#buffers.take() : undefined
    const limits = { count, bytes, target: buffer }
    const { records, nextOffset } = deliveries.deliver({
      queue,
      offset,
      limits,
      isReplyEmpty: true,
      filter,
      fetch,
      selector,
    })
    const status = records.length > 0 ? 'FOUND' : nextOffset > offset ? 'NO_MATCHED_MSG' : 'NO_NEW_MSG'
    return {
      status,
      records: joinRecords(records),
      nextBeginOffset: nextOffset,
      minOffset,
      maxOffset,
      suggestWhichBrokerId: 0,
      buffer,
    }
  }
}
