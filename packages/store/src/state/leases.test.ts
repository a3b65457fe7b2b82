import { scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { openStore } from '../../test/open-store.ts'

const QUEUE = { group: 'g', topic: 'orders', queueId: 0 }
const lease = (offset) => ({ offset, deliveries: 1, leasedAtMs: 5, dueAtMs: 10, state: 'out' })
const stateOf = ({ leases, groupOffsets }) => ({
  leased: [...(leases.find(QUEUE)?.byOffset.values() ?? [])],
  settledTo: groupOffsets.find('g', 'orders', 0),
})

test.each(['kill -9', 'a clean stop'])('leases survive %s, and the offset stays at the oldest', async (end) => {
  const folder = scratchFolder()
  const { store } = openStore(folder)
  await store.changeState({ type: 'lease', ...QUEUE, nextOffset: 5, leases: [0, 1, 3].map(lease) })
  for (const offset of [3, 0]) await store.changeState({ type: 'ack', ...QUEUE, offset })
  if (end === 'a clean stop') await store.close()

  const { store: reopened } = openStore(folder)
  expect(stateOf(reopened)).toEqual({ leased: [lease(1)], settledTo: 1 })
  await reopened.changeState({ type: 'ack', ...QUEUE, offset: 1 })
  expect([stateOf(reopened), reopened.leases.size]).toEqual([{ leased: [], settledTo: 5 }, 0])
})

test('leases that a full disk kept out of the log are not skipped by later ones', async () => {
  const folder = scratchFolder()
  const { store, disk } = openStore(folder)
  disk.isFull = true
  await expect(store.changeState({ type: 'lease', ...QUEUE, nextOffset: 1, leases: [lease(0)] })).rejects.toThrow(
    'ENOSPC',
  )
  disk.isFull = false
  await store.changeState({ type: 'lease', ...QUEUE, nextOffset: 2, leases: [lease(1)] })

  expect(stateOf(openStore(folder).store)).toEqual({ leased: [lease(0), lease(1)], settledTo: 0 })
})
