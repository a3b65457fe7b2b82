import { messageOf, quote, Refusal, ResponseCode, type Queue } from '@skiffmq/protocol'
import { rulesOutEffect, type Receiver } from '@skiffmq/remoting'
import type { Cancel } from '@skiffmq/runtime'
import { SkiffError, type Attempt } from '../errors.ts'
import { errorCodeOf } from '../routes/name-servers.ts'
import type { LatencyGauge } from '../selection/adaptive.ts'
import type { AttemptEnd } from '../selection/fault-tolerance.ts'
import type { SelectionInput } from '../selection/selectors.ts'
import { TimersUnsupported } from '../transport/tcp.ts'
import type { SendReply, Transport } from '../transport/transport.ts'
import type { FaultStrategy } from './fault-strategy.ts'
import { HEDGE_AFTER_SHARE, type HedgedAttempt } from './hedging.ts'
import type { ProducerSettings } from './options.ts'
import type { Outgoing } from './outgoing.ts'
import type { SendContext, SendHooks, SendMode, SendResult } from './types.ts'

const REMEDIES = {
  ABORTED: '',
  REFUSED: '',
  TIMEOUT: ' Check the brokers with skiffmq status, or raise timeoutMs.',
  UNREACHABLE: ' Check that the brokers are up (skiffmq status), and that this machine can reach those addresses.',
}

export interface AttemptParts {
  settings: ProducerSettings
  strategy: FaultStrategy
  transport: Transport
  bornHost: string
}

export interface AttemptOwner {
  readonly outgoing: Outgoing
  readonly mode: SendMode
  readonly timeoutMs: number
  summarizeAttempts(): Attempt[]
  /** Returns undefined if the send has no retry left. */
  nextSelection(): SelectionInput | undefined
  /** Runs `action` in the asynchronous context of the code that called `send`. */
  inCallerContext(action: () => void): void
  onAttemptOverdue(attempt: SendAttempt): void
  onAttemptEnd(attempt: SendAttempt): void
}

/** One try at one broker. It calls the hooks and the transport, and reports the outcome to the fault strategy. */
export class SendAttempt implements Receiver<SendReply | undefined>, HedgedAttempt {
  readonly queue: Queue
  readonly address: string
  /** This is the attempt that the same send made before this one. */
  readonly previous: SendAttempt | undefined
  /** This is set once the broker has stored the message. A one-way attempt never has a result. */
  result: SendResult | undefined
  error: Error | undefined
  /** The attempt is still open, but the send has stopped waiting for it and may start another. */
  isOverdue = false
  startedAtMs = 0
  hedgeIndex = -1
  cancelHedge: Cancel | undefined
  readonly #parts: AttemptParts
  readonly #owner: AttemptOwner
  readonly #hookContext: SendContext | undefined
  #timeoutMs = 0
  #gauge: LatencyGauge | undefined
  #ended: Attempt | undefined

  constructor(parts: AttemptParts, owner: AttemptOwner, queue: Queue, address: string, previous?: SendAttempt) {
    const { before, after } = parts.settings.hooks
    this.queue = queue
    this.address = address
    this.previous = previous
    this.#parts = parts
    this.#owner = owner
    this.#hookContext = before || after ? this.#createHookContext() : undefined
  }

  /** The attempt may have failed, and its owner been told, by the time that this returns. */
  start(nowMs: number, timeoutMs: number, mayHedge: boolean): void {
    const { transport, strategy } = this.#parts
    const { outgoing, mode } = this.#owner
    const { address, queue } = this
    this.#timeoutMs = timeoutMs
    this.startedAtMs = strategy.latencyClock.at(nowMs)
    if (this.#hookContext) {
      this.#callHook('before')
      if (this.#ended) return // The hook aborted the send.
      this.startedAtMs = strategy.latencyClock.nowMs()
    }
    if (mode === 'oneway') return transport.sendOneway(address, outgoing, queue.queueId, timeoutMs, this)

    strategy.faults.onRequest(queue.brokerName, this.startedAtMs)
    this.#gauge = strategy.adaptive?.gaugeOf(queue.brokerName)
    this.#gauge?.onRequest(this.startedAtMs)
    if (mayHedge) strategy.hedging?.add(this, timeoutMs)
    transport.send(address, outgoing, queue.queueId, timeoutMs, this)
  }

  get hedgeAfterMs(): number {
    return this.#owner.timeoutMs * HEDGE_AFTER_SHARE
  }

  get isOpen(): boolean {
    return this.#ended === undefined
  }

  summary(): Attempt {
    const { brokerName, queueId } = this.queue
    return this.#ended ?? { brokerName, queueId, outcome: 'pending', latencyMs: this.#elapsedMs() }
  }

  nextSelection(): SelectionInput | undefined {
    return this.#owner.nextSelection()
  }

  onOverdue(countsAsFailure: boolean): void {
    const { strategy } = this.#parts
    this.isOverdue = true
    if (countsAsFailure) strategy.record(this.queue, this.startedAtMs, 'failed', strategy.latencyClock.nowMs())
    this.#owner.onAttemptOverdue(this)
  }

  /** The caller has aborted the send. What the broker does from now on does not count against it. */
  abandon(error: Error): void {
    if (!this.#end('pending', undefined, 'abandoned')) return
    this.error = error
    this.#callHook('after')
  }

  /** A one-way attempt has no reply. It ends here once it has left. */
  onReply(reply?: SendReply): void {
    const code = reply && (reply.status === 'SEND_OK' ? ResponseCode.SUCCESS : ResponseCode[reply.status])
    if (!this.#end('ok', code, reply ? 'ok' : 'sent')) return
    this.result = reply && {
      status: reply.status,
      messageId: this.#owner.outgoing.messageId,
      offsetMessageId: reply.offsetMessageId,
      queue: reply.queueId === this.queue.queueId ? this.queue : { ...this.queue, queueId: reply.queueId },
      queueOffset: reply.queueOffset,
      attempts: this.#owner.summarizeAttempts(),
    }
    this.#callHook('after')
    this.#owner.onAttemptEnd(this)
  }

  onFailure(error: unknown): void {
    const outcome = error instanceof Refusal ? 'refused' : 'failed'
    // The deadline also runs while this process is stalled. If that took most of the time, the broker is not to blame.
    const wasStalled = errorCodeOf(error) === 'TIMEOUT' && this.#elapsedMs() < this.#timeoutMs / 2
    const end = wasStalled || error instanceof TimersUnsupported ? 'abandoned' : outcome
    if (!this.#end(outcome, error instanceof Refusal ? error.code : undefined, end)) return
    this.error = error instanceof Error ? error : new Error(messageOf(error))
    this.#callHook('after')
    this.#owner.onAttemptEnd(this)
  }

  /** Returns false if the attempt had ended already. The caller sees `outcome`, and fault avoidance records `forAvoidance`. */
  #end(outcome: Attempt['outcome'], code: number | undefined, forAvoidance: AttemptEnd): boolean {
    if (this.#ended) return false
    const { strategy } = this.#parts
    const { brokerName, queueId } = this.queue
    const nowMs = strategy.latencyClock.nowMs()
    this.#ended = { brokerName, queueId, outcome, code, latencyMs: nowMs - this.startedAtMs }
    this.#gauge?.onEnd(this.startedAtMs, nowMs, forAvoidance === 'ok')
    strategy.hedging?.remove(this)
    strategy.record(this.queue, this.startedAtMs, forAvoidance, nowMs)
    return true
  }

  #elapsedMs(): number {
    return this.#parts.strategy.latencyClock.nowMs() - this.startedAtMs
  }

  #createHookContext(): SendContext {
    const { settings, bornHost } = this.#parts
    const { outgoing, mode } = this.#owner
    const { message, messages = [message], messageId, type } = outgoing
    const { queue, address: brokerAddress } = this
    return { message, messages, messageId, type, group: settings.group, mode, bornHost, brokerAddress, queue }
  }

  #callHook(name: keyof SendHooks): void {
    const context = this.#hookContext
    if (!context) return
    const { hooks, logger } = this.#parts.settings
    context.result = this.result
    context.error = this.error
    this.#owner.inCallerContext(() => {
      // The executor runs at once, and turns a throw and an async hook's rejection into the same thing.
      new Promise((resolve) => resolve(hooks[name]?.(context))).catch((err: unknown) => {
        logger.warn({ err }, `The ${name} hook failed: ${messageOf(err)}`)
      })
    })
  }
}

export function sendError(
  code: keyof typeof REMEDIES,
  topic: string,
  attempts: readonly SendAttempt[],
  cause: unknown,
): SkiffError {
  const problem = `Sending to ${quote(topic)} ${code === 'ABORTED' ? 'was aborted' : 'failed'}.`
  const mayBeStored = attempts.some(({ error }) => !rulesOutEffect(error))
  const details = attempts.map(({ queue, address, error }, index) => {
    const outcome = error ? messageOf(error).replace(/\.$/, '') : 'no answer yet'
    return ` Attempt ${index + 1}, ${queue.brokerName} at ${address}: ${outcome}.`
  })
  const message =
    problem + details.join('') + (mayBeStored ? ' The message may have been stored.' : '') + REMEDIES[code]
  return new SkiffError(code, message, { attempts: attempts.map((attempt) => attempt.summary()), mayBeStored, cause })
}
