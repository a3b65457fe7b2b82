import { Perm, quote, refusalCode, ResponseCode, storedMessage, type StoredMessage } from '@skiffmq/protocol'
import { pause } from '@skiffmq/runtime'
import { SkiffError } from '../errors.ts'
import { isNamedAs, type BrokerAddress, type ClusterCalls } from '../routes/cluster-calls.ts'
import { fewAtATime, routeToRead, type PartialOption } from './every-broker.ts'
import { earliest, QueueCursor } from './queue-cursor.ts'

const FOLLOW_POLL_MS = 100

export interface ReadOptions extends PartialOption {
  /** `earliest` by default. */
  from?: 'earliest' | 'latest' | undefined
  /** Keep reading new messages, even through outages, until the signal aborts. */
  follow?: boolean | undefined
  signal?: AbortSignal | undefined
  /** While following, this is called on each attempt that cannot read something. */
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
  const isFromLatest = options.from === 'latest'
  const startedAtMs = calls.clock.wallMs()
  // These brokers' max offsets were known at the start. On any other, only the store time shows which messages are new.
  const brokersAtStart = new Set<string>()

  function tolerate(error: unknown): void {
    if (!follow || !(error instanceof SkiffError) || error.code === 'CLOSED') throw error
    onProblem?.(error)
  }

  function failedOn(broker: BrokerAddress): (error: unknown) => void {
    return (error) => {
      // If the topic is created again, it is read from its start.
      if (refusalCode(error) === ResponseCode.TOPIC_NOT_EXIST)
        for (const [key, cursor] of cursors) if (isNamedAs(broker)(cursor.broker)) cursors.delete(key)
      tolerate(error)
    }
  }

  async function beginPass({ broker, queueCount }: ReadableBroker, atEnd: boolean): Promise<QueueCursor[]> {
    const { brokerName } = broker
    if (atEnd) brokersAtStart.delete(brokerName)
    const opened = await fewAtATime([...Array(queueCount).keys()], async (queueId) => {
      const [key, queue] = [`${queueId}@${brokerName}`, { topic, brokerName, queueId }]
      const offset = atEnd ? (await calls.askBroker(broker, 'getMaxOffset', queue)).offset : 0
      const cursor = cursors.get(key) ?? new QueueCursor(calls, broker, queue, offset, queueCount)
      cursors.set(key, Object.assign(cursor, { broker, queueCount }))
      await cursor.beginPass()
      return cursor
    })
    if (atEnd) brokersAtStart.add(brokerName)
    return opened
  }

  const known = follow ? await calls.readableBrokers().catch(tolerate) : undefined
  for (const { brokerName } of known?.present ?? []) brokersAtStart.add(brokerName)
  for (const { problem } of known?.absent ?? [])
    onProblem?.(new SkiffError('UNREACHABLE', `${problem}. Its messages will come when it is back.`))

  let readable: ReadableBroker[] = []
  for (let isFirst = true; !signal?.aborted; isFirst = false) {
    const routed = await readableBrokers(calls, topic, options).catch(tolerate)
    // A broker that has left the route is still tried, so that its absence is reported.
    readable = [
      ...(routed ?? []),
      ...readable.filter(({ broker }) => !routed?.some((each) => isNamedAs(broker)(each.broker))),
    ]
    const atEnd = isFirst && isFromLatest
    const passes = readable.map((each) => beginPass(each, atEnd).catch(failedOn(each.broker)))
    const active = (await Promise.all(passes)).flatMap((opened) => opened ?? [])

    for (let cursor = earliest(active); cursor && !signal?.aborted; cursor = earliest(active)) {
      const { brokerName } = cursor.queue
      const record = await cursor.take().catch(tolerate)
      const sinceMs = isFromLatest && !brokersAtStart.has(brokerName) ? startedAtMs : -Infinity
      if (record && record.storeTimestamp >= sinceMs) yield storedMessage(record, brokerName)
      await cursor.fill().catch(tolerate)
    }
    if (!follow) return
    await pause(calls.clock, FOLLOW_POLL_MS)
  }
}

interface ReadableBroker {
  broker: BrokerAddress
  queueCount: number
}

async function readableBrokers(calls: ClusterCalls, topic: string, options: PartialOption): Promise<ReadableBroker[]> {
  const route = await routeToRead(calls, topic, options)
  const readable = route.brokers.flatMap((broker) => {
    const data = route.queueDatas.find((each) => each.brokerName === broker.brokerName && each.perm & Perm.READ)
    return data?.readQueueNums ? [{ broker, queueCount: data.readQueueNums }] : []
  })
  if (readable.length > 0) return readable
  throw new SkiffError('REFUSED', `The topic ${quote(topic)} has no readable queue. Set its permission to rw.`)
}
