import type { Admin } from '@skiffmq/client'
import { byQueue, checkTopicName, fewAtATime, topicOptionsSchema, type BrokerAddress } from '@skiffmq/client/internal'
import { checkRequest, rethrowAsRefusal, type BrokerCalls } from '@skiffmq/control'
import { messageJsonSchema, messageToJson, quote, Refusal, ResponseCode } from '@skiffmq/protocol'
import type { HttpApp } from '@skiffmq/server/http'
import * as v from 'valibot'
import { countMessages, findMessage, pageEntries, search, searchQuerySchema, word } from './search.ts'
import { queuesOn } from './search-sources.ts'
import { countedSchema, searchedSchema, topicSchema, topicsSchema, type Topic, type Topics } from './replies.ts'

const params = v.object({ topic: v.string() })

const listSchema = { summary: 'Every topic, with its size', response: { 200: topicsSchema } }
const showSchema = { summary: "A topic's queues and their offsets", params, response: { 200: topicSchema } }
const putSchema = {
  ...showSchema,
  summary: 'Create a topic on every broker that is up, or change it',
  body: v.optional(v.strictObject(topicOptionsSchema.entries, 'a JSON object'), {}),
}
const deleteSchema = { ...listSchema, summary: 'Delete a topic and its messages', params }
const searchSchema = {
  summary: 'The newest messages that match all that is given, newest first',
  params,
  querystring: searchQuerySchema,
  response: { 200: searchedSchema },
}
const countSchema = {
  summary: "Count the messages in a topic's queues, and those that are newer than a page of a search",
  params,
  querystring: v.strictObject({ after: word }),
  response: { 200: countedSchema },
}
const bodySchema = {
  summary: "Download a message's body, byte for byte as its sender wrote it",
  params: v.object({ ...params.entries, id: v.string() }),
  querystring: v.strictObject({ brokerName: word }),
}
const messageSchema = {
  summary: 'The message that has this message id or offset message id',
  params: bodySchema.params,
  querystring: v.strictObject({ brokerName: word, encoding: pageEntries.encoding }),
  response: { 200: messageJsonSchema },
}

/** Anyone can send a body, so a browser must save it, and never show or run it as a page of this origin. */
const DOWNLOAD_HEADERS = {
  'content-type': 'application/octet-stream',
  'content-security-policy': "default-src 'none'; sandbox",
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
}

export function addTopicRoutes(app: HttpApp, calls: BrokerCalls, admin: Admin): void {
  app.get('/v1/topics', { schema: listSchema }, () => listTopics(calls, admin))
  app.get('/v1/topics/:topic', { schema: showSchema }, ({ params: { topic } }) => showTopic(calls, checkedTopic(topic)))
  app.put('/v1/topics/:topic', { schema: putSchema }, async ({ params: { topic }, body }) => {
    await admin.createTopic(topic, body).catch(rethrowAsRefusal)
    return showTopic(calls, topic)
  })
  app.delete('/v1/topics/:topic', { schema: deleteSchema }, async ({ params: { topic } }) => {
    await admin.deleteTopic(topic).catch(rethrowAsRefusal)
    return listTopics(calls, admin)
  })
  app.get('/v1/topics/:topic/search', { schema: searchSchema }, ({ params: { topic }, query }) =>
    search(calls, { ...query, topic: checkedTopic(topic) }),
  )
  app.get('/v1/topics/:topic/count', { schema: countSchema }, ({ params: { topic }, query }) =>
    countMessages(calls, checkedTopic(topic), query.after),
  )
  app.get('/v1/topics/:topic/messages/:id', { schema: messageSchema }, async ({ params: { topic, id }, query }) =>
    messageToJson(await findMessage(calls, { ...query, topic: checkedTopic(topic), id }), query.encoding),
  )
  app.get('/v1/topics/:topic/messages/:id/body', { schema: bodySchema }, async ({ params, query }, reply) => {
    const topic = checkedTopic(params.topic)
    const { body, messageId, compression = 'bin' } = await findMessage(calls, { ...query, ...params, topic })
    // The sender chooses the id too.
    const name = `${topic}-${messageId.slice(0, 64)}`.replace(/[^\w-]|^-/g, '_')
    const disposition = `attachment; filename="${name}.${compression}"`
    return reply.headers({ ...DOWNLOAD_HEADERS, 'content-disposition': disposition }).send(body)
  })
}

function checkedTopic(topic: string): string {
  checkRequest(() => checkTopicName(topic))
  return topic
}

async function listTopics(calls: BrokerCalls, admin: Admin): Promise<Topics> {
  const { items, unreadable } = await calls.collect(
    async (broker) =>
      (await calls.askIfSupported(broker, 'getTopicSizes', {}))?.body.topics ?? sizesOnApache(calls, admin, broker),
  )
  const totals = new Map<string, Topics['topics'][number]>()
  for (const { topic, ...more } of items) {
    const { brokers = 0, queues = 0, messages = 0 } = totals.get(topic) ?? {}
    totals.set(topic, { topic, brokers: brokers + 1, queues: queues + more.queues, messages: messages + more.messages })
  }
  return { topics: [...totals.values()].sort((a, b) => (a.topic < b.topic ? -1 : 1)), unreadable }
}

/** Apache's broker takes a request for each topic. The admin's list leaves out those that RocketMQ makes for itself. */
async function sizesOnApache(
  calls: BrokerCalls,
  admin: Admin,
  broker: BrokerAddress,
): Promise<Omit<Topics['topics'][number], 'brokers'>[]> {
  const sizes = await fewAtATime(await admin.listTopics(), async (topic) => {
    const queues = await queuesOn(calls, broker, topic)
    const messages = queues.reduce((sum, { minOffset, maxOffset }) => sum + maxOffset - minOffset, 0)
    return { topic, queues: queues.length, messages }
  })
  return sizes.filter(({ queues }) => queues > 0)
}

async function showTopic(calls: BrokerCalls, topic: string): Promise<Topic> {
  const { items, unreadable } = await calls.collect(async (broker) => {
    return (await queuesOn(calls, broker, topic)).map(({ lastUpdateTimestamp: ms, ...range }) => {
      return { ...range, lastStoredAt: ms > 0 ? new Date(ms).toJSON() : null }
    })
  })
  if (items.length > 0 || unreadable.length > 0) return { queues: items.sort(byQueue), unreadable }
  throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `No broker has the topic ${quote(topic)}.`)
}
