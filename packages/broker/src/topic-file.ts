import {
  isCreation,
  quote,
  topicConfigProblem,
  topicEventsSchema,
  topicTableEntries,
  type Logger,
  type TopicEvent,
  type TopicTable,
} from '@skiffmq/protocol'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'

/** RocketMQ's layout, and one more member. */
export interface StoredTopics extends TopicTable {
  topicEvents: Map<string, TopicEvent>
}

const schema = v.object({ ...topicTableEntries, topicEvents: v.optional(topicEventsSchema, {}) })

export interface TopicFile {
  loaded: StoredTopics
  save(topics: StoredTopics): void
}

interface Options {
  disk: Disk
  logger: Logger
  wallMs: number
  /** Entries for these are left out: the broker makes them anew at each start, as its flags say. */
  isBuiltIn: (topic: string) => boolean
}

/** Opens `config/topic.json`. Without one, it imports the `config/topics.json` that an Apache broker wrote. */
export function openTopicFile({ disk, logger, wallMs, isBuiltIn }: Options): TopicFile {
  const own = new StateFile<StoredTopics>(disk, 'config/topic.json', schema)
  const apache = new StateFile<StoredTopics>(disk, 'config/topics.json', schema)
  const found = own.load(logger)
  const imported = found ? undefined : apache.load(logger)
  const loaded = found ?? imported ?? v.parse(schema, { topicConfigTable: {} })
  const { topicConfigTable: configs, topicEvents: events } = loaded

  // People edit this file, so the events are brought in line with the topics.
  let edited = false
  for (const [topic, config] of configs) {
    if (isBuiltIn(topic)) {
      configs.delete(topic)
      continue
    }
    const misfiled =
      config.topicName !== topic && `The entry ${quote(topic)} has the topicName ${quote(config.topicName)}.`
    const problem = misfiled || topicConfigProblem(config)
    if (problem) throw new Error(`Cannot load ${(found ? own : apache).location}: ${problem} Correct the file.`)
    if (isCreation(events.get(topic))) continue
    events.set(topic, { kind: 'created', at: wallMs })
    edited = true
  }
  for (const [topic, event] of events) {
    if (isCreation(event) && !configs.has(topic)) events.set(topic, { kind: 'removed', at: event.at + 1 })
  }

  if (edited) own.save(loaded)
  if (imported) logger.info({}, `Imported ${configs.size} topics from ${apache.location}`)
  return { loaded, save: (topics) => own.save(topics) }
}
