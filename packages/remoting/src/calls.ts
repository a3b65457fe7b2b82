import { messageOf, Refusal, type Command, type Payload } from '@skiffmq/protocol'
import type { Cancel, Clock } from '@skiffmq/runtime'

const ID_MAX = 0x7fffffff
const FIRST_SLOTS = 16

/** A call got no usable reply. A reply with an error code is a `Refusal` instead. */
export class CallFailure extends Error {
  override readonly name = 'CallFailure'
  readonly reason: 'unreachable' | 'timeout'
  /** This is false if the request certainly never left this process. */
  readonly mayHaveArrived: boolean

  constructor(reason: CallFailure['reason'], message: string, details: { mayHaveArrived: boolean; cause?: unknown }) {
    super(message, details.cause === undefined ? {} : { cause: details.cause })
    this.reason = reason
    this.mayHaveArrived = details.mayHaveArrived
  }

  static timeout(timeoutMs: number, mayHaveArrived: boolean): CallFailure {
    const awaited = mayHaveArrived ? 'answer' : 'connection'
    return new CallFailure('timeout', `no ${awaited} within ${Math.round(timeoutMs)} ms`, { mayHaveArrived })
  }
}

/** Only a refusal, or a request that never left this process, rules out that the server has carried a request out. */
export function rulesOutEffect(error: unknown): boolean {
  return error instanceof Refusal || (error instanceof CallFailure && !error.mayHaveArrived)
}

/** It is told how a call ended. Exactly one of its methods is called, once, and neither may throw. */
export interface Receiver<Reply> {
  onReply(reply: Reply): void
  /** The error is a `Refusal` or a `CallFailure`, unless the request could not be encoded. */
  onFailure(error: unknown): void
}

type ReplyDecoder<Reply> = Pick<Command<never, Reply>, 'decodeReply'>

/** A call that awaits its reply. It is a class, because after one burst V8 would allocate a literal in its old space. */
export class PendingCall<Reply = unknown> {
  id = 0
  deadlineMs = 0
  /** This is how many bytes the connection had received when the call was made. */
  receivedBytes = 0
  readonly timeoutMs: number
  readonly receiver: Receiver<Reply>
  readonly #decoder: ReplyDecoder<Reply>

  constructor(decoder: ReplyDecoder<Reply>, timeoutMs: number, receiver: Receiver<Reply>) {
    this.#decoder = decoder
    this.timeoutMs = timeoutMs
    this.receiver = receiver
  }

  answer(payload: Payload): void {
    let reply: Reply
    try {
      reply = this.#decoder.decodeReply(payload)
    } catch (cause) {
      return this.receiver.onFailure(cause instanceof Refusal ? cause : unreadable(cause))
    }
    this.receiver.onReply(reply)
  }
}

function unreadable(cause: unknown): CallFailure {
  return new CallFailure('unreachable', `the reply is unreadable: ${messageOf(cause)}`, { mayHaveArrived: true, cause })
}

/**
 * Holds the calls that await a reply, by their `opaque` id, with one timer for all their deadlines. It is not a Map,
 * because a Map in V8's old space leaves a dead table there every few calls, which doubled the 99th percentile of a send.
 */
export class PendingCalls<Call extends { id: number; deadlineMs: number }> {
  readonly #clock: Clock
  readonly #onTimeout: (call: Call) => void
  /** The length is a power of two, so that the low bits of an id give its slot. */
  #slots = emptySlots<Call>(FIRST_SLOTS)
  #size = 0
  #lastId = 0
  /** No deadline is earlier than this. A reply leaves the timer as it is, so most calls never touch it. */
  #timerDueMs = Infinity
  #cancelTimer: Cancel | undefined

  /** A call has been removed by the time that it is given to `onTimeout`. */
  constructor(clock: Clock, onTimeout: (call: Call) => void) {
    this.#clock = clock
    this.#onTimeout = onTimeout
  }

  get size(): number {
    return this.#size
  }

  /** Returns the id for the next `add`. Ids only rise until they wrap around, so a late reply matches no newer call. */
  nextId(): number {
    if (2 * this.#size >= this.#slots.length) this.#grow()
    do this.#lastId = (this.#lastId + 1) & ID_MAX
    while (this.#slots[this.#slotOf(this.#lastId)])
    return this.#lastId
  }

  add(call: Call): void {
    this.#slots[this.#slotOf(call.id)] = call
    this.#size++
    if (call.deadlineMs < this.#timerDueMs) this.#setTimer(call.deadlineMs)
  }

  take(id: number): Call | undefined {
    const slot = this.#slotOf(id)
    const call = this.#slots[slot]
    if (call?.id !== id) return undefined
    this.#slots[slot] = undefined
    this.#size--
    return call
  }

  /** Removes every call and stops the timer. The oldest call comes first. */
  takeAll(): Call[] {
    const calls = this.#slots.filter((call) => call !== undefined).sort((a, b) => a.id - b.id)
    for (const { id } of calls) this.take(id)
    this.#setTimer(Infinity)
    return calls
  }

  #setTimer(dueMs: number): void {
    this.#cancelTimer?.()
    this.#timerDueMs = dueMs
    this.#cancelTimer =
      dueMs === Infinity ? undefined : this.#clock.after(dueMs - this.#clock.nowMs(), () => this.#expire())
  }

  #expire(): void {
    const nowMs = Math.max(this.#clock.nowMs(), this.#timerDueMs)
    const expired: Call[] = []
    let nextDueMs = Infinity
    for (const call of this.#slots) {
      if (!call) continue
      if (call.deadlineMs <= nowMs) expired.push(call)
      else nextDueMs = Math.min(nextDueMs, call.deadlineMs)
    }
    this.#setTimer(nextDueMs)
    expired.sort((a, b) => a.deadlineMs - b.deadlineMs || a.id - b.id)
    for (const call of expired) if (this.take(call.id)) this.#onTimeout(call)
  }

  #slotOf(id: number): number {
    return id & (this.#slots.length - 1)
  }

  #grow(): void {
    const old = this.#slots
    this.#slots = emptySlots(2 * old.length)
    for (const call of old) if (call) this.#slots[this.#slotOf(call.id)] = call
  }
}

function emptySlots<Call>(length: number): (Call | undefined)[] {
  return Array.from({ length }, () => undefined)
}
