import { handlingsIn, matching, waitForHandled } from '@skiffmq/client/internal'
import {
  bodyEncodingSchema,
  handledPageSchema,
  historySchema,
  Malformed,
  messageJsonSchema,
  messageToJson,
  MiB,
  type HandledPage,
} from '@skiffmq/protocol'
import { join, needForHistory, replyNeedNamed, type Permit } from '@skiffmq/server'
import { callerOf, type HttpApp } from '@skiffmq/server/http'
import * as v from 'valibot'
import { checkRequest, type BrokerCalls } from './broker-calls.ts'
import type { Explainer } from './explain/explainer.ts'
import { gatherHandled, gatherHistory } from './history.ts'
import { answerWait, anyCount, foundParameter, TimedOut, timedOutSchema, waitParameters } from './http-wait.ts'

const HANDLED_BYTES_MAX = 64 * MiB

const once = v.optional(v.string('given once'))

const historyRoute = {
  summary: 'What has happened to the messages with a key, or to the one with an id, oldest first',
  params: v.object({ topic: v.string() }),
  querystring: v.strictObject({ key: once, messageId: once }),
  response: { 200: historySchema },
}

const messages = v.array(messageJsonSchema)
const handledRoute = {
  summary: 'Wait until a group has handled count messages, or answer 408 with those that it has',
  params: v.object({ group: v.string() }),
  querystring: v.strictObject({
    count: v.optional(anyCount, '1'),
    ...waitParameters,
    found: foundParameter,
    topic: once,
    tag: once,
    key: once,
    encoding: v.optional(bodyEncodingSchema, 'utf8'),
  }),
  response: { 200: v.object({ messages }), 408: timedOutSchema({ messages }) },
}

const pageEntries = {
  ...v.pick(handledPageSchema, ['resends', 'broadcasts', 'cursor', 'more']).entries,
  handled: v.array(v.object({ atMs: v.number(), message: messageJsonSchema })),
}
const pagesRoute = {
  summary: 'Read what a group has committed or acknowledged since the cursor, for a caller that waits itself',
  params: handledRoute.params,
  querystring: v.strictObject({ cursor: once, ...waitParameters }),
  response: { 200: v.object(pageEntries), 408: timedOutSchema({}) },
}

export function addHistoryRoutes(
  app: HttpApp,
  brokers: BrokerCalls,
  explainer: Pick<Explainer, 'explainTimeout'>,
): void {
  const { clock } = brokers
  async function read(group: string, cursor: string | undefined, permit: Permit | undefined): Promise<HandledPage> {
    const page = await gatherHandled(brokers, { group, cursor })
    permit?.check(replyNeedNamed('readHandled', { body: page }))
    return page
  }

  app.get('/v1/topics/:topic/history', { schema: historyRoute, config: { need: needForHistory } }, (request) =>
    gatherHistory(brokers, { ...request.params, ...request.query }),
  )

  app.get(
    '/v1/groups/:group/handled',
    { schema: handledRoute, config: { need: ({ group }) => [join(group)] } },
    ({ params: { group }, query, raw, socket }, reply) => {
      const { permit } = callerOf({ raw, socket })
      const where = checkRequest(() => matching(query))
      const wait = {
        ...query,
        group,
        // With `found` the answer has no messages, so none is kept.
        where: query.found === undefined ? where : () => false,
        bytesMax: HANDLED_BYTES_MAX,
        clock,
        isAbandoned: () => socket.destroyed,
      }
      return answerWait({ subject: { group }, query, permit, reply, explainer, clock }, async (inTime) => {
        const { messages: handled, problem } = await waitForHandled(
          (cursor) => inTime(read(group, cursor, permit)),
          wait,
        )
        if (problem?.kind === 'unanswerable') throw new Malformed(problem.message)
        const messages = handled.map((message) => messageToJson(message, query.encoding))
        if (problem) throw new TimedOut(problem.message, query.found === undefined ? { messages } : {})
        return { messages }
      })
    },
  )

  app.get(
    '/v1/groups/:group/handled/pages',
    { schema: pagesRoute, config: { need: ({ group }) => [join(group)] } },
    ({ params: { group }, query, raw, socket }, reply) => {
      const { permit } = callerOf({ raw, socket })
      return answerWait({ subject: { group }, query, permit, reply, explainer, clock }, async (inTime) => {
        const page = await inTime(read(group, query.cursor, permit))
        let bytesLeft = HANDLED_BYTES_MAX
        const handled = Array.from(handlingsIn(page), ({ atMs, message }) => {
          bytesLeft -= message.body.length
          if (bytesLeft < 0)
            throw new Malformed('The bodies decompress to too much for one answer. Use waitForConsumed.')
          return { atMs, message: messageToJson(message, 'utf8') }
        })
        const { resends, broadcasts, cursor, more } = page
        return { handled, resends, broadcasts, cursor, more }
      })
    },
  )
}
