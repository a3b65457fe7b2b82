import {
  decodeProperties,
  isTransactionPrepared,
  KiB,
  MiB,
  Property,
  propertyIn,
  Refusal,
  ResponseCode,
  responseName,
  type MessageContent,
  type ReplyOf,
  type SendFault,
} from '@skiffmq/protocol'
import type { Clock } from '@skiffmq/runtime'
import type { Events } from '../events.ts'
import { diskFull } from '../put/message-writer.ts'
import type { Chaos } from './chaos.ts'
import { FaultList } from './fault-list.ts'

/** A dropped reply keeps its whole request in memory, so it is forgotten once its sender has most likely given up. */
const DROPPED_REPLY_MS = 60_000
/** This bounds the sends that are being delayed, and separately those whose replies are dropped. */
const WAITING_BYTES_MAX = 256 * MiB
const SEND_OVERHEAD_BYTES = 2 * KiB
const STORED_STATUSES = ['FLUSH_DISK_TIMEOUT', 'FLUSH_SLAVE_TIMEOUT', 'SLAVE_NOT_AVAILABLE'] as const

interface Effect {
  /** The send waits this long before it is stored or refused. */
  delayMs?: number
  /** The send is refused, and not stored. */
  refusal?: Refusal
  /** The send is stored, and answered with this status. */
  status?: ReplyOf<'send'>['status']
  /** The send is stored, and not answered. */
  dropsReply?: boolean
}

type FaultName = Exclude<SendFault['action'], 'drop-verdicts'>
type FaultNamed<Name extends FaultName> = Extract<SendFault, { action: Name }>

/**
 * The effect of each row of `SEND_FAULTS` in protocol/src/controls/controls.ts. They are combined in this order. Once one
 * refuses a send, the later ones are skipped, and that send does not count towards their `times`.
 */
const EFFECTS: { [Name in FaultName]: (fault: FaultNamed<Name>, brokerName: string) => Effect } = {
  slow: ({ ms }) => ({ delayMs: ms }),
  reject(fault, brokerName) {
    const code = typeof fault.code === 'string' ? ResponseCode[fault.code] : fault.code
    const status = STORED_STATUSES.find((name) => ResponseCode[name] === code)
    if (status) return { status }
    const remark = `${brokerName} was told to reject sends with ${responseName(code)}. Heal it to end that.`
    return { refusal: new Refusal(code, remark) }
  },
  'fill-disk': (_, brokerName) => ({ refusal: diskFull(brokerName) }),
  'drop-replies': () => ({ dropsReply: true }),
}

interface Parts {
  name: string
  chaos: Chaos | undefined
  events: Events
  clock: Clock
}

/** Applies the faults that are set on a broker's sends. Faults of different kinds add up. */
export class SendFaults {
  readonly list: FaultList
  readonly #parts: Parts
  /** Each function ends one delay early. With true the send continues, and with false it is forgotten. */
  readonly #delays = new Set<(goOn: boolean) => void>()
  #delayedBytes = 0
  /** Each function releases one dropped reply. With true it is sent, and with false forgotten. The oldest is first. */
  readonly #droppedReplies = new Set<(answers: boolean) => void>()
  #droppedBytes = 0

  constructor(parts: Parts) {
    this.#parts = parts
    this.list = new FaultList(parts.name)
  }

  /** Ends every fault. Sends that are being delayed continue at once, or are lost as in a crash. */
  clear(delayed: 'go on' | 'are lost'): void {
    this.list.endAll()
    for (const end of this.#delays) end(delayed === 'go on')
    if (delayed === 'are lost') for (const end of this.#droppedReplies) end(false)
  }

  /** A reset calls this. Otherwise a waiting sender would time out and retry, and its message would reach the next test. */
  sendDroppedReplies(): void {
    for (const end of this.#droppedReplies) end(true)
  }

  get isEmpty(): boolean {
    return this.list.isEmpty && !this.#parts.chaos
  }

  /** `isRetried` says that the sender is known to try again by itself after a busy answer. */
  async apply<Sent extends Pick<ReplyOf<'send'>, 'status'>>(
    topic: string,
    messages: readonly MessageContent[],
    store: () => Promise<Sent>,
    isRetried = false,
  ): Promise<Sent> {
    // The effect is decided on arrival, so that `times` counts sends in the order in which they came.
    const effect: Effect = {}
    for (const name of Object.keys(EFFECTS) as FaultName[]) {
      if (!effect.refusal) Object.assign(effect, this.#takeEffect(name, topic, messages))
    }

    const { delayMs, refusal, status, dropsReply } = effect
    const bytes = messages.reduce(
      (sum, { body, properties }) => sum + body.length + properties.length,
      SEND_OVERHEAD_BYTES,
    )
    if (delayMs !== undefined) await this.#delay(delayMs, bytes)
    if (refusal) throw refusal
    const stored = await this.#storeWithChaos(topic, messages, store, isRetried)
    const sent = { ...stored, status: status ?? stored.status }
    return dropsReply ? this.#dropReply(sent, bytes) : sent
  }

  /** Chaos must let every send succeed, though many clients retry neither a refusal nor a timeout. */
  async #storeWithChaos<Sent>(
    topic: string,
    messages: readonly MessageContent[],
    store: () => Promise<Sent>,
    isRetried: boolean,
  ): Promise<Sent> {
    const { name, chaos, events } = this.#parts
    const [first] = messages
    // A second half message would get no verdict, and a refused one is not sent again.
    if (!chaos || !first || isTransactionPrepared(decodeProperties(first.properties))) return store()
    const { seed } = chaos
    // The retry of an ordered send could be overtaken by the next.
    const mayRefuse = isRetried && propertyIn(first.properties, Property.ORDERING_KEY) === undefined
    if (mayRefuse && chaos.picks('reject', topic, first) && (await chaos.claim('reject', topic, first))) {
      events.emit('faultHit', { fault: 'reject', seed }, { kind: 'send', topic, messages })
      throw new Refusal(ResponseCode.SYSTEM_BUSY, `${name} is busy, by chaos with the seed ${seed}. Send it again.`)
    }
    if (!chaos.picks('drop-replies', topic, first)) return store()
    // A lost reply and the client's retry leave two copies. The broker makes both, so that no deadline is used up.
    events.emit('faultHit', { fault: 'drop-replies', seed }, { kind: 'send', topic, messages })
    const [, retried] = await Promise.all([store(), store()])
    return retried
  }

  #dropReply<Sent>(sent: Sent, bytes: number): Promise<Sent> {
    for (const end of this.#droppedReplies) {
      if (this.#droppedBytes <= WAITING_BYTES_MAX) break
      end(false)
    }
    this.#droppedBytes += bytes
    return new Promise((resolve) => {
      const end = (answers: boolean): void => {
        this.#droppedReplies.delete(end)
        this.#droppedBytes -= bytes
        cancel()
        if (answers) resolve(sent)
      }
      // This timer fires only once. It uses `every` because `after` would keep the process alive.
      const cancel = this.#parts.clock.every(DROPPED_REPLY_MS, () => end(false))
      this.#droppedReplies.add(end)
    })
  }

  /** Finds the fault of this kind for the send, counts the hit, and returns its effect. */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- It ties the fault to its effect's type.
  #takeEffect<Name extends FaultName>(
    name: Name,
    topic: string,
    messages: readonly MessageContent[],
  ): Effect | undefined {
    const fault = this.list.take(name, topic, messages)
    if (!fault) return undefined
    this.#parts.events.emit('faultHit', { fault: name }, { kind: 'send', topic, messages })
    return EFFECTS[name](fault, this.#parts.name)
  }

  #delay(ms: number, bytes: number): Promise<void> {
    if (this.#delayedBytes > WAITING_BYTES_MAX) {
      const remark = `${this.#parts.name} is delaying ${WAITING_BYTES_MAX / MiB} MiB of sends already. Send less, or heal it.`
      throw new Refusal(ResponseCode.SYSTEM_BUSY, remark)
    }
    this.#delayedBytes += bytes
    return new Promise((resolve) => {
      const end = (goOn: boolean): void => {
        cancel()
        this.#delays.delete(end)
        this.#delayedBytes -= bytes
        if (goOn) resolve()
      }
      // Timers may fire a little early, and whoever asks for 550 ms means at least that.
      const cancel = this.#parts.clock.after(ms + 1, () => end(true))
      this.#delays.add(end)
    })
  }
}
