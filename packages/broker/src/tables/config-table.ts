import {
  hasNewerChanges,
  KiB,
  lastChangeAt,
  mergeChanges,
  messageOf,
  parseJsonAs,
  quote,
  Refusal,
  ResponseCode,
  writeJson,
  type ClusterChanges,
  type DataVersion,
  type ResourceChanges,
  type ChangeReport,
} from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import type { Disk } from '@skiffmq/store'
import * as v from 'valibot'
import type { Events } from '../events.ts'
import { differences, isSame, settingsOf, withSettings, type Configured, type Settings } from './settings.ts'
import {
  applyChange,
  changeSchema,
  TableFile,
  type Change,
  type Contents,
  type EntryHistory,
  type SavedSubscription,
  type Layout,
} from './table-file.ts'

/** This many deletions are remembered, so that a broker which was down cannot bring a topic or group back. */
const DELETIONS_MAX = 10_000
/** One config with its history must fit in a registration. */
const ENTRY_BYTES_MAX = 128 * KiB

/** `created` affects this broker alone. The other kinds spread to the whole cluster, as `ClusterChanges` describes. */
export type PutKind = 'created' | 'autoCreated' | 'createdEverywhere' | 'updatedEverywhere'

/** These are the rules that differ between the table of topics and the table of groups. */
export interface TableRules<Config> {
  kind: ResourceChanges['kind']
  layout: Layout<Config>
  takesAutoCreated(): boolean
  defaults(name: string): Config
  /** Throws a refusal if the broker cannot have this config. */
  check(name: string, config: Config): void
  /** Measures the part of a config that has no fixed size. `bytesMax` limits the total, so that the table fits in a frame. */
  bytesOf(config: Config): number
  bytesMax: number
  /** Each broker works these settings out for itself, so they do not spread. */
  unshared: string[]
  /** Works out the unshared settings, after those that were `changed` on another broker have been applied. */
  adapt(config: Config, changed: Settings): Config
  /** Drops the data from before a deletion that the broker missed. Returns whether newer data remains. */
  dropOlder(name: string, deletedAt: number): boolean
  /** This is called after a config has been put or removed. */
  onChanged(name: string, before: Config | undefined, after: Config | undefined): void
}

export interface TableOptions {
  brokerName: string
  disk: Disk
  events: Events
  clock: { wallMs(): number }
  logger: Logger
}

/** Keeps a broker's topics or its groups on disk, and in step with the changes that were made for the whole cluster. */
export class ConfigTable<Config extends Configured> {
  readonly kind: ResourceChanges['kind']
  readonly #options: TableOptions
  readonly #rules: TableRules<Config>
  readonly #file: TableFile<Config>
  readonly #contents: Contents<Config>
  /** These names have a history but no config, because they were deleted. The oldest comes first. */
  readonly #deleted = new Set<string>()
  #bytes = 0

  constructor(options: TableOptions, rules: TableRules<Config>) {
    this.kind = rules.kind
    this.#options = options
    this.#rules = rules
    const { disk, logger, clock } = options
    this.#file = new TableFile(disk, logger, rules.layout, (contents) => recordEdits(contents, clock.wallMs()))
    this.#contents = this.#file.contents

    const { configs, histories } = this.#contents
    for (const config of configs.values()) this.#bytes += rules.bytesOf(config)
    const absent = [...histories].filter(([name]) => !configs.has(name))
    for (const [name] of absent.sort(([, a], [, b]) => lastEventAt(a) - lastEventAt(b))) this.#rememberDeleted(name)
  }

  get dataVersion(): DataVersion {
    return this.#contents.dataVersion
  }

  /** The result is not a copy, and must not be changed. */
  get configs(): Map<string, Config> {
    return this.#contents.configs
  }

  subscriptionsOf(name: string): SavedSubscription[] | undefined {
    return this.#contents.subscriptions.get(name)
  }

  /** Lists every name that has a history, including the deleted ones. */
  names(): Set<string> {
    return new Set(this.#contents.histories.keys())
  }

  report(name: string): ChangeReport {
    const history = this.#historyOf(name)
    return { kind: this.kind, name, at: lastEventAt(history), changes: mergeChanges(history, {}) }
  }

  /** Saves the config, and then applies it. `changed` names the settings that are to spread, as in the request `putTopic`. */
  put(name: string, config: Config, kind: PutKind, changed?: string): void {
    const known = this.#historyOf(name)
    const at = this.#now(known)
    const changes = kind === 'created' ? {} : changesOf(kind, at, this.#toShare(name, config, changed))
    const history = { at, since: known.since ?? at, ...mergeChanges(known, changes) }
    this.#check(name, config, history)
    this.#save([{ name, config, history, subscriptions: this.subscriptionsOf(name) }])
  }

  /** Also records the subscriptions. Unlike `put`, this takes effect even if the disk is full. */
  getOrCreate(name: string, subscriptions: SavedSubscription[]): Config {
    const [found, known] = [this.configs.get(name), this.#historyOf(name)]
    const at = this.#now(known)
    const [config, history] = found ? [found, known] : [this.#rules.defaults(name), { ...known, at, since: at }]
    if (!found) this.#check(name, config, history)
    this.#saveIfPossible([{ name, config, history, subscriptions }])
    return config
  }

  /** Returns the time that it recorded. */
  remove(name: string, { everywhere }: { everywhere: boolean }): number {
    const known = this.#historyOf(name)
    const at = this.#now(known)
    // The deletion is dated 1 ms later, so that a copy which another broker made in this millisecond counts as older.
    this.#save([{ name, history: { at, ...mergeChanges(known, everywhere ? { deletedAt: at + 1 } : {}) } }])
    return at
  }

  /** Apache's name server ignores a registration whose version it already has. */
  raiseVersion(): void {
    this.#saveIfPossible([])
  }

  /** Applies the changes that a name server has passed on, and returns whether any of them was new. */
  catchUp(news: ResourceChanges[]): boolean {
    const batch: Change<Config>[] = []
    for (const { kind, name, changes } of news) {
      if (kind !== this.kind || !hasNewerChanges(changes, this.#historyOf(name))) continue
      const change = this.#caughtUp(name, changes)
      // A name server remembers more deletions than a broker, and its old ones must not push out the newer.
      if (!change.config && !this.#contents.histories.has(name) && this.#deleted.size >= DELETIONS_MAX) continue
      batch.push(change)
    }
    if (batch.length > 0) this.#saveIfPossible(batch)
    return batch.length > 0
  }

  /** Returns all that the table knows of a name, even if that is nothing. */
  entryOf(name: string): Change<Config> {
    const [config, subscriptions] = [this.configs.get(name), this.subscriptionsOf(name)]
    return { name, config, history: this.#historyOf(name), subscriptions }
  }

  /**
   * Takes over a master's entries, as JSON. An early one deletes nothing and brings no history, so a slave that is promoted
   * before its log has come that far still learns of the deletion from a name server, and drops the older messages.
   * Returns a description of each change that this undoes, because the master has never had it.
   */
  copy(entries: { json: string; isEarly: boolean }[]): string[] {
    const undone: string[] = []
    const schema = changeSchema(this.#rules.layout.configSchema)
    const changes = entries.flatMap(({ json, isEarly }) => {
      const change = parseJsonAs(schema, json)
      const own = this.configs.get(change.name)
      // Only a config that is another object counts as changed.
      if (isSame(own, change.config)) change.config = own
      if (isEarly && !change.config) return []
      const known = this.#historyOf(change.name)
      if (change.config !== own && known.at > lastEventAt(change.history)) {
        const what = !change.config ? '' : own ? 'a change to ' : 'the deletion of '
        undone.push(`${what}the ${this.kind} ${quote(change.name)}`)
      }
      return [isEarly ? { ...change, history: { ...known, since: known.since ?? known.at } } : change]
    })
    if (changes.length > 0) this.#save(changes)
    return undone
  }

  /** A change survives kill -9 at once. This resolves when the changes so far would survive power loss too. */
  async waitUntilSynced(): Promise<void> {
    await this.#file.syncing?.catch((error: unknown) => this.#throwNotSaved(error))
  }

  /** Writes the journal's changes into the JSON file. */
  close(): void {
    this.#file.close()
  }

  #toShare(name: string, config: Config, changed: string | undefined): Settings {
    const settings = changed
      ? new Map([...settingsOf(config)].filter(([setting]) => changed.split(',').includes(setting)))
      : differences(this.configs.get(name) ?? this.#rules.defaults(name), config)
    for (const setting of this.#rules.unshared) settings.delete(setting)
    return settings
  }

  /** Returns the entry as it would be if the broker had been up for these changes. */
  #caughtUp(name: string, received: ClusterChanges): Change<Config> {
    const known = this.#historyOf(name)
    const changes = mergeChanges(known, received)
    const { deletedAt = 0, createdAt = 0, autoCreated } = changes
    let entry: Change<Config> = {
      name,
      config: this.configs.get(name),
      history: { ...known, ...changes },
      subscriptions: this.subscriptionsOf(name),
    }

    const missedDeletion = deletedAt > (known.deletedAt ?? 0) && (known.since ?? known.at) < deletedAt
    if (missedDeletion) {
      // Whatever was acknowledged after the deletion must stay.
      const stays = (this.#rules.dropOlder(name, deletedAt) || known.at >= deletedAt) && entry.config !== undefined
      const history = { ...entry.history, since: stays ? deletedAt : undefined }
      entry = stays ? { ...entry, history } : { name, history }
    }

    const madeAt = Math.max(createdAt, this.#rules.takesAutoCreated() ? (autoCreated?.at ?? 0) : 0)
    const isMade = madeAt > known.at && (missedDeletion || !entry.config)
    const base = isMade ? this.#rules.defaults(name) : entry.config
    if (!base) return entry
    const missed = new Map(isMade ? autoCreated?.settings : [])
    const own = settingsOf(base)
    for (const [setting, { at, value }] of changes.settings ?? []) {
      const before = known.settings?.get(setting)
      // Each broker records the same request at its own time, and a later record must not undo what was set here since.
      const isRepeat = before !== undefined && isSame(value, before.value) && at <= Math.max(before.at, known.at)
      const isMissed = !isRepeat && at >= (entry.history.since ?? 0) && !isSame(value, own.get(setting) ?? null)
      if (isMade || isMissed) missed.set(setting, value)
    }
    if (!isMade && missed.size === 0) return entry

    try {
      const config = this.#rules.adapt(v.parse(this.#rules.layout.configSchema, withSettings(base, missed)), missed)
      const history = isMade ? { ...entry.history, since: madeAt } : entry.history
      this.#check(name, config, history)
      return { ...entry, config, history }
    } catch (error) {
      const subject = `the ${this.kind} ${quote(name)}`
      this.#options.logger.warn({}, `Cannot follow the cluster's change to ${subject}: ${messageOf(error)}`)
      return entry
    }
  }

  #check(name: string, config: Config, history: EntryHistory): void {
    const { bytesMax } = this.#rules
    this.#rules.check(name, config)
    if (Buffer.byteLength(writeJson([config, history])) > ENTRY_BYTES_MAX) {
      const remark = `The settings of the ${this.kind} ${quote(name)} are too large. Give it fewer or shorter ones.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
    }
    const growth = this.#growth(name, config)
    if (growth > 0 && this.#bytes + growth > bytesMax) {
      const remark = `The settings of the ${this.kind}s on ${this.#options.brokerName} have reached their limit of ${bytesMax} bytes.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `${remark} Remove some attributes, or some ${this.kind}s.`)
    }
  }

  #growth(name: string, config: Config | undefined): number {
    const before = this.configs.get(name)
    return (config ? this.#rules.bytesOf(config) : 0) - (before ? this.#rules.bytesOf(before) : 0)
  }

  #historyOf(name: string): EntryHistory {
    return this.#contents.histories.get(name) ?? { at: 0 }
  }

  /** Returns a time after every event in the history, even if the clock has stepped back. */
  #now(history: EntryHistory): number {
    return Math.max(this.#options.clock.wallMs(), lastEventAt(history) + 1)
  }

  #save(changes: Change<Config>[]): void {
    const dataVersion = this.#nextVersion()
    try {
      this.#file.append(changes, dataVersion)
    } catch (error) {
      this.#throwNotSaved(error)
    }
    this.#apply(changes, dataVersion)
  }

  #saveIfPossible(changes: Change<Config>[]): void {
    const dataVersion = this.#nextVersion()
    try {
      this.#file.append(changes, dataVersion)
    } catch (error) {
      const subject = changes[0] ? `the ${this.kind} ${changes[0].name}` : `the version of the ${this.kind}s`
      this.#options.logger.warn({}, `Cannot save ${subject}, so a restart may forget it: ${messageOf(error)}`)
    }
    this.#apply(changes, dataVersion)
  }

  #throwNotSaved(error: unknown): never {
    const remark = `${this.#options.brokerName} cannot save its ${this.kind}s: ${messageOf(error)}`
    throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
  }

  #nextVersion(): DataVersion {
    return { counter: this.dataVersion.counter + 1, timestamp: this.#options.clock.wallMs() }
  }

  #apply(changes: Change<Config>[], dataVersion: DataVersion): void {
    this.#contents.dataVersion = dataVersion
    for (const change of changes) {
      const { name, config } = change
      const before = this.configs.get(name)
      this.#bytes += this.#growth(name, config)
      applyChange(this.#contents, change)
      this.#deleted.delete(name)
      if (!config) this.#rememberDeleted(name)
      this.#options.events.emit('configSaved', this.kind, name)
      if (config !== before) this.#rules.onChanged(name, before, config)
    }
  }

  #rememberDeleted(name: string): void {
    this.#deleted.add(name)
    if (this.#deleted.size <= DELETIONS_MAX) return
    const [oldest = name] = this.#deleted
    this.#deleted.delete(oldest)
    this.#contents.histories.delete(oldest)
  }
}

function changesOf(kind: PutKind, at: number, changed: Settings): ClusterChanges {
  if (kind === 'autoCreated') return { autoCreated: { at, settings: changed } }
  const settings = new Map([...changed].map(([setting, value]) => [setting, { at, value }]))
  return { createdAt: kind === 'createdEverywhere' ? at : undefined, settings }
}

function lastEventAt(history: EntryHistory): number {
  return Math.max(history.at, lastChangeAt(history))
}

/** Records the entries that someone has added to the file, or removed from it, as changed now. Returns whether there were any. */
function recordEdits<Config>({ configs, histories }: Contents<Config>, wallMs: number): boolean {
  let wasEdited = false
  for (const name of new Set([...configs.keys(), ...histories.keys()])) {
    const history = histories.get(name) ?? { at: 0 }
    if (configs.has(name) === (history.since !== undefined)) continue
    const at = Math.max(wallMs, lastEventAt(history) + 1)
    histories.set(name, { ...history, at, since: configs.has(name) ? at : undefined })
    wasEdited = true
  }
  return wasEdited
}
