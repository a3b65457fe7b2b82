import {
  integer,
  Malformed,
  messageOf,
  messageToJson,
  MiB,
  parseJsonAs,
  table,
  writeJson,
  type BodyEncoding,
  type MessagePage,
} from '@skiffmq/protocol'
import { SkiffError } from '../errors.ts'
import { isMissingTopic } from '../routes/name-servers.ts'
import type { BrokerAddress, ClusterCalls } from './cluster-calls.ts'
import { earliest, QueueCursor } from './queue-cursor.ts'

/** The message that crosses it is the last of its page, which then still fits a frame as base64. */
const PAGE_BYTES = 4 * MiB
const MESSAGE_OVERHEAD_BYTES = 1024

export interface PageRequest {
  topic: string
  /** From an earlier page. Without it, from the oldest messages. */
  cursor?: string | undefined
  limit: number
  encoding: BodyEncoding
}

/** The next messages of a topic from the given brokers, routed or not, merged by store time. It disturbs no group. */
export async function readPage(
  calls: ClusterCalls,
  brokers: BrokerAddress[],
  request: PageRequest,
): Promise<MessagePage> {
  const { topic, limit, encoding } = request
  const offsets = parseCursor(request.cursor)
  const cursors = new Set<QueueCursor>()
  const problems = new Map<string, string>()

  function failed({ brokerName }: BrokerAddress): (error: unknown) => void {
    return (error) => {
      if (!(error instanceof SkiffError && isMissingTopic(error.cause))) problems.set(brokerName, messageOf(error))
    }
  }
  async function open(broker: BrokerAddress): Promise<void> {
    const { body: config } = await calls.askBroker(broker, 'getTopic', { topic })
    const passes = Array.from({ length: config.readQueueNums }, (_, queueId) => {
      const queue = { topic, brokerName: broker.brokerName, queueId }
      const cursor = new QueueCursor(calls, broker, queue, offsets.get(keyOf(queue)) ?? 0)
      cursors.add(cursor)
      return cursor.beginPass().catch(failed(broker))
    })
    await Promise.all(passes)
  }
  await Promise.all(brokers.map((broker) => open(broker).catch(failed(broker))))

  const messages: MessagePage['messages'] = []
  let bytes = 0
  for (let next = earliest(cursors); next && messages.length < limit && bytes < PAGE_BYTES; next = earliest(cursors)) {
    bytes += MESSAGE_OVERHEAD_BYTES + (next.head?.properties.length ?? 0)
    const message = next.take()
    if (!message) break
    messages.push(messageToJson(message, encoding))
    bytes += message.body.length
    offsets.set(keyOf(message.queue), message.queueOffset + 1)
    await next.fill().catch(failed(next.broker))
  }
  return {
    messages,
    cursor: Buffer.from(writeJson(offsets)).toString('base64url'),
    more: earliest(cursors) !== undefined,
    unreadable: [...problems].map(([brokerName, problem]) => ({ brokerName, problem })),
  }
}

function parseCursor(cursor = ''): Map<string, number> {
  try {
    return parseJsonAs(table(integer), Buffer.from(cursor, 'base64url').toString() || '{}')
  } catch (cause) {
    throw new Malformed('The cursor is not one that an earlier read gave. Leave it out to start over.', { cause })
  }
}

function keyOf({ queueId, brokerName }: { queueId: number; brokerName: string }): string {
  return `${queueId}@${brokerName}`
}
