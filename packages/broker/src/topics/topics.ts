import {
  DEFAULT_TOPIC_QUEUES,
  isRetryOrDeadLetterTopic,
  isSystemTopic,
  MESSAGE_TYPE,
  messageOf,
  MiB,
  Perm,
  quote,
  Refusal,
  reservedTopicProblem,
  ResponseCode,
  RETRY_PREFIX,
  startupTopicNames,
  SYSTEM_TOPICS,
  TEMPLATE_TOPIC,
  topicConfig,
  topicNameProblem,
  TopicSysFlag,
  TRACE_TOPIC,
  UNDECIDED_TOPIC,
  type Rules,
  type TopicConfig,
  type TopicTable,
} from '@skiffmq/protocol'
import type { Store } from '@skiffmq/store'
import { ConfigTable, type PutKind, type TableOptions } from '../tables/config-table.ts'
import { entryProblem, topicLayout } from './topic-file.ts'

// Together these limits keep the list of all topics within one frame.
const TOPICS_MAX = 20_000
/** Retry and dead-letter topics may pass the first limit, so that every message can be retried and dead-lettered. */
const TOPICS_WITH_GROUPS_MAX = 40_000
const ATTRIBUTE_BYTES_MAX = MiB

interface Options extends TableOptions {
  cluster: string
  permission: { readable: boolean }
  rules: Rules
  store: Pick<
    Store,
    'dropTopic' | 'dropOlder' | 'groupOffsets' | 'newestStoreTime' | 'changeState' | 'offsets' | 'writePending'
  >
}

export interface TopicToCreate {
  topic: string
  /** The template that the new topic is copied from. */
  defaultTopic: string
  defaultTopicQueueNums: number
  unitMode: boolean
}

/** Keeps a broker's topics: the built-in ones, and those that were created on it or for the whole cluster. */
export class Topics {
  readonly table: ConfigTable<TopicConfig>
  readonly #options: Options
  readonly #builtIn = new Map<string, TopicConfig>()
  /** This has the built-in topics as well as those in the table. */
  readonly #all: Map<string, TopicConfig>

  constructor(options: Options) {
    const { cluster, brokerName, rules, logger } = options
    this.#options = options
    const traceTopics = rules.traceTopicEnable ? [rules.msgTraceTopicName] : []
    for (const topic of [...startupTopicNames(cluster, brokerName), ...traceTopics, UNDECIDED_TOPIC]) {
      this.#builtIn.set(topic, topicConfig(topic, 1))
    }
    if (rules.autoCreateTopicEnable) {
      const perm = Perm.READ_WRITE | Perm.INHERIT
      this.#builtIn.set(TEMPLATE_TOPIC, topicConfig(TEMPLATE_TOPIC, rules.defaultTopicQueueNums, perm))
    }
    this.table = new ConfigTable(options, {
      kind: 'topic',
      layout: topicLayout((topic) => this.#isReserved(topic), logger),
      takesAutoCreated: () => rules.autoCreateTopicEnable,
      defaults: (topic) => topicConfig(topic, isRetryOrDeadLetterTopic(topic) ? 1 : DEFAULT_TOPIC_QUEUES),
      check: (topic, config) => this.#check(topic, config),
      bytesOf: ({ attributes }) => (attributes ? Buffer.byteLength(JSON.stringify({ attributes })) : 0),
      bytesMax: ATTRIBUTE_BYTES_MAX,
      unshared: ['readQueueNums'],
      adapt: (config, changed) =>
        this.keepingQueuesReadable(
          changed.has('writeQueueNums') ? { ...config, readQueueNums: config.writeQueueNums } : config,
        ),
      dropOlder: (topic, deletedAt) => this.#dropOlder(topic, deletedAt),
      onChanged: (topic, before, config) => {
        if (config) this.#all.set(topic, config)
        else this.#all.delete(topic)
        if (config) logger.info({ queues: config.writeQueueNums }, `${before ? 'Updated' : 'Created'} topic ${topic}`)
        else logger.info({}, `Deleted topic ${topic} and its messages`)
      },
    })
    this.#all = new Map([...this.#builtIn, ...this.table.configs])
  }

  /** This number goes up with each change. */
  get version(): number {
    return this.table.dataVersion.counter
  }

  find(topic: string): TopicConfig | undefined {
    return this.#all.get(topic)
  }

  get(topic: string): TopicConfig {
    const config = this.find(topic)
    if (config) return config
    throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `${this.#options.brokerName} has no topic ${quote(topic)}.`)
  }

  /** Refuses unless the topic is readable and has this read queue. */
  getReadable(topic: string, queueId: number): TopicConfig {
    if (!this.#options.permission.readable) {
      const remark = `${this.#options.brokerName} may not be read. Set brokerPermission to 6 with mqadmin updateBrokerConfig.`
      throw new Refusal(ResponseCode.NO_PERMISSION, remark)
    }
    const config = this.get(topic)
    if (!(config.perm & Perm.READ)) {
      const remark = `${quote(topic)} is not readable on ${this.#options.brokerName}. Set its permission to rw.`
      throw new Refusal(ResponseCode.NO_PERMISSION, remark)
    }
    this.checkReadQueue(config, queueId)
    return config
  }

  checkReadQueue({ topicName, readQueueNums }: TopicConfig, queueId: number): void {
    if (queueId >= 0 && queueId < readQueueNums) return
    const why = `${quote(topicName)} has ${readQueueNums} read queues on ${this.#options.brokerName}`
    throw new Refusal(this.#options.rules.badNameCode, `Queue ${queueId} does not exist: ${why}.`)
  }

  /** Finds the topic of a send, or creates it from its template as RocketMQ does. */
  getOrAutoCreate({ topic, defaultTopic, defaultTopicQueueNums, unitMode }: TopicToCreate): TopicConfig {
    const badName = topicNameProblem(topic)
    if (badName) throw new Refusal(this.#options.rules.badNameCode, badName)
    const reservedProblem = reservedTopicProblem(topic)
    if (reservedProblem) throw new Refusal(ResponseCode.NO_PERMISSION, reservedProblem)
    const existing = this.find(topic)
    if (existing) return existing

    const { brokerName, rules } = this.#options
    const autoCreate = rules.autoCreateTopicEnable
    const isRetry = topic.startsWith(RETRY_PREFIX)
    const unitFlag = isRetry ? TopicSysFlag.UNIT_SUBSCRIPTION : TopicSysFlag.UNIT
    const topicSysFlag = unitMode ? unitFlag : 0
    // As in RocketMQ, the usual template stays when auto-creation is turned off in a running broker.
    const isOff = !autoCreate && defaultTopic === TEMPLATE_TOPIC
    const template = isOff || this.#isReserved(topic) ? undefined : this.find(defaultTopic)
    if (template && template.perm & Perm.INHERIT) {
      const queues = Math.max(1, Math.min(defaultTopicQueueNums, template.writeQueueNums))
      const config = topicConfig(topic, queues, template.perm & ~Perm.INHERIT)
      const created = this.put({ ...config, topicSysFlag, topicFilterType: template.topicFilterType }, 'autoCreated')
      if (!isRetryOrDeadLetterTopic(topic) && !isSystemTopic(topic))
        this.#options.events.emit('used', 'createdTopic', topic, queues)
      return created
    }
    // A consumer's retries must have somewhere to go, whatever the settings.
    if (isRetry) return this.put({ ...topicConfig(topic, 1), topicSysFlag }, 'created')

    const missing = `${brokerName} has no topic ${quote(topic)}`
    if (this.#isReserved(topic))
      throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `${missing}, a system name. Use another.`)
    const why = autoCreate ? `${quote(defaultTopic)} is not a template to create it from` : 'auto-creation is off'
    throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `${missing}, and ${why}. Create it: skiffmq topic create ${topic}`)
  }

  /** The result is not a copy, so it changes with the topics. */
  all(): TopicTable {
    return { dataVersion: this.table.dataVersion, topicConfigTable: this.#all }
  }

  /** Lists the names that tools take for the system's. As in RocketMQ, not all of them exist. */
  systemNames(): string[] {
    return [...new Set([...SYSTEM_TOPICS, ...this.#builtIn.keys()])]
  }

  /** Refuses a name under which a tool may not create or change a topic. */
  checkName(topic: string): void {
    const problem = isSystemTopic(topic) || this.#builtIn.has(topic) ? reserved(topic) : topicNameProblem(topic)
    if (problem) throw new Refusal(this.#options.rules.badNameCode, problem)
  }

  /** Creates or updates the topic. */
  put(config: TopicConfig, kind: PutKind, changed?: string): TopicConfig {
    this.table.put(config.topicName, config, kind, changed)
    this.#options.events.emit('topicsChanged')
    if (config.attributes?.[MESSAGE_TYPE] === 'MIXED')
      this.#options.events.emit('reliedOn', 'enableMixedMessageType', config.topicName)
    return config
  }

  /** Deletes the topic and its messages on this broker, and returns the time that it recorded for that. */
  remove(topic: string, cleanOffset = false): number | undefined {
    const { brokerName, events } = this.#options
    if (topic !== '' && topicNameProblem(topic)) return undefined // No topic can have this name.
    this.checkName(topic)
    try {
      // The messages go first, so that a crash in between cannot leave them for a new topic of that name to find.
      this.#dropMessages(topic, cleanOffset)
    } catch (error) {
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${brokerName} cannot save its topics: ${messageOf(error)}`)
    }
    const removedAt = this.table.remove(topic, { everywhere: false })
    events.emit('topicsChanged')
    return removedAt
  }

  /** Raises the read queue count, if need be, so that no queue that holds messages becomes unreadable. */
  keepingQueuesReadable(config: TopicConfig): TopicConfig {
    const { store } = this.#options
    const { topicName: topic, readQueueNums, writeQueueNums } = config
    const before = this.find(topic)
    if (!before || readQueueNums < 0) return config
    if (readQueueNums >= before.readQueueNums && writeQueueNums >= before.writeQueueNums) return config
    store.writePending()
    for (let queues = Math.max(before.readQueueNums, before.writeQueueNums); queues > readQueueNums; queues--) {
      const { minOffset, maxOffset } = store.offsets(topic, queues - 1)
      if (maxOffset > minOffset) return { ...config, readQueueNums: queues }
    }
    return config
  }

  #dropMessages(topic: string, cleanOffset = false): void {
    const { store, rules, logger } = this.#options
    const kept = cleanOffset || rules.deletingTopicDropsOffsets ? [] : store.groupOffsets.ofTopic(topic)
    store.dropTopic(topic)
    for (const offset of kept) {
      store.changeState({ type: 'commit', ...offset }).catch((error: unknown) => {
        logger.warn({}, `Cannot save an offset of the deleted topic ${topic}: ${messageOf(error)}`)
      })
    }
  }

  #dropOlder(topic: string, deletedAt: number): boolean {
    const { store, logger } = this.#options
    if (this.#isReserved(topic)) return false
    store.writePending()
    if ((store.newestStoreTime(topic) ?? -Infinity) <= deletedAt) {
      this.#dropMessages(topic)
      return false
    }
    store.dropOlder(topic, deletedAt + 1)
    logger.warn(
      {},
      `Topic ${topic} was deleted while this broker was away; kept only the messages that came after that`,
    )
    return true
  }

  #check(topic: string, config: TopicConfig): void {
    const problem = this.#isReserved(topic)
      ? reserved(topic)
      : (this.#limitProblem(topic) ?? entryProblem(topic, config))
    if (problem) throw new Refusal(ResponseCode.SYSTEM_ERROR, problem)
  }

  #limitProblem(topic: string): string | undefined {
    const limit = isRetryOrDeadLetterTopic(topic) ? TOPICS_WITH_GROUPS_MAX : TOPICS_MAX
    if (this.table.configs.size < limit || this.find(topic)) return undefined
    return `${this.#options.brokerName} has reached its limit of ${limit} topics. Delete some.`
  }

  /** A broker that does not make the trace topic itself lets a send create it, as RocketMQ does. */
  #isReserved(topic: string): boolean {
    return (isSystemTopic(topic) && topic !== TRACE_TOPIC) || this.#builtIn.has(topic)
  }
}

export function readQueueIds({ readQueueNums }: TopicConfig): number[] {
  return [...Array(readQueueNums).keys()]
}

function reserved(topic: string): string {
  return `${quote(topic)} is a system topic, which cannot be created, changed or deleted. Use another name.`
}
