import { Refusal, ResponseCode } from '@skiffmq/protocol'
import { systemClock } from '@skiffmq/runtime'
import { expect, test } from 'vitest'
import { BrokerMonitor, summarizeFault } from './broker-monitor.ts'

test.each([
  ['SYSTEM_BUSY', 'is', { like: '5' }],
  ['NO_PERMISSION', 'is', { like: '5' }],
  ['REQUEST_CODE_NOT_SUPPORTED', 'is not', null],
])('a broker that has refused a poll with %s %s asked again', async (code, _, rules) => {
  const state = { state: 'up', address: '127.0.0.1:1', faults: [], replicas: [] }
  const refusals = [new Refusal(ResponseCode[code], 'No.')]
  const body = { startedAtMs: 1, rules: { like: '5' } }
  const monitor = new BrokerMonitor('broker-a', {
    controls: { getBrokerState: () => Promise.resolve(state) },
    brokers: { at: () => (refusals.length > 0 ? Promise.reject(refusals.pop()) : Promise.resolve({ body })) },
    clock: systemClock,
    onMark: () => undefined,
  })
  await monitor.poll(0)
  await monitor.poll(0)
  expect(monitor.rules).toEqual(rules)
})

test.each([
  [{ action: 'slow', ms: 600, topic: 'orders' }, 'slow by 600 ms for orders', 'is slow by 600 ms for orders'],
  [{ action: 'fill-disk' }, 'disk full', 'has a full disk'],
  [{ action: 'drop-replies', key: 'k' }, 'drops replies with key "k"', 'drops replies with key "k"'],
])('the fault %j has a label, and a phrase for the headline', (fault, label, phrase) => {
  expect(summarizeFault(fault)).toMatchObject({ label, phrase })
})
