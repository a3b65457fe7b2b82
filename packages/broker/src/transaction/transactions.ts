import {
  decodeProperties,
  encodeProperties,
  encodeRecord,
  offsetMessageId,
  PROPERTIES_BYTES_MAX,
  Property,
  quote,
  Refusal,
  removeDelayAndTransaction,
  ResponseCode,
  SysFlag,
  UNDECIDED_TOPIC,
  type MessageRecord,
  type Properties,
  type ReplyOf,
  type RequestOf,
  type Rules,
} from '@skiffmq/protocol'
import type { Clock, Logger } from '@skiffmq/runtime'
import type { WaitingEntry, Store } from '@skiffmq/store'
import type { Producers } from '../clients/producers.ts'
import type { Events } from '../events.ts'
import type { VerdictFaults } from '../faults/verdict-faults.ts'
import { findWaitingById, isOtherMessage } from '../put/message-ids.ts'
import type { MessageWriter } from '../put/message-writer.ts'
import { delayOf, firstCheckMs } from '../put/waits.ts'

const CHECK_TIMEOUT_MS = 10_000

interface Parts {
  name: string
  rules: Rules
  writer: Pick<MessageWriter, 'putCopy'>
  store: Pick<Store, 'waiting' | 'lookup' | 'changeState'>
  producers: Pick<Producers, 'inGroup'>
  faults: VerdictFaults
  events: Events
  messageClock: { nowMs(): number }
  clock: Pick<Clock, 'wallMs'>
  logger: Logger
}

/** Commits or rolls back half messages as their producers say, and checks back on those that stay undecided. */
export class Transactions {
  readonly #parts: Parts
  /** These half messages are due for a check, but no producer that may be asked is connected. They are kept by group. */
  readonly #unchecked = new Map<string, Set<number>>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Only the first commit or rollback of a message counts. */
  async end(request: RequestOf<'endTransaction'>): Promise<ReplyOf<'endTransaction'>> {
    const { name, store } = this.#parts
    const { topic, msgId } = request
    if (request.commitLogOffset >= 0 || topic === undefined || msgId === undefined) return this.#endAt(request)
    const offsets = findWaitingById(store, 'transaction', topic, msgId)
    if (offsets.length === 0)
      throw new Refusal(ResponseCode.QUERY_NOT_FOUND, `${name} has no half message with the id ${quote(msgId)}.`)
    const replies = await Promise.all(offsets.map((commitLogOffset) => this.#endAt({ ...request, commitLogOffset })))
    return replies.find(({ isLost }) => isLost) ?? {}
  }

  async #endAt(request: RequestOf<'endTransaction'>): Promise<ReplyOf<'endTransaction'>> {
    const { producerGroup, commitOrRollback, msgId = '' } = request
    const { name, rules, store, faults } = this.#parts
    // Retention may have moved the message since its producer was given its offset.
    const commitLogOffset = store.waiting.currentOffset(request.commitLogOffset)
    const half = store.waiting.find(commitLogOffset)
    if (half?.kind !== 'transaction') {
      const state = half ? undefined : store.lookup.at(commitLogOffset)?.state
      if (state === 'waiting' || state === 'dropped') return {}
      throw new Refusal(
        ResponseCode.SYSTEM_ERROR,
        `${name} has no half message at commit-log offset ${commitLogOffset}.`,
      )
    }
    const record = store.lookup.recordOf(half)
    if (isOtherMessage({ ...record, commitLogOffset: request.commitLogOffset }, msgId)) {
      const remark = `The half message at commit-log offset ${commitLogOffset} of ${name} is not ${quote(msgId)}.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `${remark} The broker may have started anew since it was sent.`)
    }
    const properties = decodeProperties(record.properties)
    if (properties.get(Property.PRODUCER_GROUP) !== producerGroup) {
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `The half message is not from the group ${quote(producerGroup)}.`)
    }
    if (rules.refusesLateVerdicts && !request.fromTransactionCheck && this.#isLate(half, record, properties)) {
      const remark = `The half message's ${Property.CHECK_IMMUNITY_SECONDS} is over, so only a check can decide it now.`
      throw new Refusal(ResponseCode.ILLEGAL_OPERATION, `${remark} Give it more time, or answer the check.`)
    }

    if (commitOrRollback !== SysFlag.TRANSACTION_COMMIT && commitOrRollback !== SysFlag.TRANSACTION_ROLLBACK) return {}
    const recovery = {
      check: () => this.check(half),
      end: () => this.#endAt({ ...request, fromTransactionCheck: true }),
    }
    // Not every client marks its answer to a check, so whatever follows a check counts as one.
    if (half.checks === 0 && faults.drops(record, request, recovery)) return { isLost: true }
    await this.#settle(half, record, properties, commitOrRollback)
    return {}
  }

  async #settle(half: WaitingEntry, record: MessageRecord, properties: Properties, verdict: number): Promise<void> {
    const { rules, store, writer, events, clock } = this.#parts
    const { commitLogOffset } = half
    if (verdict === SysFlag.TRANSACTION_ROLLBACK) {
      events.emit('withdrawn', 'rolled-back', record)
      return store.changeState({ type: 'settle', commitLogOffset })
    }
    if (!rules.keepsWaitProperties) properties.delete(Property.TRANSACTION_PREPARED)
    if (half.checks > 0) properties.set(Property.TRANSACTION_CHECKS, String(half.checks))
    const sysFlag = (record.sysFlag & ~SysFlag.TRANSACTION_MASK) | SysFlag.TRANSACTION_COMMIT
    const committed = { ...record, sysFlag, preparedTransactionOffset: commitLogOffset }
    await writer.putCopy(committed, properties, {
      delayMs: delayOf(rules, properties, clock.wallMs()),
      replaces: commitLogOffset,
    })
  }

  #isLate(half: WaitingEntry, { bornTimestamp }: MessageRecord, properties: Properties): boolean {
    const { rules, messageClock, clock } = this.#parts
    if (!properties.has(Property.CHECK_IMMUNITY_SECONDS)) return false
    // The time of birth misses what `advanceTime` has added since, and the time of the first check does not.
    const isCheckDue = half.checks > 0 || messageClock.nowMs() > half.dueAtMs
    return isCheckDue || clock.wallMs() - bornTimestamp > firstCheckMs(rules, properties)
  }

  /** Only a check that is really sent counts towards the limit, so the producers may be away for any length of time. */
  async check(half: WaitingEntry): Promise<void> {
    const { rules, store, producers, messageClock } = this.#parts
    const { commitLogOffset } = half
    const record = store.lookup.recordOf(half)
    if (half.checks >= rules.transactionCheckMax) return this.#giveUp(record, half.checks)

    const group = decodeProperties(record.properties).get(Property.PRODUCER_GROUP) ?? ''
    const candidates = producers.inGroup(group, record.topic)
    const producer = candidates[half.checks % candidates.length]
    if (!producer)
      return void this.#unchecked.set(group, (this.#unchecked.get(group) ?? new Set<number>()).add(commitLogOffset))

    const checks = half.checks + 1
    const postponed = store.changeState({
      type: 'postpone',
      commitLogOffset,
      dueAtMs: messageClock.nowMs() + rules.transactionCheckInterval,
      checks,
    })
    this.#parts.events.emit('checked', record, producer.clientId, checks)
    // If this check is lost, the next one asks again.
    producer.connection
      .callOneway('checkTransaction', checkRequest(record, checks), CHECK_TIMEOUT_MS)
      .catch(() => undefined)
    await postponed
  }

  /** Makes the half messages that waited for a producer of this group due again, and returns whether there were any. */
  checkAgain(group: string): boolean {
    const { store } = this.#parts
    for (const offset of this.#unchecked.get(group) ?? []) store.waiting.offerAgain(offset)
    return this.#unchecked.delete(group)
  }

  /** Does the same for every group, since a change of rights may let any producer publish again. */
  checkAllAgain(): void {
    for (const group of this.#unchecked.keys()) this.checkAgain(group)
  }

  clear(): void {
    this.#unchecked.clear()
    this.#parts.faults.clear()
  }

  async #giveUp(record: MessageRecord, checks: number): Promise<void> {
    const properties = decodeProperties(record.properties)
    removeDelayAndTransaction(properties)
    const copy = { ...record, topic: UNDECIDED_TOPIC, queueId: 0, sysFlag: record.sysFlag & ~SysFlag.TRANSACTION_MASK }
    await this.#parts.writer.putCopy(copy, properties, { replaces: record.commitLogOffset })
    const what = `A transaction for ${record.topic} was undecided after ${checks} checks`
    this.#parts.logger.warn({}, `${what}; its message is now in ${UNDECIDED_TOPIC}`)
  }
}

function checkRequest(record: MessageRecord, checks: number): RequestOf<'checkTransaction'> {
  const { commitLogOffset, queueOffset, topic } = record
  const properties = decodeProperties(record.properties)
  const counted = encodeProperties(properties.set(Property.TRANSACTION_CHECKS, String(checks)))
  const fitting = Buffer.byteLength(counted) > PROPERTIES_BYTES_MAX ? record.properties : counted
  const asked = { ...record, properties: fitting, sysFlag: record.sysFlag & ~SysFlag.TRANSACTION_MASK }

  const msgId = properties.get(Property.UNIQUE_ID)
  const offsetMsgId = offsetMessageId(record.storeHost, commitLogOffset)
  return {
    commitLogOffset,
    tranStateTableOffset: queueOffset,
    msgId,
    transactionId: msgId,
    offsetMsgId,
    topic,
    record: encodeRecord(asked),
  }
}
