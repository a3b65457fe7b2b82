import { performance } from 'node:perf_hooks'
import timers from 'node:timers'

export type Cancel = () => void

export interface Clock {
  /** Monotonic, from an arbitrary start: for deadlines and liveness. */
  nowMs(): number
  /** Since the epoch: for timestamps. */
  wallMs(): number
  /** Runs `action` once. The process stays alive for it. */
  after(delayMs: number, action: () => void): Cancel
  /** Runs `action` again and again. The process does not stay alive for it. */
  every(periodMs: number, action: () => void): Cancel
}

// Taken once, so that a test runner's fake timers do not stop a cluster that runs inside the test.
const { setTimeout, clearTimeout, setInterval, clearInterval } = timers
const monotonicMs = performance.now.bind(performance)
const wallMs = Date.now

export const systemClock: Clock = {
  nowMs: monotonicMs,
  wallMs,
  after(delayMs, action) {
    const timer = setTimeout(action, Math.ceil(delayMs))
    return () => clearTimeout(timer)
  },
  every(periodMs, action) {
    const timer = setInterval(action, periodMs).unref()
    return () => clearInterval(timer)
  },
}

/** Waits for `work` to end either way, but no longer than `limitMs`. Says whether it ended. */
export function settlesWithin(clock: Clock, limitMs: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = clock.after(limitMs, () => resolve(false))
    const ended = (): void => {
      cancel()
      resolve(true)
    }
    work.then(ended, ended)
  })
}

export function pause(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve))
}
