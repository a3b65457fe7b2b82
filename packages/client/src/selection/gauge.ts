/** How fast old replies are forgotten. A sample counts by the time since the last, so the rate does not matter. */
const MEMORY_MS = 100

/** How long one broker takes, judged by its replies and by the requests that it has not answered yet. */
export class Gauge {
  /** Of its recent replies. */
  latencyMs = 0
  /** When the last reply that counted came. */
  sampledAtMs = -Infinity
  inFlight = 0
  #startSumMs = 0
  #lastSampleMs = 0

  opened(nowMs: number): void {
    this.inFlight++
    this.#startSumMs += nowMs
  }

  /** Call it for every request that was opened, however that ended. */
  closed(startedAtMs: number): void {
    // Back to exactly 0 whenever it can be, so that rounding does not add up.
    this.#startSumMs = --this.inFlight === 0 ? 0 : this.#startSumMs - startedAtMs
  }

  /**
   * One pause, for garbage collection say, holds up every request in flight, and says nothing about the next. So only
   * one reply counts in each round trip, and it counts as the faster of itself and the one before.
   */
  answered(startedAtMs: number, nowMs: number): void {
    if (startedAtMs < this.sampledAtMs) return
    const sampleMs = nowMs - startedAtMs
    const weight = 1 - Math.exp((this.sampledAtMs - nowMs) / MEMORY_MS)
    this.latencyMs += weight * (Math.min(sampleMs, this.#lastSampleMs) - this.latencyMs)
    this.#lastSampleMs = sampleMs
    this.sampledAtMs = nowMs
  }

  /** How long the requests in flight have waited, on average. This shows trouble before any reply does. */
  waitingMs(nowMs: number): number {
    return this.inFlight === 0 ? 0 : nowMs - this.#startSumMs / this.inFlight
  }

  /** What a request that left now should expect, at the least. */
  expectedMs(nowMs: number): number {
    return Math.max(this.latencyMs, this.waitingMs(nowMs))
  }
}
