import type { BrokerOrder } from '@skiffmq/protocol'

/** What each broker has still to be told about time. One that is down hears of it when it is back. */
export class Timekeeper {
  readonly #owedMs = new Map<string, number>()
  #retryOrder: BrokerOrder | undefined

  advance(brokerNames: readonly string[], ms: number): void {
    for (const name of this.#owedMs.keys()) if (!brokerNames.includes(name)) this.#owedMs.delete(name)
    for (const name of brokerNames) this.#owedMs.set(name, (this.#owedMs.get(name) ?? 0) + ms)
  }

  setRetryDelays(delaysMs: readonly number[] | undefined): void {
    this.#retryOrder = { action: 'retry-delays', delaysMs }
  }

  /** A reset drops what would have fallen due. */
  forgive(): void {
    this.#owedMs.clear()
  }

  /** Time is handed out once: a broker that fails on it may have moved its clock already. */
  takeOrders(brokerName: string): BrokerOrder[] {
    const ms = this.#owedMs.get(brokerName)
    this.#owedMs.delete(brokerName)
    const orders = this.#retryOrder ? [this.#retryOrder] : []
    return ms === undefined ? orders : [...orders, { action: 'advance-time', ms }]
  }
}
