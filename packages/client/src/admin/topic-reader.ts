import { pause, Perm, quote, type Queue, type StoredMessage } from '@skiffmq/protocol'
import { SkiffError } from '../errors.ts'
import { mastersOf, type BrokerAddress, type ClusterCalls } from './cluster-calls.ts'
import { earliest, QueueCursor } from './queue-cursor.ts'

const FOLLOW_POLL_MS = 100

export interface ReadOptions {
  /** `earliest` by default. */
  from?: 'earliest' | 'latest' | undefined
  /** Go on as messages come, and through outages, until the signal aborts. */
  follow?: boolean | undefined
  signal?: AbortSignal | undefined
  /** While following: something cannot be read just now. It is called again on each try. */
  onProblem?: ((error: SkiffError) => void) | undefined
}

/** Reads a topic's queues on every routed broker, merged by store time. It belongs to no group and disturbs none. */
export async function* readTopic(
  calls: ClusterCalls,
  topic: string,
  options: ReadOptions,
): AsyncGenerator<StoredMessage> {
  const { follow = false, signal, onProblem } = options
  const cursors = new Map<string, QueueCursor>()
  // Queues that are found at once start at their end. One found later may be new, or on a broker that was down.
  let skipBacklog = options.from === 'latest'
  const sinceMs = skipBacklog ? calls.clock.wallMs() : -Infinity
  const foundLater = new Set<QueueCursor>()

  async function findQueues(atEnd: boolean): Promise<void> {
    const open = async ({ broker, queue }: { broker: BrokerAddress; queue: Queue }): Promise<void> => {
      const key = `${queue.queueId}@${queue.brokerName}`
      const known = cursors.get(key)
      if (known) return void (known.broker = broker)
      const offset = atEnd ? (await calls.askBroker(broker, 'getMaxOffset', queue)).offset : 0
      const cursor = new QueueCursor(calls, broker, queue, offset)
      cursors.set(key, cursor)
      if (!atEnd) foundLater.add(cursor)
    }
    await Promise.all((await readableQueues(calls, topic)).map(open))
  }

  function tolerate(error: unknown): void {
    if (!follow || !(error instanceof SkiffError) || error.code === 'CLOSED') throw error
    onProblem?.(error)
  }

  while (!signal?.aborted) {
    await findQueues(skipBacklog).catch(tolerate)
    skipBacklog = false
    await Promise.all([...cursors.values()].map((cursor) => cursor.beginPass().catch(tolerate)))
    for (let cursor = earliest(cursors.values()); cursor && !signal?.aborted; cursor = earliest(cursors.values())) {
      const message = cursor.take()
      if (message && !(foundLater.has(cursor) && message.storedAt.getTime() < sinceMs)) yield message
      await cursor.fill().catch(tolerate)
    }
    if (!follow) return
    await pause(calls.clock, FOLLOW_POLL_MS)
  }
}

async function readableQueues(calls: ClusterCalls, topic: string): Promise<{ broker: BrokerAddress; queue: Queue }[]> {
  const route = await calls.route(topic)
  const queues = mastersOf(route).flatMap((broker) => {
    const { brokerName } = broker
    const data = route.queueDatas.find((each) => each.brokerName === brokerName && each.perm & Perm.READ)
    return Array.from({ length: data?.readQueueNums ?? 0 }, (_, queueId) => ({
      broker,
      queue: { topic, brokerName, queueId },
    }))
  })
  if (queues.length > 0) return queues
  throw new SkiffError('REFUSED', `The topic ${quote(topic)} has no readable queue. Set its permission to rw.`)
}
