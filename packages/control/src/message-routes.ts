import { describeTooFew, MESSAGES_SHOWN_MAX, waitForConsumed } from '@skiffmq/client/internal'
import {
  groupLagSchema,
  bodyEncodingSchema,
  bodyFromText,
  Malformed,
  messageFromJson,
  messagePageSchema,
  Refusal,
  ResponseCode,
  sendResultSchema,
  sentJsonEntries,
  type GroupLag,
  type MessagePage,
} from '@skiffmq/protocol'
import { pause, type Clock } from '@skiffmq/runtime'
import { callerOf, countFrom, type HttpApp } from '@skiffmq/server/http'
import { join, publish, replyNeedNamed, subscribe } from '@skiffmq/server'
import * as v from 'valibot'
import type { BrokerCalls } from './broker-calls.ts'
import type { Explainer } from './explain/explainer.ts'
import { answerWait, anyCount, foundParameter, TimedOut, timedOutSchema, waitParameters } from './http-wait.ts'

const READ_COUNT_MAX = 1000
const WAIT_POLL_MS = 20

const params = v.object({ topic: v.string() })
export const partialParameter = v.optional(v.picklist(['true', 'false'], 'true or false'), 'false')

const sendSchema = {
  summary: 'Send a message through a producer, which picks the broker and retries',
  params,
  body: v.strictObject({ ...sentJsonEntries, orderingKey: v.optional(v.string('a string')) }, 'a JSON object'),
  response: { 200: sendResultSchema },
}

const readSchema = {
  summary:
    'Read a topic from every broker, oldest first. With count, wait for that many, or answer 408 with what there is',
  params,
  querystring: v.strictObject({
    cursor: v.optional(v.string('given once')),
    limit: v.optional(countFrom(1, READ_COUNT_MAX), `${READ_COUNT_MAX}`),
    encoding: v.optional(bodyEncodingSchema, 'utf8'),
    partial: partialParameter,
    count: v.optional(anyCount),
    ...waitParameters,
    found: foundParameter,
  }),
  response: { 200: messagePageSchema, 408: timedOutSchema(messagePageSchema.entries) },
}

const consumedSchema = {
  summary: 'Wait until a group has committed everything, or answer 408 with its lag, or 409 if its members disagree',
  params: v.object({ group: v.string() }),
  querystring: v.strictObject({ partial: partialParameter, ...waitParameters }),
  response: {
    200: groupLagSchema,
    408: timedOutSchema(groupLagSchema.entries),
    409: v.object({ ...groupLagSchema.entries, message: v.string() }),
  },
}

export function addMessageRoutes(app: HttpApp, brokers: BrokerCalls, explainer: Explainer, clock: Clock): void {
  app.post(
    '/v1/topics/:topic/messages',
    { schema: sendSchema, config: { need: ({ topic }) => [publish(topic)] } },
    (request) => {
      const { body, encoding, orderingKey, ...labels } = request.body
      const message = { ...request.params, ...labels, body: bodyFromText(body, encoding) }
      return brokers.send(message, { orderingKey })
    },
  )

  app.get(
    '/v1/topics/:topic/messages',
    { schema: readSchema, config: { need: ({ topic }) => [subscribe(topic)] } },
    async ({ params: { topic }, query, raw, socket }, reply) => {
      const { count, found, timeoutMs, elapsedMs } = query
      const { permit } = callerOf({ raw, socket })
      async function read(cursor: string | undefined, limit = query.limit): Promise<MessagePage> {
        const page = await brokers.readMessages({ ...query, topic, cursor, limit })
        permit?.check(replyNeedNamed('readMessages', { body: page }))
        return page
      }
      if (count === undefined) {
        if (found !== undefined) throw new Malformed('found needs count. Say how many messages were wanted.')
        return checkWhole(await read(query.cursor), query.partial)
      }
      const deadlineMs = clock.nowMs() + timeoutMs - elapsedMs
      const isOver = (): boolean => clock.nowMs() >= deadlineMs || socket.destroyed
      return answerWait({ subject: { topic }, query, permit, reply, explainer, clock }, async (inTime) => {
        if (found !== undefined) {
          const contents = await summarize((cursor) => inTime(read(cursor)))
          throw new TimedOut(describeTooFew({ topic, timeoutMs, count, found, ...contents }))
        }
        while (true) {
          const page = await inTime(read(query.cursor))
          let [last, total] = [page, page.messages.length]
          const countNextPage = async (): Promise<void> => {
            last = await inTime(read(last.cursor, READ_COUNT_MAX))
            total += last.messages.length
          }
          while (total < count && last.more && !socket.destroyed) await countNextPage()
          if (total >= count) return page
          if (isOver()) throw new TimedOut(`${total} of ${count} messages arrived within ${timeoutMs} ms.`, page)
          // Polls read only what is new. A reset may remove what they have counted, so the answer comes from a new count.
          while (total < count && !isOver()) await pause(clock, WAIT_POLL_MS).then(countNextPage)
        }
      })
    },
  )

  app.get(
    '/v1/groups/:group/consumed',
    { schema: consumedSchema, config: { need: ({ group }) => [join(group)] } },
    ({ params: { group }, query, raw, socket }, reply) => {
      const { permit } = callerOf({ raw, socket })
      const wait = { ...query, group, partial: query.partial === 'true', clock, isAbandoned: () => socket.destroyed }
      async function read(): Promise<GroupLag> {
        const groupLag = await brokers.readLag(group)
        permit?.check(replyNeedNamed('readLag', { body: groupLag }))
        return groupLag
      }
      return answerWait({ subject: { group }, query, permit, reply, explainer, clock }, async (inTime) => {
        const { groupLag, problem } = await waitForConsumed(() => inTime(read()), wait)
        if (problem === undefined) return groupLag
        if (problem.kind === 'broadcast') throw new Malformed(problem.message)
        if (problem.kind === 'timeout') throw new TimedOut(problem.message, groupLag)
        reply.code(409)
        return { message: problem.message, ...groupLag }
      })
    },
  )
}

/** Reads a whole topic, and keeps only what a timeout shows of it. */
async function summarize(
  read: (cursor: string | undefined) => Promise<MessagePage>,
): Promise<Pick<Parameters<typeof describeTooFew>[0], 'total' | 'newest' | 'problems'>> {
  let page = await read(undefined)
  let { messages } = page
  let total = messages.length
  while (page.more) {
    page = await read(page.cursor)
    total += page.messages.length
    messages = [...messages, ...page.messages].slice(-MESSAGES_SHOWN_MAX)
  }
  const problems = page.unreadable.map(({ problem }) => problem).join('; ')
  return { total, newest: messages.map(messageFromJson), problems }
}

/** Refuses an answer that leaves out a broker, unless the caller has allowed that. */
export function checkWhole<Answer extends Pick<MessagePage, 'unreadable'>>(answer: Answer, partial: string): Answer {
  if (partial === 'true' || answer.unreadable.length === 0) return answer
  const problems = answer.unreadable.map(({ problem }) => problem).join('; ')
  const remedy = 'Bring it back, or add partial=true to read the rest.'
  throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${problems}. ${remedy}`)
}
