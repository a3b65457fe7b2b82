// The replies of the console's routes. The page takes its types from here.
import {
  chaosSchema,
  messageJsonSchema,
  messagePageSchema,
  queueSchema,
  rulesSummarySchema,
  SERVER_STATES,
  setAsideSchema,
} from '@skiffmq/protocol'
import * as v from 'valibot'

export const SELECTIONS = ['latency-fault', 'adaptive', 'round-robin'] as const

/** A figure is null if it is not known, for example because its broker is slow to report. */
const figure = v.nullable(v.number())
const { unreadable } = messagePageSchema.entries

const brokerFigures = {
  name: v.string(),
  /** The messages that it acknowledged each second. */
  perSecond: figure,
  /** The mean time that it took to answer a send. */
  latencyMs: figure,
}

const sendFaultSchema = v.object({
  action: v.string(),
  /** It includes the scope, as in `slow by 600 ms for orders`. */
  label: v.string(),
  /** The label as it follows the broker's name in a sentence, as in `is slow by 600 ms for orders`. */
  phrase: v.string(),
  topic: v.optional(v.string()),
  hits: v.number(),
  /** The hits that it has left. */
  times: v.optional(v.number()),
})

const slaveSchema = v.object({
  id: v.number(),
  /** It is the external address, if there is one. */
  address: v.string(),
  state: v.picklist(SERVER_STATES),
  problems: v.array(v.string()),
  /** It is a phrase such as `caught up` or `1.5 KiB behind`. */
  lag: v.string(),
  takesControls: v.boolean(),
})

/** Apart from `slaves` and `setAside`, this describes the broker's master. */
const brokerSchema = v.object({
  ...brokerFigures,
  refusedPerSecond: figure,
  address: v.string(),
  externalAddress: v.optional(v.string()),
  state: v.picklist(SERVER_STATES),
  /** Its state and faults as labels, such as `slow by 600 ms`. It is empty for a healthy broker. */
  problems: v.array(v.string()),
  faults: v.array(sendFaultSchema),
  /** The last few faults that have ended, oldest first. */
  ended: v.array(sendFaultSchema),
  partitioned: v.boolean(),
  /** The keys are those of broker.conf. It is null until the broker reports them, which Apache's never do. */
  rules: v.nullable(rulesSummarySchema),
  routed: v.boolean(),
  heartbeatAgeMs: figure,
  takesControls: v.boolean(),
  slaves: v.array(slaveSchema),
  /** Each lists only its first few messages. */
  setAside: v.array(setAsideSchema),
})

/** A producer's or consumer group's rate with each broker. */
const flows = v.array(v.object({ brokerName: v.string(), perSecond: v.number() }))

/** A fault or a recovery, which the charts mark on their time axis. */
const markSchema = v.object({ atMs: v.number(), brokerName: v.string(), text: v.string(), isRecovery: v.boolean() })

const attemptSchema = v.object({
  brokerName: v.string(),
  queueId: v.number(),
  latencyMs: v.number(),
  outcome: v.picklist(['ok', 'refused', 'failed', 'pending']),
  code: v.optional(v.number()),
})

export const demoSchema = v.object({
  group: v.string(),
  selection: v.picklist(SELECTIONS),
  perSecond: v.number(),
  acknowledged: v.number(),
  retried: v.number(),
  failed: v.number(),
  lastError: v.optional(v.string()),
  /** It is set if a send has failed in the last two seconds. `isTotal` says that none has succeeded in that time. */
  failing: v.optional(v.object({ code: v.string(), isTotal: v.boolean() })),
  faults: v.array(
    v.object({
      brokerName: v.string(),
      latencyMs: v.number(),
      reason: v.nullable(v.picklist(['slow', 'failed'])),
      /** It is null unless the producer avoids the broker for a set time. */
      leftMs: figure,
    }),
  ),
  /** The newest is first. */
  retriedSends: v.array(v.object({ atMs: v.number(), key: v.string(), attempts: v.array(attemptSchema) })),
})

const snapshotSchema = v.object({
  atMs: v.number(),
  nameServer: v.picklist(['up', 'frozen', 'killed']),
  /** The name server's own rules. The keys are those of rmq-proxy.json, which its gateway follows. */
  rules: rulesSummarySchema,
  chaos: v.optional(chaosSchema),
  brokers: v.array(brokerSchema),
  producers: v.array(v.object({ group: v.string(), language: v.string(), flows })),
  groups: v.array(v.object({ group: v.string(), members: v.number(), lag: v.number(), flows })),
  marks: v.array(markSchema),
  demo: v.nullable(demoSchema),
})

const sampleSchema = v.object({ atMs: v.number(), brokers: v.array(v.object(brokerFigures)) })

export const trafficSchema = v.object({ ...snapshotSchema.entries, history: v.array(sampleSchema) })

export const topicsSchema = v.object({
  topics: v.array(v.object({ topic: v.string(), brokers: v.number(), queues: v.number(), messages: v.number() })),
  unreadable,
})

export const topicSchema = v.object({
  queues: v.array(
    v.object({
      queue: queueSchema,
      minOffset: v.number(),
      maxOffset: v.number(),
      lastStoredAt: v.nullable(v.string()),
    }),
  ),
  unreadable,
})

export const foundSchema = v.object({
  /** A message has `bodyBytes`, the size of its whole body, if `previewBytes` has cut that. */
  messages: v.array(v.object({ ...messageJsonSchema.entries, bodyBytes: v.optional(v.number()) })),
  /** Whether the limit on count or size has left other messages out. */
  more: v.boolean(),
  /** It is given if there are more. Pass it back for the next page. */
  cursor: v.optional(v.string()),
  unreadable,
})

/** `cursor` leads to the older messages, and `after` to the newer ones. */
export const searchedSchema = v.object({ ...foundSchema.entries, after: v.string() })

export const countedSchema = v.object({ count: v.number(), newer: v.number(), unreadable })

export type Selection = (typeof SELECTIONS)[number]
export type Unreadable = v.InferOutput<typeof unreadable>
export type MonitoredBroker = v.InferOutput<typeof brokerSchema>
export type MonitoredSlave = v.InferOutput<typeof slaveSchema>
export type Flows = v.InferOutput<typeof flows>
export type Mark = v.InferOutput<typeof markSchema>
export type Demo = v.InferOutput<typeof demoSchema>
export type Snapshot = v.InferOutput<typeof snapshotSchema>
export type Sample = v.InferOutput<typeof sampleSchema>
export type Topics = v.InferOutput<typeof topicsSchema>
export type Topic = v.InferOutput<typeof topicSchema>
export type Found = v.InferOutput<typeof foundSchema>
export type Searched = v.InferOutput<typeof searchedSchema>
export type Counted = v.InferOutput<typeof countedSchema>
