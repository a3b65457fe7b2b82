import {
  decodeBatch,
  KiB,
  messageOf,
  quote,
  Refusal,
  ResponseCode,
  type Logger,
  type MessageContent,
  type ReplyOf,
  type RequestOf,
} from '@skiffmq/protocol'
import { dispatcher, type Dispatch } from '@skiffmq/remoting'
import type { Caller } from '@skiffmq/remoting/server'
import type { Store } from '@skiffmq/store'
import { illegal } from './message-limits.ts'
import type { Pull } from './pull.ts'
import type { Send } from './send.ts'
import type { Topics } from './topics.ts'

/** RocketMQ's limits for one pull. */
const PULL_COUNT_MAX = 32
const PULL_BYTES_MAX = 256 * KiB
/** How long a topic change waits for the name servers. Under the 3 s that clients give a request. */
const REGISTRATION_WAIT_MS = 2000

interface Parts {
  send: Send
  pull: Pull
  topics: Pick<Topics, 'get' | 'all' | 'put' | 'remove'>
  store: Pick<Store, 'offsets'>
  registrar: { caughtUp(limitMs: number): Promise<unknown> }
  logger: Logger
}

export function remotingApi({ send, pull, topics, store, registrar, logger }: Parts): Dispatch<Caller> {
  async function onSend(request: RequestOf<'send'>, caller: Caller): Promise<ReplyOf<'send'>> {
    const { status, offsetMessageId, queue, queueOffset } = await send(request, messagesIn(request), caller)
    return { status, offsetMessageId, queueId: queue.queueId, queueOffset, region: 'DefaultRegion', traceOn: true }
  }

  return dispatcher(
    {
      send: onSend,
      sendV2: onSend,
      sendBatch: onSend,

      pull({ topic, queueId, queueOffset, maxMsgNums, expressionType = 'TAG' }) {
        if (expressionType !== 'TAG') {
          throw new Refusal(ResponseCode.SYSTEM_ERROR, `${quote(expressionType)} filters are not supported. Use tags.`)
        }
        const limits = { count: Math.max(1, Math.min(maxMsgNums, PULL_COUNT_MAX)), bytes: PULL_BYTES_MAX }
        const pulled = pull({ topic, queueId, queueOffset, limits })
        return { ...pulled, records: Buffer.concat(pulled.records), suggestWhichBrokerId: 0 }
      },
      getMinOffset: ({ topic, queueId }) => ({ offset: store.offsets(topic, queueId).minOffset }),
      getMaxOffset: ({ topic, queueId }) => ({ offset: store.offsets(topic, queueId).maxOffset }),

      getTopic: ({ topic }) => ({ body: topics.get(topic) }),
      getAllTopics() {
        const { dataVersion, topicConfigTable } = topics.all()
        return { body: { dataVersion, topicConfigTable } }
      },
      async putTopic({ topic: topicName, defaultTopic, ...settings }) {
        topics.put({ topicName, ...settings }, 'created')
        await registrar.caughtUp(REGISTRATION_WAIT_MS)
      },
      async deleteTopic({ topic }) {
        topics.remove(topic)
        await registrar.caughtUp(REGISTRATION_WAIT_MS)
      },

      // Producers announce themselves and expect a yes. Nothing here depends on knowing them.
      heartbeat: () => undefined,
      unregisterClient: () => undefined,
    },
    logger,
  )
}

function messagesIn({ batch, flag, body, properties }: RequestOf<'send'>): MessageContent[] {
  try {
    return batch ? decodeBatch(body) : [{ flag, body, properties }]
  } catch (error) {
    throw illegal(`The batch is malformed, and nothing of it was stored: ${messageOf(error)}.`)
  }
}
