import {
  bodyFromText,
  decodeProperties,
  decodeRecords,
  encodeProperties,
  groupOwning,
  hasPendingTimer,
  messageToJson,
  MiB,
  propertiesFromLabels,
  Refusal,
  ResponseCode,
  sendResultSchema,
  storedMessage,
  type MessageContent,
  type Rules,
} from '@skiffmq/protocol'
import { promised, type Clock, type Logger } from '@skiffmq/runtime'
import {
  join,
  needToSend,
  publish,
  subscribe,
  type AccessFacts,
  type Need,
  type Permit,
  type ServerSecurity,
  type SocketServer,
} from '@skiffmq/server'
import { callerOf, httpServer, type HttpApp, type Metrics } from '@skiffmq/server/http'
import type { Store } from '@skiffmq/store'
import type * as v from 'valibot'
import { withRightsCheck } from '../filter/filter.ts'
import type { Registrar } from '../registration/registrar.ts'
import type { Sender, Sent } from '../send/sender.ts'
import { checkLogIsWhole } from '../replication/slave-refusals.ts'
import { readQueueIds, type Topics } from '../topics/topics.ts'
import { batchBody, readQuery, readReply, sendBody, topicParams as params, type messageBody } from './http-schemas.ts'

/** This counts bodies after they are inflated. The message that crosses it is the last of the reply. */
const REPLY_BYTES_MAX = 8 * MiB

type Page = v.InferOutput<typeof readReply>

interface Parts {
  name: string
  rules: Rules
  security: ServerSecurity
  store: Pick<Store, 'offsets' | 'read' | 'slaveLog'>
  topics: Pick<Topics, 'get' | 'getReadable'>
  sender: Sender
  facts: AccessFacts
  registrar: Pick<Registrar, 'isRegistered'>
  metrics: () => Metrics
  /** Each request waits for this. */
  admit: () => Promise<boolean>
  clock: Pick<Clock, 'wallMs'>
  logger: Logger
}

/** Serves sends, reads, health checks and metrics over HTTP, on the same port as Remoting. */
export function httpApi(parts: Parts): Promise<SocketServer> {
  const { name, rules, security, store, topics, sender, facts, registrar, metrics, admit, clock, logger } = parts

  function addRoutes(app: HttpApp): void {
    const sent = { 200: sendResultSchema }
    app.post(
      '/v1/topics/:topic/messages',
      {
        config: { need: needBeforeBody },
        schema: { summary: 'Send a message', params, body: sendBody, response: sent },
      },
      (request) => {
        const header = { bornTimestamp: clock.wallMs(), ...request.body, ...request.params, batch: false }
        const [content, caller] = [contentOf(request.body), callerOf(request)]
        caller.permit?.check(needToSend({ ...content, ...request.params }, facts))
        checkTimer(content)
        return promised<Sent>((responder) => sender.send(header, [content], caller, responder))
      },
    )
    app.post(
      '/v1/topics/:topic/batches',
      {
        config: { need: ({ topic }) => [publish(topic)] },
        schema: { summary: 'Send messages to one queue, in order', params, body: batchBody, response: sent },
      },
      (request) => {
        const header = { bornTimestamp: clock.wallMs(), ...request.body, ...request.params, batch: true }
        const messages = request.body.messages.map(contentOf)
        return promised<Sent>((responder) => sender.send(header, messages, callerOf(request), responder))
      },
    )
    app.get(
      '/v1/topics/:topic/messages',
      {
        config: { need: ({ topic }) => [subscribe(topic)] },
        schema: { summary: 'Read stored messages', params, querystring: readQuery, response: { 200: readReply } },
      },
      (request) => readPage(request.params.topic, request.query, callerOf(request).permit),
    )
  }

  /** RocketMQ 4 has no HTTP API whose silence could be copied, so this refuses as `Producer` does over Remoting. */
  function checkTimer({ properties }: MessageContent): void {
    if (rules.timerWheelEnable !== undefined || !hasPendingTimer(decodeProperties(properties), clock.wallMs())) return
    const problem = `${name} is like RocketMQ 4, which has no timers and would deliver the message at once.`
    throw new Refusal(ResponseCode.MESSAGE_ILLEGAL, `${problem} Use a delay level, or RocketMQ 5.`)
  }

  /** Reads one queue after another, and says where to go on in each. */
  function readPage(topic: string, query: v.InferOutput<typeof readQuery>, permit: Permit | undefined): Page {
    checkLogIsWhole(name, store)
    const page: Page = { messages: [], queues: [] }
    const filter = withRightsCheck(permit, topic)
    let bytesLeft = REPLY_BYTES_MAX
    for (const queueId of query.queueId === undefined ? readQueueIds(topics.get(topic)) : [query.queueId]) {
      topics.getReadable(topic, queueId)
      const { minOffset, maxOffset } = store.offsets(topic, queueId)
      const from = query.offset ?? minOffset
      const limits = { count: bytesLeft > 0 ? query.limit - page.messages.length : 0, bytes: bytesLeft }
      const nearest = Math.max(minOffset, Math.min(from, maxOffset))
      const read =
        from === nearest ? store.read(topic, queueId, from, limits, filter) : { records: [], nextOffset: nearest }
      let nextOffset = read.nextOffset - read.records.length
      for (const record of read.records.flatMap(decodeRecords)) {
        if (bytesLeft <= 0) break
        const message = storedMessage(record, name)
        page.messages.push(messageToJson(message, query.encoding))
        bytesLeft -= message.body.length + record.properties.length
        nextOffset++
      }
      page.queues.push({ queueId, minOffset, maxOffset, nextOffset })
    }
    return page
  }

  const whyNotReady = (): string | undefined =>
    registrar.isRegistered ? undefined : `${name} is not registered with any name server.`
  return httpServer({ title: 'skiffmq broker', security, addRoutes, whyNotReady, admit, metrics }, logger)
}

/** Returns the right that can be checked from the path alone, before the body is read. */
function needBeforeBody({ topic }: { topic: string }): Need {
  const group = groupOwning(topic)
  return [group === undefined ? publish(topic) : join(group)]
}

function contentOf(message: v.InferOutput<typeof messageBody>): MessageContent {
  const properties = encodeProperties(propertiesFromLabels(message))
  return { flag: message.flag, body: bodyFromText(message.body, message.encoding), properties }
}
