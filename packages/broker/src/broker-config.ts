import {
  ceilingOf,
  CONFIG_CHANGES_FILE,
  messageOf,
  parseJsonAs,
  Perm,
  quote,
  Refusal,
  REPLICATIONS,
  ResponseCode,
  RULES,
  ruleValue,
  table,
  wholeNumber,
  type Replication,
  type RuleName,
  type Rules,
} from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'
import type { Events } from './events.ts'

type Key = RuleName | 'brokerPermission' | 'brokerRole'
type Value = Rules[RuleName]

const RULE_KEYS = (Object.keys(RULES) as RuleName[]).filter((name) => RULES[name].file === 'broker.conf')
/** RocketMQ reads these only when it starts. */
const READ_AT_START: Key[] = [
  'defaultTopicQueueNums',
  'traceTopicEnable',
  'msgTraceTopicName',
  'messageDelayLevel',
  'timerPrecisionMs',
]
/** These can be turned off at any time. What they turn on is set up only at a start. */
const SET_UP_AT_START: Key[] = ['autoCreateTopicEnable', 'timerWheelEnable']
const VALUE_LENGTH_MAX = 1024
/** A slave keeps one of these too, for the time when it is promoted. */
const MASTER_ROLES = { async: 'ASYNC_MASTER', sync: 'SYNC_MASTER' }

const changeSchema = v.object({
  value: v.string(),
  /** The value that the broker was started with. */
  replaces: v.string(),
  /** The user had named that key. */
  wasNamed: v.boolean(),
  /** The change was made on this replica while it was a slave, so it is not the master's to undo. */
  isOwn: v.optional(v.boolean()),
})
type Changes = Map<string, v.InferOutput<typeof changeSchema>>

/** What a broker was started with. */
export interface GivenConfig {
  rules: Rules
  perm: number
  replication?: Replication | undefined
  /** These are the keys that the user has set. The others have their defaults. */
  namedKeys?: readonly string[] | undefined
}

interface Options extends GivenConfig {
  brokerName: string
  isSlave?: boolean | undefined
  disk: Disk
  events: Events
  logger: Logger
}

/** Keeps the keys that `mqadmin updateBrokerConfig` can change: what the broker was started with, and the saved changes. */
export class BrokerConfig {
  /** This object changes in place, so a part must read a rule each time it needs it. */
  readonly rules: Rules
  perm = 0
  isSyncMaster = false
  readonly #options: Options
  readonly #file: StateFile<Changes>
  readonly #inheritedFile: StateFile<Replication>
  readonly #given: Map<Key, Value>
  readonly #atStart: Map<Key, Value>
  #changes: Changes

  constructor(options: Options) {
    const { rules, perm, disk, logger } = options
    const keys = RULE_KEYS.filter((key) => rules[key] !== undefined)
    this.#options = options
    this.#file = new StateFile(disk, CONFIG_CHANGES_FILE, table(changeSchema))
    this.#inheritedFile = new StateFile(disk, 'config/master-mode.json', v.picklist(REPLICATIONS))
    const replication = options.replication ?? this.#inheritedFile.load(logger) ?? 'async'
    this.#given = new Map<Key, Value>([
      ['brokerPermission', perm],
      ['brokerRole', MASTER_ROLES[replication]],
      ...keys.map((key) => [key, rules[key]] as const),
    ])
    this.#changes = this.#load()
    this.#atStart = this.values()
    this.rules = { ...rules }
    this.#apply()
  }

  get readable(): boolean {
    return (this.perm & Perm.READ) !== 0
  }

  get writable(): boolean {
    return (this.perm & Perm.WRITE) !== 0
  }

  /** This leaves out what `updateBrokerConfig` has changed. */
  get isGivenSync(): boolean {
    return this.#given.get('brokerRole') === MASTER_ROLES.sync
  }

  /** A slave's broker.conf cannot say how it replicates once it is promoted, so by default it does as its master does. */
  inherit(replication: Replication): void {
    if (this.#options.replication || this.#given.get('brokerRole') === MASTER_ROLES[replication]) return
    this.#inheritedFile.saveNow(replication)
    this.#given.set('brokerRole', MASTER_ROLES[replication])
    this.#apply()
  }

  /** As in RocketMQ, this includes the changes that wait for a restart. */
  values(): Map<Key, Value> {
    const values = new Map(this.#given)
    for (const [key, { value }] of this.#changes) values.set(key as Key, this.#read(key, value))
    return values
  }

  /** Saves and applies all the changes, or refuses them all. */
  update(pairs: ReadonlyMap<string, string>): void {
    const { isSlave, logger } = this.#options
    this.#change(this.#withPairs(this.#changes, pairs, isSlave ? true : undefined))
    for (const [key, value] of this.values()) {
      const when = this.#waitsForRestart(key, value) ? '. As in RocketMQ, that takes effect at the next start' : ''
      if (pairs.has(key)) logger[when ? 'warn' : 'info']({}, `Set ${key} to ${String(value)}${when}`)
    }
  }

  /** These are the changes alone, since a slave has a broker.conf of its own. */
  get contents(): Map<string, string> {
    return new Map([...this.#changes].map(([key, { value }]) => [key, value]))
  }

  describeEach(): string[] {
    return [...this.#changes.keys()].map((key) => `the setting ${key}`)
  }

  /** Takes over a master's `contents`. What was changed on the slave itself stays, unless the master has changed it too. */
  copy(json: string): void {
    const own = new Map([...this.#changes].filter(([, { isOwn }]) => isOwn))
    const pairs = [...parseJsonAs(table(v.string()), json)].filter(([key]) => this.#given.has(key as Key))
    this.#change(this.#withPairs(own, new Map(pairs)))
  }

  /** Undoes every change. Returns whether the broker must start again for that to take effect. */
  reset(): boolean {
    if (this.#changes.size > 0) this.#change(new Map())
    return [...READ_AT_START, ...SET_UP_AT_START].some((key) => this.#atStart.get(key) !== this.#given.get(key))
  }

  #withPairs(before: Changes, pairs: ReadonlyMap<string, string>, isOwn?: true): Changes {
    const { namedKeys = [] } = this.#options
    const changes = new Map(before)
    for (const [key, text] of pairs) {
      const [value, replaces] = [String(this.#read(key, text)), String(this.#given.get(key as Key))]
      if (value === replaces) changes.delete(key)
      else changes.set(key, { value, replaces, wasNamed: namedKeys.includes(key), isOwn })
    }
    return changes
  }

  #change(changes: Changes): void {
    const permBefore = this.perm
    this.#save(changes)
    this.#changes = changes
    this.#apply()
    this.#options.events.emit('rulesChanged')
    if (this.perm !== permBefore) this.#options.events.emit('permissionChanged')
  }

  #apply(): void {
    for (const [key, value] of this.values()) {
      if (key === 'brokerPermission') this.perm = Number(value)
      else if (key === 'brokerRole') this.isSyncMaster = value === MASTER_ROLES.sync
      else Object.assign(this.rules, { [key]: this.#waitsForRestart(key, value) ? this.#atStart.get(key) : value })
    }
  }

  #waitsForRestart(key: Key, value: Value): boolean {
    if (value === this.#atStart.get(key)) return false
    return READ_AT_START.includes(key) || (SET_UP_AT_START.includes(key) && value === true)
  }

  #read(key: string, text: string): Value {
    const { brokerName } = this.#options
    if (!this.#given.has(key as Key)) {
      const keys = [...this.#given.keys()].join(', ')
      const remark = `${brokerName} cannot change ${quote(key)}, so it has changed nothing. It can change ${keys}.`
      throw new Refusal(ResponseCode.NO_PERMISSION, remark)
    }
    try {
      if (text.length > VALUE_LENGTH_MAX) throw new Error(`It may have ${VALUE_LENGTH_MAX} characters at most.`)
      if (key === 'brokerPermission') return wholeNumber(text, 0, Perm.ALL)
      if (key === 'brokerRole') return masterRole(text)
      const [value, ceiling] = [ruleValue(key as RuleName, text), ceilingOf(key as RuleName)]
      if (typeof value === 'number' && value > ceiling) throw new Error(`The most that skiffmq takes is ${ceiling}.`)
      return value
    } catch (error) {
      const remark = `${key} cannot be ${quote(text)}, so ${brokerName} has changed nothing. ${messageOf(error)}`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
    }
  }

  /** A change ends when a start says something new about its key, as an edit of RocketMQ's broker.conf would end it. */
  #load(): Changes {
    const { namedKeys = [], logger } = this.#options
    const saved: Changes = this.#file.load(logger) ?? new Map<string, never>()
    const kept: Changes = new Map()
    for (const [key, change] of saved) {
      const given = String(this.#given.get(key as Key))
      const subject = `${key}=${change.value}, from updateBrokerConfig,`
      if (given === change.replaces && (change.wasNamed || !namedKeys.includes(key))) {
        kept.set(key, change)
        logger.warn({}, `${subject} replaces ${given}. To undo that, set it back, or delete ${this.#file.location}.`)
      } else logger.warn({}, `${subject} is dropped, because this start sets that key anew.`)
    }
    if (kept.size < saved.size) this.#save(kept)
    return kept
  }

  #save(changes: Changes): void {
    try {
      if (changes.size > 0) this.#file.saveNow(changes)
      else this.#file.remove()
    } catch (error) {
      const remark = `${this.#options.brokerName} cannot save its config: ${messageOf(error)}`
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
    }
  }
}

function masterRole(text: string): string {
  if (Object.values(MASTER_ROLES).includes(text)) return text
  throw new Error(
    'It must be ASYNC_MASTER or SYNC_MASTER. A master becomes a slave when one of its slaves is promoted.',
  )
}
