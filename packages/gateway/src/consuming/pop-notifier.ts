import type { BrokerAddress, ClusterCalls } from '@skiffmq/client/internal'
import { messageOf, Refusal, refusalCode, ResponseCode, type RequestOf } from '@skiffmq/protocol'
import { CallFailure } from '@skiffmq/remoting'
import type { Cancel, Clock } from '@skiffmq/runtime'

const LONG_POLL_MS = 20_000
const LONG_POLL_TIMEOUT_MS = LONG_POLL_MS + 5000
const RETRY_DELAY_MS = 250

/** A subscription is a group, a topic and a filter. */
export type Subscription = Pick<RequestOf<'awaitPop'>, 'group' | 'topic' | 'expressionType' | 'subString'>

interface PopNotifierOptions {
  subscription: Subscription
  calls: Pick<ClusterCalls, 'at'>
  clock: Clock
}

/** Long-polls a topic's brokers, to learn which has something to pop for one subscription. */
export class PopNotifier {
  readonly #options: PopNotifierOptions
  /** These brokers have reported messages. The first is the next to be popped. */
  readonly #ready = new Set<string>()
  readonly #polling = new Set<string>()
  /** This says why a broker could not be reached, until it is polled again. */
  readonly #problems = new Map<string, string>()
  readonly #waiters = new Set<() => void>()
  #lastUsedMs: number

  constructor(options: PopNotifierOptions) {
    this.#options = options
    this.#lastUsedMs = options.clock.nowMs()
  }

  get idleMs(): number {
    return this.#options.clock.nowMs() - this.#lastUsedMs
  }

  /** Returns in turn each of these brokers that has reported messages, and starts a long poll on the others. */
  nextReadyBroker(brokers: readonly BrokerAddress[]): BrokerAddress | undefined {
    this.#lastUsedMs = this.#options.clock.nowMs()
    const byKey = new Map(brokers.map((broker) => [keyOf(broker), broker]))
    for (const [key, broker] of byKey) if (!this.#ready.has(key) && !this.#polling.has(key)) void this.#poll(broker)
    const next = [...this.#ready].find((key) => byKey.has(key))
    if (next === undefined) return undefined
    this.#ready.delete(next)
    this.#ready.add(next)
    return byKey.get(next)
  }

  /** Call this when a pop on the broker has brought nothing, so that it is long-polled again. */
  markNotReady(broker: BrokerAddress): void {
    this.#ready.delete(keyOf(broker))
  }

  /** Says what is wrong with the brokers if none of them can be reached. */
  describeOutage(brokers: readonly BrokerAddress[]): string | undefined {
    const problems = brokers.flatMap((broker) => this.#problems.get(keyOf(broker)) ?? [])
    return problems.length === brokers.length ? problems.join('; ') : undefined
  }

  /** Resolves when a long poll ends, when the time is up, or when the signal aborts. */
  waitForChange(limitMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel()
        this.#waiters.delete(wake)
        signal.removeEventListener('abort', wake)
        resolve()
      }
      const cancel: Cancel = this.#options.clock.after(limitMs, wake)
      this.#waiters.add(wake)
      signal.addEventListener('abort', wake)
    })
  }

  async #poll(broker: BrokerAddress): Promise<void> {
    const { subscription, calls } = this.#options
    const key = keyOf(broker)
    this.#polling.add(key)
    this.#problems.delete(key)
    const isReady = await calls
      .at(broker.address, 'awaitPop', { ...subscription, pollTime: LONG_POLL_MS, grpc: true }, LONG_POLL_TIMEOUT_MS)
      .then(
        ({ hasMsg }) => hasMsg,
        // A broker that refuses counts as ready, so that the pop gets the same refusal and passes it to the client.
        (error: unknown) => isRefusalForClient(error) || this.#waitAfterFailure(broker, error),
      )
    this.#polling.delete(key)
    if (isReady) this.#ready.add(key)
    for (const wake of this.#waiters) wake()
  }

  #waitAfterFailure(broker: BrokerAddress, error: unknown): Promise<false> {
    if (error instanceof CallFailure || refusalCode(error) === ResponseCode.SERVICE_NOT_AVAILABLE)
      this.#problems.set(keyOf(broker), `${broker.brokerName}: ${messageOf(error)}`)
    return new Promise((resolve) => {
      // Unlike `after`, `every` does not keep the process alive.
      const cancel = this.#options.clock.every(RETRY_DELAY_MS, () => {
        cancel()
        resolve(false)
      })
    })
  }
}

/** What an old master has said, or has yet to say, tells nothing of the new one, which has another address. */
function keyOf({ brokerName, address }: BrokerAddress): string {
  return `${brokerName} ${address}`
}

/** The client is not told about a broker that is down, is a slave or has lost the topic, since another broker may serve it. */
export function isRefusalForClient(error: unknown): boolean {
  const brokerFaults: number[] = [ResponseCode.TOPIC_NOT_EXIST, ResponseCode.SERVICE_NOT_AVAILABLE]
  return error instanceof Refusal && !brokerFaults.includes(error.code)
}
