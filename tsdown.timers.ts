// The real timers, which tsdown.config.ts hands to all bundled code in place of the global ones. So a test runner's fake
// timers stop the test's own code, and never a client or a cluster that runs beside it.
import timers from 'node:timers'

/** If fakes are on before the package loads, Jest's and vitest's (both Sinon's) lead back to what they replaced. */
function real<Owner, Name extends keyof Owner & string>(owner: Owner, name: Name): Owner[Name] {
  const found = owner[name] as Owner[Name] & { clock?: Record<string, Owner[Name]> }
  return found.clock?.[`_${name}`] ?? found
}

export const setTimeout = real(timers, 'setTimeout')
export const clearTimeout = real(timers, 'clearTimeout')
export const setInterval = real(timers, 'setInterval')
export const clearInterval = real(timers, 'clearInterval')
export const setImmediate = real(timers, 'setImmediate')
export const clearImmediate = real(timers, 'clearImmediate')
export const queueMicrotask = real(globalThis, 'queueMicrotask')
export const nextTick = real(process, 'nextTick')
export const now = real(globalThis, 'Date').now
export { performance } from 'node:perf_hooks'

export default { setTimeout, clearTimeout, setInterval, clearInterval, setImmediate, clearImmediate }
