import {
  messageOf,
  quote,
  parseJsonAs,
  Refusal,
  requestModeSchema,
  ResponseCode,
  table,
  type RequestMode,
} from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'
import type { Events } from '../events.ts'

const MODES_MAX = 10_000

/** This is the name and the layout of RocketMQ's file. The keys are the topic, and then the group. */
const PATH = 'config/messageRequestMode.json'
const schema = v.object({ messageRequestModeMap: table(table(requestModeSchema)) })
type Contents = v.InferOutput<typeof schema>

interface Parts {
  name: string
  disk: Disk
  topics: { find(topic: string): unknown }
  groups: { find(group: string): unknown }
  events: Events
  logger: Logger
}

/** Keeps what `mqadmin setConsumeMode` has set. As in RocketMQ, a mode outlasts its topic and its group. */
export class RequestModes {
  readonly #parts: Parts
  readonly #file: StateFile<Contents>
  #byTopic: Contents['messageRequestModeMap']

  constructor(parts: Parts) {
    this.#parts = parts
    this.#file = new StateFile<Contents>(parts.disk, PATH, schema)
    this.#byTopic = this.#file.load(parts.logger)?.messageRequestModeMap ?? byTopic([])
  }

  find(topic: string, group: string): RequestMode | undefined {
    return this.#byTopic.get(topic)?.get(group)
  }

  set(mode: RequestMode): void {
    const { name, topics, groups } = this.#parts
    const old = this.find(mode.topic, mode.consumerGroup)
    let others = [...this.#byTopic.values()].flatMap((modes) => [...modes.values()].filter((each) => each !== old))
    if (others.length >= MODES_MAX)
      others = others.filter(({ topic, consumerGroup }) => topics.find(topic) && groups.find(consumerGroup))
    if (others.length >= MODES_MAX)
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `${name} keeps ${MODES_MAX} modes already. Delete some groups.`)

    const messageRequestModeMap = byTopic([...others, mode])
    try {
      this.#file.saveNow({ messageRequestModeMap })
    } catch (error) {
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${name} cannot save the mode: ${messageOf(error)}`)
    }
    this.#byTopic = messageRequestModeMap
    this.#parts.events.emit('modeSet')
  }

  get contents(): Contents {
    return { messageRequestModeMap: this.#byTopic }
  }

  describeEach(): string[] {
    return [...this.#byTopic].flatMap(([topic, modes]) =>
      [...modes.keys()].map((group) => `the consume mode of ${quote(group)} in ${quote(topic)}`),
    )
  }

  /** Takes over a master's `contents`. */
  async copy(json: string): Promise<void> {
    const contents = parseJsonAs(schema, json)
    await this.#file.save(contents)
    this.#byTopic = contents.messageRequestModeMap
  }
}

function byTopic(modes: RequestMode[]): Contents['messageRequestModeMap'] {
  const found = new Map<string, Map<string, RequestMode>>()
  for (const mode of modes)
    found.set(mode.topic, (found.get(mode.topic) ?? new Map<string, RequestMode>()).set(mode.consumerGroup, mode))
  return found
}
