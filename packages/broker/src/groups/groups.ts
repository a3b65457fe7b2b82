import {
  groupConfig,
  groupNameProblem,
  isSystemGroup,
  messageOf,
  MiB,
  quote,
  Refusal,
  ResponseCode,
  type GroupConfig,
  type GroupTable,
  type Rules,
} from '@skiffmq/protocol'
import type { Store } from '@skiffmq/store'
import type { SavedSubscription } from '../tables/table-file.ts'
import { ConfigTable, type PutKind, type TableOptions } from '../tables/config-table.ts'
import { entryProblem, groupLayout } from './group-file.ts'

const GROUPS_MAX = 10_000
/** The list of all groups must fit in one frame. */
const BYTES_MAX = 15 * MiB
/** Settings that skiffmq does not know may hold any JSON, but the file must stay shallow enough to be read again. */
const NESTING_MAX = 16

interface Options extends TableOptions {
  store: Pick<Store, 'groupOffsets' | 'changeState' | 'writePending'>
  rules: Rules
}

/**
 * Keeps each consumer group's settings, and what it last subscribed to. The subscriptions let a restarted broker serve
 * pulls at once, and not wait up to 30 s for heartbeats.
 */
export class Groups {
  readonly table: ConfigTable<GroupConfig>
  readonly #options: Options

  constructor(options: Options) {
    this.#options = options
    this.table = new ConfigTable(options, {
      kind: 'group',
      layout: groupLayout,
      takesAutoCreated: () => false,
      defaults: groupConfig,
      check: (group, config) => this.#check(group, config),
      bytesOf: (config) => Buffer.byteLength(JSON.stringify([config.groupName, config])),
      bytesMax: BYTES_MAX,
      unshared: [],
      adapt: (config) => config,
      dropOlder: (group) => this.#dropOffsets(group),
      onChanged: (group, before, config) => {
        if (before) options.logger.info({}, `${config ? 'Updated' : 'Deleted'} group ${group}`)
      },
    })
  }

  /** The result is not a copy, so it changes with the groups. */
  all(): GroupTable {
    return { dataVersion: this.table.dataVersion, subscriptionGroupTable: this.table.configs }
  }

  find(group: string): GroupConfig | undefined {
    return this.table.configs.get(group)
  }

  subscriptionsOf(group: string): SavedSubscription[] {
    return this.table.subscriptionsOf(group) ?? []
  }

  /** Returns a refusal if the group does not exist and may not be created. The groups of RocketMQ's tools always may. */
  refusalIfUnknown(group: string): Refusal | undefined {
    const { rules, brokerName } = this.#options
    if (this.find(group) || isSystemGroup(group)) return undefined
    const isTooLong = group.length > rules.groupNameLengthMax
    if (rules.autoCreateSubscriptionGroup && !isTooLong) return undefined
    const why = isTooLong
      ? `its name has over ${rules.groupNameLengthMax} characters. Shorten it.`
      : 'autoCreateSubscriptionGroup is false. Create it with mqadmin updateSubGroup.'
    const remark = `${brokerName} has no group ${quote(group)}, and ${why}`
    return new Refusal(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST, remark)
  }

  /** Returns the settings that `getOrCreate` would, but creates nothing. */
  get(group: string): GroupConfig {
    const refusal = this.refusalIfUnknown(group)
    if (refusal) throw refusal
    return this.find(group) ?? groupConfig(group)
  }

  /** Also records the subscriptions, if any are given. It works on a full disk too, so that consumers can go on. */
  getOrCreate(group: string, subscriptions?: SavedSubscription[]): GroupConfig {
    const known = this.find(group)
    if (known && (!subscriptions || sameSubscriptions(subscriptions, this.subscriptionsOf(group)))) return known
    const refusal = this.refusalIfUnknown(group)
    if (refusal) throw refusal
    const config = this.table.getOrCreate(group, subscriptions ?? [])
    if (!known && !isSystemGroup(group)) this.#options.events.emit('used', 'createdGroup', group)
    return config
  }

  checkMayConsume(config: GroupConfig, isBroadcast: boolean): void {
    const mayNotBroadcast = isBroadcast && !config.consumeBroadcastEnable
    if (config.consumeEnable && !mayNotBroadcast) return
    const remark = `The group ${config.groupName} may not ${mayNotBroadcast ? 'broadcast' : 'consume'} on ${this.#options.brokerName}.`
    throw new Refusal(ResponseCode.NO_PERMISSION, `${remark} Change that with mqadmin updateSubGroup.`)
  }

  put(config: GroupConfig, kind: PutKind, changed?: string): void {
    this.table.put(config.groupName, config, kind, changed)
  }

  remove(group: string, { everywhere }: { everywhere: boolean }): void {
    // A deletion for the whole cluster is recorded even without the group, since a broker that is down may have it.
    if (this.find(group) || (everywhere && !groupNameProblem(group))) this.table.remove(group, { everywhere })
  }

  #dropOffsets(group: string): false {
    const { store, events, logger } = this.#options
    events.emit('offsetsDropped', group)
    if (store.groupOffsets.topicsOf(group).size === 0) return false
    store.changeState({ type: 'forget', group }).catch((error: unknown) => {
      logger.warn({}, `Cannot save that the deleted group ${group} has no offsets: ${messageOf(error)}`)
    })
    // This goes before the deletion is journalled, or a crash in between would leave the offsets for good.
    store.writePending()
    return false
  }

  #check(group: string, config: GroupConfig): void {
    const isFull = this.table.configs.size >= GROUPS_MAX && !this.find(group)
    const problem = isFull
      ? `${this.#options.brokerName} has reached its limit of ${GROUPS_MAX} groups. Delete some.`
      : entryProblem(group, config)
    if (problem) throw new Refusal(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST, problem)
    if (isDeeperThan(NESTING_MAX, config)) {
      const remark = `The settings of the group ${quote(group)} are nested more than ${NESTING_MAX} deep.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
    }
  }
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(depth - 1, member))
}

export function sameSubscriptions(some: readonly SavedSubscription[], others: readonly SavedSubscription[]): boolean {
  const toText = (subscriptions: readonly SavedSubscription[]): string =>
    JSON.stringify(
      subscriptions.map(({ topic, expressionType, subString }) => [topic, expressionType, subString]).sort(),
    )
  return toText(some) === toText(others)
}
