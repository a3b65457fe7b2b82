import {
  ALL_QUEUES,
  ALL_TAGS,
  consumerGroupProblem,
  INIT_AT_OLDEST,
  MESSAGE_TYPE,
  MiB,
  PRIORITY_FACTOR,
  Refusal,
  ResponseCode,
  RETRY_PREFIX,
  WHILE_RENEWED,
  type GroupConfig,
  type ReplyOf,
  type RequestOf,
  type Rules,
  type TopicConfig,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { Clock } from '@skiffmq/runtime'
import type { Permit, RemotingCaller } from '@skiffmq/server'
import { joinRecords, type Store } from '@skiffmq/store'
import type { Events, Fetch } from '../events.ts'
import { withRightsCheck, type Filters } from '../filter/filter.ts'
import type { Groups } from '../groups/groups.ts'
import type { Leases } from '../groups/leases.ts'
import { leasesKey, MESSAGE_TIME_KEY, topicKey, type LongPolls } from '../groups/long-polls.ts'
import type { Members } from '../groups/members.ts'
import type { Offsets } from '../groups/offsets.ts'
import type { MessageClock } from '../put/message-clock.ts'
import { readQueueIds, type Topics } from '../topics/topics.ts'
import { bytesOf, type LeaseTerms, type PopQueue, type PopQueues } from './pop-queue.ts'
import type { Batch } from './pop-reply.ts'

const POP_COUNT_MAX = 32
/** A message that is larger than this is popped alone. */
const POP_BYTES_MAX = 4 * MiB
/** A filter may read megabytes of each queue and accept nothing. The other queues come with the next pop. */
const QUEUES_READ_MAX = 32
const POLL_MS_MAX = 60_000
/** A pop that arrives more than this long after the end of its poll time gets nothing. */
const LATE_MS_MAX = 500
const UNFILTERED = { expressionType: 'TAG', subString: ALL_TAGS }

type PopRequest = RequestOf<'pop'>
type PopTarget = RequestOf<'awaitPop'> & Pick<Fetch, 'clientId'> & Pick<PopRequest, 'initMode'>

type QueuesOf = (topic: TopicConfig, isOrdered: boolean, origin?: string) => PopQueue[]

/** What each of the fronts in `fronts.ts` decides about a pop. */
interface PopHooks extends Pick<PopQueue, 'isLastDelivery'> {
  defaultInitMode?: number
  isPushed?: true
  chooseQueues(request: PopTarget, topic: TopicConfig, queuesOf: QueuesOf, group: GroupConfig): PopQueue[]
  /** If this is true, a pop leaves the group's subscription as it is. */
  hasSubscribed?(group: string): boolean
  /** Without this, a lease follows its group's order. */
  isOrdered?(request: PopRequest): boolean
  onPopped?(group: string, leased: Batch['leased'], connection: Connection): void
  reply(request: PopRequest, popTime: number, batches: Batch[], queues: PopQueue[]): ReplyOf<'pop'>
}

export interface PopParts {
  name: string
  rules: Rules
  store: Pick<Store, 'offsets' | 'isTrimmed' | 'read'>
  offsets: Pick<Offsets, 'find' | 'commit'>
  topics: Pick<Topics, 'getReadable' | 'find'>
  groups: Pick<Groups, 'find' | 'getOrCreate' | 'subscriptionsOf' | 'checkMayConsume'>
  members: Pick<Members, 'of' | 'find' | 'recordDelivery'>
  leases: Pick<Leases, 'queueIdsOf' | 'nextOffset' | 'nextPopTime'>
  filters: Filters
  popQueues: PopQueues
  longPolls: Pick<LongPolls, 'wait' | 'count'>
  messageClock: Pick<MessageClock, 'nowMs'>
  events: Events
  clock: Pick<Clock, 'nowMs' | 'wallMs'>
  random: () => number
}

/** Serves a pop, which takes single messages from whichever of a topic's queues have any. */
export class Pops {
  readonly #parts: PopParts
  readonly #hooks: PopHooks

  constructor(parts: PopParts, hooks: PopHooks) {
    this.#parts = parts
    this.#hooks = hooks
  }

  /** Resolves with true as soon as a pop may find something, and with false when the time is up. */
  async waitUntilReady(request: PopTarget, connection: Connection): Promise<boolean> {
    const { longPolls, clock } = this.#parts
    const keys = wakingKeys(request)
    const deadlineMs = clock.nowMs() + Math.min(request.pollTime ?? 0, POLL_MS_MAX)
    for (let isFirst = true; connection.isOpen; isFirst = false) {
      const queues = this.#listQueues(request)
      // The consumer may change its filter while this request waits, and that must not be undone here.
      if (isFirst) this.#subscribe(request)
      const readyInMs = this.#readyInMs(queues)
      if (readyInMs === 0) return true
      const leftMs = deadlineMs - clock.nowMs()
      const isWoken = await longPolls.wait(keys, request.group, Math.min(leftMs, readyInMs))
      // The timer for a lease may fire a little early. The gateway then finds nothing, and asks again.
      if (!isWoken) return readyInMs <= leftMs
    }
    return false
  }

  /** Reads the messages that the group has not popped yet, and leaves them there. */
  peek(request: RequestOf<'peek'>, permit: Permit | undefined): ReplyOf<'peek'> {
    const { store, leases } = this.#parts
    const queues = this.#findQueues({ ...request, ...UNFILTERED }, permit).filter(({ isReadable }) => isReadable)
    const room = { count: Math.min(request.maxMsgNums, POP_COUNT_MAX), bytes: POP_BYTES_MAX }
    const records: Buffer[] = []
    for (const { queue, filter } of queues) {
      if (room.count <= 0) break
      for (const record of store.read(queue.topic, queue.queueId, leases.nextOffset(queue), room, filter).records) {
        room.bytes -= record.length
        if (room.bytes >= 0 || records.length === 0) records.push(record)
        room.count = room.bytes > 0 ? room.count - 1 : 0
      }
    }
    const rest = { popTime: 0, invisibleTime: 0, reviveQid: 0, restNum: this.countUnpopped(queues) }
    return { status: records.length > 0 ? 'FOUND' : 'NO_NEW_MSG', ...rest, records: joinRecords(records) }
  }

  countWaiting(request: RequestOf<'countWaitingPops'>): number {
    this.#findQueues({ ...request, ...UNFILTERED })
    return this.#parts.longPolls.count(waitingPopsKey(request))
  }

  /** Pops until it finds something, or the poll time is up. */
  async longPoll(asked: PopRequest, caller: RemotingCaller): Promise<ReplyOf<'pop'>> {
    const { groups, members, longPolls, messageClock, events, clock } = this.#parts
    const { group, pollTime = 0, bornTime = 0 } = asked
    const { connection } = caller
    // As in RocketMQ, this compares two machines' clocks. The client would have given up on the reply.
    if (bornTime > 0 && clock.wallMs() - bornTime - pollTime > LATE_MS_MAX)
      return this.#hooks.reply(asked, messageClock.nowMs(), [], [])
    const findId = (): string | undefined => members.of(group).find((each) => each.connection === connection)?.clientId
    const request = { ...asked, clientId: findId() }
    const keys = [...wakingKeys(request), waitingPopsKey(request)]
    const deadlineMs = clock.nowMs() + Math.min(pollTime, POLL_MS_MAX)
    for (let mayWait = true; ;) {
      const reply = await this.popOnce(request, caller)
      events.emit('popped', group, connection)
      const leftMs = deadlineMs - clock.nowMs()
      if (reply.status === 'FOUND' || !mayWait || leftMs <= 0 || !connection.isOpen) return reply
      // The added millisecond keeps a timer that fires early from finding nothing, and lets other requests in.
      const readyInMs = this.#readyInMs(this.#listQueues(request)) + 1
      mayWait = await longPolls.wait(keys, group, Math.min(leftMs, readyInMs))
      // A consumer that shuts down may leave its connection open, and would drop what its last pop brings.
      const hasLeft = request.clientId !== undefined && findId() === undefined
      if (hasLeft || clock.nowMs() >= deadlineMs || !groups.find(group)) return reply
    }
  }

  async popOnce(request: PopRequest, { connection, permit }: RemotingCaller): Promise<ReplyOf<'pop'>> {
    const { rules, popQueues, members, leases, messageClock } = this.#parts
    const { group, topic, maxMsgNums, invisibleTime } = request
    const popTime = leases.nextPopTime()
    // A frozen broker serves requests long after their senders have gone.
    if (!connection.isOpen) return this.#hooks.reply(request, popTime, [], [])
    this.#checkMayPop(maxMsgNums)
    const queues = this.#listQueues(request, permit)
    this.#subscribe(request)
    const terms: LeaseTerms = {
      leasedAtMs: popTime,
      dueAtMs: messageClock.nowMs() + Math.max(0, invisibleTime),
      state: invisibleTime === WHILE_RENEWED ? 'renewed' : 'out',
      isOrdered: this.#hooks.isOrdered?.(request),
      isPushed: this.#hooks.isPushed,
    }

    const room = { count: Math.max(1, maxMsgNums), bytes: POP_BYTES_MAX, isEmpty: true }
    const batches: Batch[] = []
    const writes: Promise<void>[] = []
    const failures: unknown[] = []
    // If one queue cannot be read, the messages that are already leased from the others must still be returned.
    function tryPop(from: PopQueue): ReturnType<PopQueues['pop']> {
      try {
        const count = Math.min(room.count, rules.maxTransferCountOnMessageInMemory)
        return popQueues.pop(from, { ...room, count }, terms)
      } catch (error) {
        failures.push(error)
        return { leased: [] }
      }
    }
    let queuesRead = 0
    for (const from of this.#inOrder(request.topic, queues)) {
      // A reply can list a queue only once.
      if (batches.some(({ queue }) => queue === from.queue)) continue
      if (popQueues.readyInMs(from) > 0) continue
      if (++queuesRead > QUEUES_READ_MAX) break
      const { leased, stored } = tryPop(from)
      if (stored) writes.push(stored)
      if (leased.length === 0) continue
      batches.push({ queue: from.queue, leased })
      this.#hooks.onPopped?.(group, leased, connection)
      room.isEmpty = false
      room.count -= leased.length
      room.bytes -= bytesOf(leased)
      // A consumer works through an ordered batch one by one, so a failure would hold up the other queues too.
      if (from.isOrdered || room.count === 0 || room.bytes <= 0) break
    }
    // A filter may also have skipped a message whose invisible time had ended.
    if (queuesRead > 0) members.recordDelivery({ group, topic })
    await Promise.all(writes)
    if (batches.length === 0 && failures.length > 0) throw failures[0]
    return this.#hooks.reply(request, popTime, batches, queues)
  }

  /** A priority topic is read from its highest queue down, and its retries come last. Others start at any queue. */
  #inOrder(topic: string, queues: PopQueue[]): PopQueue[] {
    const { topics, random } = this.#parts
    if (topics.find(topic)?.attributes?.[MESSAGE_TYPE] === 'PRIORITY' && !queues[0]?.isOrdered) {
      const percentage = Number(queues[0]?.groupConfig.attributes?.[PRIORITY_FACTOR] ?? 100)
      if (random() * 100 < percentage) {
        const own = queues
          .filter(({ origin }) => origin === undefined)
          .sort((a, b) => b.queue.queueId - a.queue.queueId)
        const redriven = queues.filter(({ origin }) => origin !== undefined)
        const repeats = own.map((from) => ({ ...from, isReadable: false }))
        return [...own.map((from) => ({ ...from, skipsRepeats: true })), ...repeats, ...redriven]
      }
    }
    // With a shared counter, groups that pop in step would each keep starting at the same queue.
    const first = Math.floor(random() * queues.length)
    return [...queues.slice(first), ...queues.slice(0, first)]
  }

  #readyInMs(queues: readonly PopQueue[]): number {
    let readyInMs = Infinity
    for (const queue of queues) {
      readyInMs = Math.min(readyInMs, this.#parts.popQueues.readyInMs(queue))
      if (readyInMs === 0) break
    }
    return readyInMs
  }

  countUnpopped(queues: readonly PopQueue[]): number {
    const { store, leases } = this.#parts
    return queues.reduce(
      (sum, { queue }) => sum + store.offsets(queue.topic, queue.queueId).maxOffset - leases.nextOffset(queue),
      0,
    )
  }

  #checkMayPop(count: number): void {
    const { name, rules } = this.#parts
    if (count > POP_COUNT_MAX)
      throw new Refusal(ResponseCode.INVALID_PARAMETER, `Pop at most ${POP_COUNT_MAX} messages at once, not ${count}.`)
    // RocketMQ times its redeliveries with timer messages.
    if (!rules.timerWheelEnable)
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `${name} serves no pop without timers. Set timerWheelEnable=true.`)
  }

  /** Also gives a new group its place in the topic. */
  #listQueues(request: PopTarget, permit?: Permit): PopQueue[] {
    const { group, topic, initMode = this.#hooks.defaultInitMode } = request
    const queues = this.#findQueues(request, permit)
    if (initMode !== INIT_AT_OLDEST) this.#skipOldMessages(group, topic)
    return queues
  }

  /** Checks the request, creates its group if need be, and lists the queues that it may take from. */
  #findQueues(request: PopTarget, permit?: Permit): PopQueue[] {
    const { topics, groups, leases, filters } = this.#parts
    const { group, topic, queueId: asked = ALL_QUEUES } = request
    const problem = consumerGroupProblem(group)
    if (problem) throw new Refusal(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST, problem)
    const ownTopic = topics.getReadable(topic, Math.max(0, asked))
    const exactFilter = filters.getExact(request)
    const groupConfig = groups.getOrCreate(group)
    groups.checkMayConsume(groupConfig, false)

    const { isLastDelivery } = this.#hooks
    const fetch = { clientId: request.clientId, filter: exactFilter, expression: request.subString }

    function queuesOf(config: TopicConfig, isOrdered: boolean, origin?: string): PopQueue[] {
      const filter = withRightsCheck(permit, config.topicName, exactFilter)
      return leases.queueIdsOf(group, config).map((queueId) => {
        const queue = { group, topic: config.topicName, queueId }
        const isReadable = queueId < config.readQueueNums
        return { queue, groupConfig, filter, fetch, isOrdered, isLastDelivery, isReadable, origin }
      })
    }
    return this.#hooks.chooseQueues(request, ownTopic, queuesOf, groupConfig)
  }

  /** In a queue that is not young, RocketMQ starts a new group at the newest message. */
  #skipOldMessages(group: string, topic: string): void {
    const { rules, store, topics, offsets } = this.#parts
    if (rules.popStartsAtOldest && rules.initPopOffsetByCheckMsgInMem) return
    for (const queueId of readQueueIds(topics.getReadable(topic, 0))) {
      const queue = { group, topic, queueId }
      if (offsets.find(queue) !== undefined) continue
      const { minOffset, maxOffset } = store.offsets(queue.topic, queueId)
      const isYoung = rules.initPopOffsetByCheckMsgInMem && !store.isTrimmed(queue.topic, queueId)
      // If this cannot be written, the next checkpoint saves it.
      offsets.commit(queue, isYoung ? minOffset : Math.max(minOffset, maxOffset - 1))?.catch(() => undefined)
    }
  }

  #subscribe({ group, topic, expressionType, subString }: PopTarget): void {
    const { groups } = this.#parts
    if (this.#hooks.hasSubscribed?.(group)) return
    const known = groups.subscriptionsOf(group)
    const old = known.find((subscription) => subscription.topic === topic)
    if (old?.expressionType === expressionType && old.subString === subString) return
    groups.getOrCreate(group, [...known.filter((each) => each !== old), { topic, expressionType, subString }])
  }
}

function wakingKeys({ group, topic }: PopTarget): string[] {
  return [topicKey(topic), topicKey(RETRY_PREFIX + group), leasesKey(group), MESSAGE_TIME_KEY]
}

/** Nothing wakes this key. It only counts the pops that wait. */
function waitingPopsKey({ group, topic, queueId = ALL_QUEUES }: RequestOf<'countWaitingPops'>): string {
  return `${group} pops ${topic} ${queueId}`
}
