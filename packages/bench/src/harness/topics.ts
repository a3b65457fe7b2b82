import { setTimeout } from 'node:timers/promises'
import { crc32 } from 'node:zlib'
import { ClusterCalls, PLAIN_PULL } from '@skiffmq/client/internal'
import { decodeRecords } from '@skiffmq/protocol'
import { QUEUES } from '../load/jobs.ts'
import { shippedClient } from './shipped.ts'

const CREATED_AT_ONCE = 50
const CALL_TIMEOUT_MS = 60_000
const RECORD_CHECKSUM_AT = 8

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

/** `root` is the servers' own build, since `Admin` may not understand the servers of another commit. */
export async function createTopics(nameServer: string, topics: string[], root?: string): Promise<void> {
  const admin = await shippedClient(root).Admin.connect({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  const create = (topic: string): Promise<void> =>
    eventually(() => admin.createTopic(topic, { queues: QUEUES, messageType: 'NORMAL' }))
  for (let from = 0; from < topics.length; from += CREATED_AT_ONCE) {
    await Promise.all(topics.slice(from, from + CREATED_AT_ONCE).map(create))
  }
  await admin.close()
}

export async function createGroup(nameServer: string, group: string, root: string): Promise<void> {
  const admin = await shippedClient(root).Admin.connect({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  await admin.createGroup(group).finally(() => admin.close())
}

/** Counts the messages in these topics by adding up the brokers' queue offsets. */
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

/** Resolves once broker-a's slave has this many messages of the topic. */
export async function awaitCopy(nameServer: string, topic: string, count: number): Promise<void> {
  const calls = new ClusterCalls({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  async function check(): Promise<void> {
    const { body } = await calls.at(nameServer, 'getRoute', { topic })
    const address = body.brokerDatas[0]?.brokerAddrs.get(1)
    if (!address) throw new Error(`The route of ${topic} has no slave.`)
    const asked = Array.from({ length: QUEUES }, (_, queueId) => calls.at(address, 'getMaxOffset', { topic, queueId }))
    const copied = (await Promise.all(asked)).reduce((sum, { offset }) => sum + offset, 0)
    if (copied !== count) throw new Error(`The master has ${count} messages, but its slave has ${copied}.`)
  }
  await eventually(check).finally(() => calls.close())
}

/** Resolves once a message has reached the slave. A slave registers before it connects to its master. */
export async function awaitLink(nameServer: string): Promise<void> {
  const topic = 'linked'
  await createTopics(nameServer, [topic])
  const producer = await shippedClient().Producer.connect({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  await producer.send({ topic, body: 'first' }).finally(() => producer.close())
  await awaitCopy(nameServer, topic, 1)
}

/** Offsets do not prove that messages are stored, so this reads each queue's last one. Compression may have lengthened it. */
export async function readNewest(nameServer: string, topic: string, size: number): Promise<void> {
  const calls = new ClusterCalls({ nameServer, timeoutMs: CALL_TIMEOUT_MS })
  try {
    for (const broker of await calls.brokersAt(nameServer)) {
      for (let queueId = 0; queueId < QUEUES; queueId++) {
        const { offset } = await calls.askBroker(broker, 'getMaxOffset', { topic, queueId })
        if (offset === 0) continue
        const last = { ...PLAIN_PULL, topic, queueId, queueOffset: offset - 1 }
        const { records } = await calls.askBroker(broker, 'pull', last)
        const body = decodeRecords(records)[0]?.body
        if (!body || body.length < size || (crc32(body) & 0x7fffffff) !== records.readInt32BE(RECORD_CHECKSUM_AT)) {
          throw new Error(`The last message in queue ${queueId} of ${topic} is missing or damaged.`)
        }
      }
    }
  } finally {
    await calls.close()
  }
}
