import { bodyEncodingSchema, waitingCountSchema, waitingFilterEntries, waitingPageSchema } from '@skiffmq/protocol'
import { replyNeedNamed, subscribe } from '@skiffmq/server'
import { callerOf, countFrom, type HttpApp } from '@skiffmq/server/http'
import * as v from 'valibot'
import type { BrokerCalls } from './broker-calls.ts'
import { checkWhole, partialParameter } from './message-routes.ts'
import { countWaiting, readWaiting } from './waiting.ts'

const params = v.object({ topic: v.string() })

const listSchema = {
  summary: "A topic's delayed and undecided messages, and those that await a retry, soonest first",
  params,
  querystring: v.strictObject({
    ...waitingFilterEntries,
    cursor: v.optional(v.string('given once')),
    limit: v.optional(countFrom(1, 1000), '1000'),
    encoding: v.optional(bodyEncodingSchema, 'utf8'),
    partial: partialParameter,
  }),
  response: { 200: waitingPageSchema },
}

const countSchema = {
  summary: "Count a topic's waiting messages",
  params,
  querystring: v.strictObject({ ...waitingFilterEntries, partial: partialParameter }),
  response: { 200: waitingCountSchema },
}

export function addWaitingRoutes(app: HttpApp, brokers: BrokerCalls): void {
  app.get(
    '/v1/topics/:topic/waiting',
    { schema: listSchema, config: { need: ({ topic }) => [subscribe(topic)] } },
    async ({ params: { topic }, query: { cursor, limit, encoding, partial, ...filter }, raw, socket }) => {
      const page = await readWaiting(brokers, { topic, cursor, limit, encoding }, filter)
      callerOf({ raw, socket }).permit?.check(replyNeedNamed('readWaiting', { body: page }))
      return checkWhole(page, partial)
    },
  )
  app.get(
    '/v1/topics/:topic/waiting/count',
    { schema: countSchema, config: { need: ({ topic }) => [subscribe(topic)] } },
    async ({ params: { topic }, query: { partial, ...filter } }) =>
      checkWhole(await countWaiting(brokers, topic, filter), partial),
  )
}
