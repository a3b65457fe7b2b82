import {
  BODY_BYTES_MAX,
  DEFAULT_TOPIC_QUEUES,
  groupNameProblem,
  integerFrom,
  KiB,
  MiB,
  QUEUES_PER_TOPIC_MAX,
  TEMPLATE_TOPIC,
  topicNameProblem,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { connectEntries, durationMs, nameServerAddresses, type ConnectOptions } from '../connect-options.ts'
import { checked, SkiffError } from '../errors.ts'
import { FAULT_TABLES, type FaultTable } from '../selection/penalties.ts'
import type { SendHooks, SendOptions, TransactionChecker } from './types.ts'

export interface ProducerOptions extends ConnectOptions {
  /** `skiffmq-producer` by default. */
  group?: string | undefined
  /** `tcp` by default. Only skiffmq serves `http`. */
  transport?: 'tcp' | 'http' | undefined
  /** `latency-fault` by default. */
  selection?: 'latency-fault' | 'round-robin' | 'adaptive' | undefined
  /** For `latency-fault`. RocketMQ 4's by default. */
  faultTable?: '4.x' | '5.x' | FaultTable | undefined
  /** For `send` and `sendBatch`. 2 by default. */
  retries?: number | undefined
  /** For `sendWithCallback`. 2 by default. */
  asyncRetries?: number | undefined
  /** Try another broker after a status other than `SEND_OK`, which duplicates the message. Off by default. */
  retryWhenNotStored?: boolean | undefined
  /** When an attempt is overdue, try another broker too, which may duplicate the message. On by default. */
  hedge?: boolean | undefined
  /** Let a failed broker back in as soon as it is well. On by default. */
  probe?: boolean | undefined
  /** Fetch the route again when a broker fails. On by default. */
  refreshOnFailure?: boolean | undefined
  /** 30000 by default. */
  routePollMs?: number | undefined
  /** Sends that may be under way at once. 65535 by default. */
  maxInFlight?: number | undefined
  /** 4 MiB by default, which is also what brokers take. */
  maxBodyBytes?: number | undefined
  /** 4096 by default. `Infinity` turns compression off. */
  compressFromBytes?: number | undefined
  /** The template for topics that a send creates. `TBW102` by default. */
  defaultTopic?: string | undefined
  /** Their queues on each broker. 4 by default. */
  defaultTopicQueues?: number | undefined
  /** Marks the topics that this producer creates as a unit's. Off by default. */
  unitMode?: boolean | undefined
  hooks?: SendHooks | undefined
  /** Needed for `sendInTransaction`, and needs a `group`. Any producer of the group may be asked about any of its transactions. */
  checkTransaction?: TransactionChecker | undefined
}

const flag = (fallback: boolean): v.GenericSchema<boolean | undefined, boolean> =>
  v.optional(v.boolean('true or false'), fallback)
const retries = v.optional(integerFrom(0, 100), 2)
const notNegative = v.pipe(v.number('a number'), v.minValue(0, '0 or more'))
const finite = v.pipe(notNegative, v.finite('a finite number'))

function callback<Callback>(): v.OptionalSchema<v.GenericSchema<Callback>, undefined> {
  return v.optional(v.custom<Callback>((input) => typeof input === 'function', 'a function'))
}

const namedTable = v.pipe(
  v.picklist(['4.x', '5.x'], '"4.x", "5.x" or a table'),
  v.transform((name): FaultTable => FAULT_TABLES[name]),
)
const customTable = v.strictObject(
  { penalties: v.array(v.strictObject({ fromMs: finite, avoidMs: finite })), failureLatencyMs: v.optional(finite) },
  'an object with penalties',
)

const producerSchema = v.strictObject(
  {
    ...connectEntries,
    group: v.optional(v.string('a string'), 'skiffmq-producer'),
    transport: v.optional(v.picklist(['tcp', 'http'], '"tcp" or "http"'), 'tcp'),
    selection: v.optional(
      v.picklist(['latency-fault', 'round-robin', 'adaptive'], '"latency-fault", "round-robin" or "adaptive"'),
      'latency-fault',
    ),
    faultTable: v.optional(
      v.lazy((input) => (typeof input === 'string' ? namedTable : customTable)),
      '4.x',
    ),
    retries,
    asyncRetries: retries,
    retryWhenNotStored: flag(false),
    hedge: flag(true),
    probe: flag(true),
    refreshOnFailure: flag(true),
    routePollMs: v.optional(durationMs, 30_000),
    maxInFlight: v.optional(integerFrom(1, 2 ** 24), 65_535),
    // The most that still fits a frame once HTTP has made it base64.
    maxBodyBytes: v.optional(integerFrom(1, 11 * MiB), BODY_BYTES_MAX),
    compressFromBytes: v.optional(notNegative, 4 * KiB),
    defaultTopic: v.optional(v.string('a string'), TEMPLATE_TOPIC),
    defaultTopicQueues: v.optional(integerFrom(1, QUEUES_PER_TOPIC_MAX), DEFAULT_TOPIC_QUEUES),
    unitMode: flag(false),
    checkTransaction: callback<TransactionChecker>(),
    hooks: v.optional(
      v.strictObject({ before: callback<SendHooks['before']>(), after: callback<SendHooks['after']>() }),
      {},
    ),
  },
  'an object',
)

export type ProducerSettings = v.InferOutput<typeof producerSchema> & { nameServers: string[] }

export function producerSettings(options: ProducerOptions): ProducerSettings {
  const settings = checked(producerSchema, options, 'INVALID_OPTION')
  const problem = groupNameProblem(settings.group) ?? topicNameProblem(settings.defaultTopic)
  if (problem) throw new SkiffError('INVALID_OPTION', problem)
  if (settings.checkTransaction && options.group === undefined) {
    const why = "Producers of one group decide each other's transactions, so applications must not share the default."
    throw new SkiffError('INVALID_OPTION', `With checkTransaction, give a group too. ${why}`)
  }
  return { ...settings, nameServers: nameServerAddresses(settings.nameServer) }
}

const sendSchema = v.strictObject(
  {
    timeoutMs: v.optional(durationMs),
    signal: v.optional(v.instance(AbortSignal, 'an AbortSignal')),
    queue: v.optional(
      v.object({
        brokerName: v.string('a string'),
        queueId: integerFrom(0, 2 ** 31 - 1),
        topic: v.optional(v.string()),
      }),
    ),
    selectQueue: callback<SendOptions['selectQueue']>(),
    orderingKey: v.optional(v.pipe(v.string('a string'), v.nonEmpty('some text'))),
  },
  'an object',
)

export function checkedSendOptions(options: SendOptions | undefined): SendOptions {
  if (options === undefined) return {}
  const valid = checked(sendSchema, options, 'INVALID_OPTION')
  if ([valid.queue, valid.selectQueue, valid.orderingKey].filter((given) => given !== undefined).length > 1) {
    throw new SkiffError('INVALID_OPTION', 'Give only one of queue, selectQueue and orderingKey.')
  }
  return valid
}
