import {
  Property,
  quote,
  readRecallHandle,
  Refusal,
  ResponseCode,
  type Properties,
  type RecallHandle,
  type Rules,
} from '@skiffmq/protocol'
import { BoundedMap } from '@skiffmq/runtime'
import type { Store } from '@skiffmq/store'
import type { Events } from '../events.ts'
import { findWaitingById } from '../put/message-ids.ts'
import { illegal } from '../put/message-limits.ts'
import { endOfTimerStep, timerOf } from '../put/waits.ts'
import type { Topics } from '../topics/topics.ts'

/** Each recall takes two keys. */
const KEYS_MAX = 200_000

interface Parts {
  name: string
  rules: Rules
  topics: Pick<Topics, 'get'>
  store: Pick<Store, 'waiting' | 'lookup' | 'changeState' | 'writePending' | 'sync'>
  events: Events
  messageClock: { nowMs(): number }
}

/** Recalls delayed messages. If a send was retried, a copy may still be on its way, and is refused when it arrives. */
export class Recalls {
  readonly #parts: Parts
  /** This need not be stored, since the sends that are on their way end with the process too. */
  readonly #recalled = new BoundedMap<string, true>(KEYS_MAX)

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Returns the message's id. A recall succeeds whenever this broker will not deliver the message, so it may be repeated. */
  async recall(topic: string, recallHandle: string): Promise<string> {
    const { name, rules, topics, store, events } = this.#parts
    if (rules.recallMessageEnable === undefined)
      throw new Refusal(ResponseCode.REQUEST_CODE_NOT_SUPPORTED, 'A recall needs RocketMQ 5.3.2 or later.')
    if (!rules.recallMessageEnable)
      throw new Refusal(ResponseCode.NO_PERMISSION, `Recalls are off on ${name}. Set recallMessageEnable=true.`)
    topics.get(topic)
    const handle = readRecallHandle(recallHandle, topic)
    if (handle.brokerName !== name) {
      const remark = `The recall handle is for the broker ${quote(handle.brokerName)}, not ${name}. Send it there.`
      throw new Refusal(ResponseCode.ILLEGAL_OPERATION, remark)
    }
    await this.#drop(handle)
    // A broker that lost the recall in a power cut would deliver the message, and no slave could take that back.
    await store.sync()
    events.emit('reliedOn', 'recallMessageEnable', topic)
    return handle.messageId
  }

  async #drop({ topic, messageId, dueAtMs }: RecallHandle): Promise<void> {
    const { rules, store, messageClock } = this.#parts
    const keys = [this.#keyOf(topic, messageId), this.#keyOf(topic, messageId, dueAtMs)]
    for (const key of keys) this.#recalled.set(key, true)
    // A copy may have arrived or fallen due in this turn of the event loop, and not be written yet.
    store.writePending()
    const waiting = findWaitingById(store, 'delay', topic, messageId).flatMap(
      (offset) => store.waiting.find(offset) ?? [],
    )
    for (const message of waiting) this.#parts.events.emit('withdrawn', 'recalled', store.lookup.recordOf(message))
    await Promise.all(
      waiting.map(({ commitLogOffset }) => store.changeState({ type: 'settle', commitLogOffset, isRecall: true })),
    )
    if (waiting.length > 0 || messageClock.nowMs() < dueAtMs) return
    // After `advanceTime` the message can have been delivered as soon as it was sent, so the search starts that early.
    const fromMs = dueAtMs - (rules.timerMaxDelaySec ?? 0) * 1000 - (rules.timerPrecisionMs ?? 0)
    const search = { topic, key: messageId, fromMs, toMs: Infinity, count: 1, bytes: 0 }
    if ((await store.lookup.byKey(search)).length === 0) return
    for (const key of keys) this.#recalled.delete(key)
    throw new Refusal(ResponseCode.ILLEGAL_OPERATION, 'The message has been delivered, so it is too late to recall it.')
  }

  /** A message with another delivery time is no copy. One with a delay may be, since that counts from its arrival. */
  checkNotRecalled(topic: string, properties: Properties): void {
    const timer = timerOf(properties)
    if (timer === undefined) return
    const dueAtMs = timer === Property.DELIVER_AT ? Number(properties.get(timer)) : undefined
    if (this.#recalled.has(this.#keyOf(topic, properties.get(Property.UNIQUE_ID) ?? '', dueAtMs)))
      throw illegal('The message has been recalled, so this copy of it is not stored. Give a new message a new id.')
  }

  clear(): void {
    this.#recalled.clear()
  }

  /** A broker's handle has the rounded time, and a gateway's has the one that was asked for. */
  #keyOf(topic: string, messageId: string, dueAtMs?: number): string {
    return `${topic} ${messageId} ${dueAtMs === undefined ? '' : endOfTimerStep(this.#parts.rules, dueAtMs)}`
  }
}
