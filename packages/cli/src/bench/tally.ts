import { createHistogram } from 'node:perf_hooks'
import type { SendResult, SkiffError } from '@skiffmq/client'

export interface Totals {
  seconds: number
  acknowledged: number
  failed: number
  perSecond: number
  /** Of the acknowledged. */
  latencyMs: Record<'p50' | 'p90' | 'p99' | 'p999' | 'max', number>
  /** Acknowledged, by broker. */
  brokers: Record<string, number>
  /** Failed, by code. */
  errors: Record<string, number>
}

/** What became of the sends. Its size does not depend on how many there were. */
export class Tally {
  acknowledged = 0
  failed = 0
  firstError: SkiffError | undefined
  readonly #latencyUs = createHistogram({ figures: 3 })
  readonly #brokers = new Map<string, number>()
  readonly #errors = new Map<string, number>()

  acknowledge({ queue }: Pick<SendResult, 'queue'>, latencyMs: number): void {
    this.acknowledged++
    this.#latencyUs.record(Math.max(1, Math.round(latencyMs * 1000)))
    this.#brokers.set(queue.brokerName, (this.#brokers.get(queue.brokerName) ?? 0) + 1)
  }

  fail(error: SkiffError): void {
    this.failed++
    this.firstError ??= error
    this.#errors.set(error.code, (this.#errors.get(error.code) ?? 0) + 1)
  }

  percentileMs(percent: number): number {
    return Number((this.#latencyUs.percentile(percent) / 1000).toPrecision(3))
  }

  summary(elapsedMs: number): Totals {
    const at = (percent: number): number => this.percentileMs(percent)
    return {
      seconds: Math.round(elapsedMs) / 1000,
      acknowledged: this.acknowledged,
      failed: this.failed,
      perSecond: Math.round((this.acknowledged * 10_000) / elapsedMs) / 10,
      latencyMs: { p50: at(50), p90: at(90), p99: at(99), p999: at(99.9), max: at(100) },
      brokers: Object.fromEntries([...this.#brokers].sort(([a], [b]) => (a < b ? -1 : 1))),
      errors: Object.fromEntries(this.#errors),
    }
  }
}
