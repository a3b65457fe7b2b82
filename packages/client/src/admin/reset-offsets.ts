// Moves a group's offsets on one broker.
import { refusalCode, ResponseCode, TOOLS_GROUP, unlessRefused, type Queue, type RequestOf } from '@skiffmq/protocol'
import { scanToTime } from '../rocketmq-4.ts'
import type { BrokerAddress, ClusterCalls } from '../routes/cluster-calls.ts'
import { fewAtATime } from './every-broker.ts'
import { findTopicConfig } from './topic-admin.ts'

const Timestamp = { EARLIEST: 0, LATEST: -1 }

/** A date means the first message that was stored at or after it. */
export type ResetTarget = 'earliest' | 'latest' | Date

export interface QueuePosition {
  queue: Queue
  offset: number
}

type Reset = RequestOf<'resetOffsets'>

/**
 * RocketMQ 4 stores nothing for a reset: it only tells the members, and refuses if the group has none, or lacks an
 * offset in some queue. So this commits the offsets itself when no member will.
 */
export async function resetOn(
  calls: ClusterCalls,
  broker: BrokerAddress,
  { group, topic, to }: { group: string; topic: string; to: ResetTarget },
): Promise<QueuePosition[]> {
  const timestamp = to === 'earliest' ? Timestamp.EARLIEST : to === 'latest' ? Timestamp.LATEST : to.getTime()
  const request = { group, topic, timestamp, isForce: true, queueId: -1, offset: -1 }
  async function askToReset(): Promise<QueuePosition[] | undefined> {
    const asking = calls.askBroker(broker, 'resetOffsets', request)
    const reply = await unlessRefused(ResponseCode.CONSUMER_NOT_ONLINE, asking)
    if (!reply || (await runsWithoutTopic(calls, broker, request))) return undefined
    return [...reply.body.offsetTable].map(([queue, offset]) => ({ queue, offset }))
  }
  try {
    const positions = await askToReset()
    if (positions) return positions
  } catch (error) {
    if (refusalCode(error) !== ResponseCode.SYSTEM_ERROR) throw error
    const committed = await commitEach(calls, broker, request)
    return (await askToReset()) ?? committed
  }
  return commitEach(calls, broker, request)
}

async function runsWithoutTopic(calls: ClusterCalls, broker: BrokerAddress, { group, topic }: Reset): Promise<boolean> {
  const asking = calls.askBroker(broker, 'getGroupConnections', { consumerGroup: group })
  const live = (await unlessRefused(ResponseCode.CONSUMER_NOT_ONLINE, asking))?.body
  return live?.consumeType === 'CONSUME_PASSIVELY' && !live.subscriptionTable.has(topic)
}

async function commitEach(calls: ClusterCalls, broker: BrokerAddress, request: Reset): Promise<QueuePosition[]> {
  const { group: consumerGroup, topic, timestamp } = request
  async function findOffset(queue: Queue): Promise<number> {
    if (timestamp > Timestamp.EARLIEST)
      return scanToTime(
        (name, fields) => calls.askBroker(broker, name, fields),
        { ...queue, consumerGroup: TOOLS_GROUP },
        timestamp,
      )
    const { offset } = await calls.askBroker(
      broker,
      timestamp === Timestamp.LATEST ? 'getMaxOffset' : 'getMinOffset',
      queue,
    )
    return Math.max(0, offset)
  }
  const queueCount = (await findTopicConfig(calls, broker, topic))?.readQueueNums ?? 0
  const positions = await fewAtATime([...Array(queueCount).keys()], async (queueId) => {
    const queue = { topic, brokerName: broker.brokerName, queueId }
    return { queue, offset: await findOffset(queue) }
  })
  await fewAtATime(positions, ({ queue, offset: commitOffset }) =>
    calls.askBroker(broker, 'commitOffset', { ...queue, consumerGroup, commitOffset }),
  )
  return positions
}
