import { setTimeout } from 'node:timers/promises'
import { ClusterCalls } from '@skiffmq/client/internal'
import { QUEUES } from '../load/jobs.ts'
import { shippedClient } from './shipped.ts'

const CREATED_AT_ONCE = 50
const CALL_TIMEOUT_MS = 60_000

/** Tries again until it works, for a server that is still starting or catching up. */
export async function eventually<Result>(attempt: () => Promise<Result>, timeoutMs = 60_000): Promise<Result> {
  const deadlineMs = performance.now() + timeoutMs
  while (true) {
    try {
      return await attempt()
    } catch (error) {
      if (performance.now() > deadlineMs) throw error
      await setTimeout(10)
    }
  }
}

export async function createTopics(nameServer: string, topics: string[]): Promise<void> {
  const admin = await shippedClient().Admin.connect({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  const create = (topic: string): Promise<void> => eventually(() => admin.createTopic(topic, { queues: QUEUES }))
  for (let from = 0; from < topics.length; from += CREATED_AT_ONCE) {
    await Promise.all(topics.slice(from, from + CREATED_AT_ONCE).map(create))
  }
  await admin.close()
}

/** How many messages the queues of these topics hold, by the brokers' own offsets. */
export async function countStored(nameServer: string, topics: string[]): Promise<number> {
  const calls = new ClusterCalls({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  try {
    const brokers = await calls.brokersAt(nameServer)
    const queues = topics.flatMap((topic) => Array.from({ length: QUEUES }, (_, queueId) => ({ topic, queueId })))
    const asked = brokers.flatMap((broker) => queues.map((queue) => calls.askBroker(broker, 'getMaxOffset', queue)))
    return (await Promise.all(asked)).reduce((sum, { offset }) => sum + offset, 0)
  } finally {
    await calls.close()
  }
}
