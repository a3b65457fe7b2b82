import {
  groupConfig,
  groupNameProblem,
  groupTableEntries,
  messageOf,
  Refusal,
  ResponseCode,
  table,
  type GroupConfig,
  type GroupTable,
  type Logger,
  type Subscription,
} from '@skiffmq/protocol'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'

const GROUPS_MAX = 10_000

export type Interest = Omit<Subscription, 'subVersion'>

/** RocketMQ's layout, and one more member. */
interface StoredGroups extends GroupTable {
  subscriptions: Map<string, Interest[]>
}

const interest = v.object({ topic: v.string(), expressionType: v.string(), subString: v.string() })
const schema = v.object({ ...groupTableEntries, subscriptions: v.optional(table(v.array(interest)), {}) })

interface Options {
  name: string
  disk: Disk
  clock: { wallMs(): number }
  logger: Logger
}

/**
 * A broker's consumer groups: their settings, and what each last subscribed to. With the latter, a restarted broker
 * serves pulls at once, and does not wait up to 30 s for heartbeats.
 */
export class Groups {
  readonly #options: Options
  readonly #file: StateFile<StoredGroups>
  #stored: StoredGroups

  constructor(options: Options) {
    this.#options = options
    this.#file = new StateFile<StoredGroups>(options.disk, 'config/groups.json', schema)
    this.#stored = this.#file.load(options.logger) ?? v.parse(schema, { subscriptionGroupTable: {} })
  }

  all(): GroupTable {
    const { dataVersion, subscriptionGroupTable } = this.#stored
    return { dataVersion, subscriptionGroupTable }
  }

  find(group: string): GroupConfig | undefined {
    return this.#stored.subscriptionGroupTable.get(group)
  }

  interestsOf(group: string): Interest[] {
    return this.#stored.subscriptions.get(group) ?? []
  }

  /** Creates the group if need be, and notes its interests. Consumers must be able to go on when the disk is full. */
  use(group: string, interests = this.interestsOf(group)): GroupConfig {
    const known = this.find(group)
    const isSame = interests === this.interestsOf(group) || sameInterests(interests, this.interestsOf(group))
    if (known && isSame) return known
    const config = known ?? groupConfig(group)
    this.#stored = this.#with(group, config, interests)
    try {
      this.#file.save(this.#stored)
    } catch (error) {
      this.#options.logger.warn({}, `Cannot save the group ${group}, so a restart may forget it: ${messageOf(error)}`)
    }
    return config
  }

  put(config: GroupConfig): void {
    this.#save(this.#with(config.groupName, config, this.interestsOf(config.groupName)))
  }

  remove(group: string): void {
    if (this.find(group)) this.#save(this.#with(group, undefined, []))
  }

  #with(group: string, config: GroupConfig | undefined, interests: Interest[]): StoredGroups {
    const { name, clock } = this.#options
    const subscriptionGroupTable = new Map(this.#stored.subscriptionGroupTable)
    const subscriptions = new Map(this.#stored.subscriptions)
    if (config) subscriptionGroupTable.set(group, config)
    else subscriptionGroupTable.delete(group)
    if (interests.length > 0) subscriptions.set(group, interests)
    else subscriptions.delete(group)

    const isFull = subscriptionGroupTable.size > GROUPS_MAX && !this.find(group)
    const problem = isFull
      ? `${name} has reached its limit of ${GROUPS_MAX} groups. Delete some.`
      : groupNameProblem(group)
    if (config && problem) throw new Refusal(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST, problem)
    const dataVersion = { counter: this.#stored.dataVersion.counter + 1, timestamp: clock.wallMs() }
    return { dataVersion, subscriptionGroupTable, subscriptions }
  }

  #save(next: StoredGroups): void {
    try {
      this.#file.save(next)
    } catch (error) {
      const remark = `${this.#options.name} cannot save its groups: ${messageOf(error)}`
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
    }
    this.#stored = next
  }
}

export function sameInterests(some: readonly Interest[], others: readonly Interest[]): boolean {
  const words = (interests: readonly Interest[]): string =>
    JSON.stringify(interests.map(({ topic, expressionType, subString }) => [topic, expressionType, subString]).sort())
  return words(some) === words(others)
}
