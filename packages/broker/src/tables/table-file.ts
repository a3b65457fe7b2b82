import {
  clusterChangesEntries,
  dataVersionSchema,
  editedJson,
  integer,
  MiB,
  messageOf,
  parseJsonAs,
  writeJson,
  type DataVersion,
  type Schema,
  type Subscription,
} from '@skiffmq/protocol'
import { coalesced, type Logger } from '@skiffmq/runtime'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'
import { differences, withSettings, type Configured } from './settings.ts'

const FOLDER = 'config'
/** A journal is compacted once it passes this and twice its JSON file's size, so a change costs the same at any size. */
const JOURNAL_BYTES_MIN = MiB

export type EntryHistory = v.InferOutput<typeof entryHistorySchema>
export const entryHistorySchema = v.object({
  /** When it was last put or removed on this broker. */
  at: integer,
  /** When it was created on this broker. This is unset while the broker does not have it. */
  since: v.optional(integer),
  ...clusterChangesEntries,
})

export type SavedSubscription = Omit<Subscription, 'subVersion'>
export const subscriptionsSchema = v.array(
  v.object({ topic: v.string(), expressionType: v.string(), subString: v.string() }),
)

/** The schema of a `Change`. */
export function changeSchema<Config>(configSchema: Schema<Config>): Schema<Change<Config>> {
  const subscriptions = v.optional(subscriptionsSchema)
  return v.object({ name: v.string(), config: v.optional(configSchema), history: entryHistorySchema, subscriptions })
}

/** Each map is keyed by name. A history outlasts its config, and only groups have subscriptions. */
export interface Contents<Config> {
  dataVersion: DataVersion
  configs: Map<string, Config>
  histories: Map<string, EntryHistory>
  subscriptions: Map<string, SavedSubscription[]>
}

/** The new state of one topic or group. Without a config, the broker does not have it. */
export interface Change<Config> {
  name: string
  config?: Config | undefined
  history: EntryHistory
  subscriptions?: SavedSubscription[] | undefined
}

export interface Layout<Config> {
  /** The JSON file and the journal both have this name, with different endings. */
  baseName: string
  schema: Schema<Contents<Config>>
  /** The file of an Apache broker, which is imported if there is none of our own. */
  apache: { fileName: string; schema: Schema<Contents<Config>> }
  configSchema: Schema<Config>
  /** Removes the entries that the broker does not keep, and returns what is wrong with the rest. */
  check(configs: Map<string, Config>, location: string): string | undefined
  toJson(contents: Contents<Config>): object
}

/** One line of the journal. By comparing `before` with the JSON file, a start can tell what someone has edited there. */
interface JournalLine<Config> {
  dataVersion: DataVersion
  changes: (Change<Config> & { before?: Config | undefined })[]
}

/** A table on disk: a JSON file that people may edit, and a journal of the changes since that was written. */
export class TableFile<Config extends Configured> {
  readonly contents: Contents<Config>
  readonly #disk: Disk
  readonly #logger: Logger
  readonly #layout: Layout<Config>
  readonly #path: string
  readonly #journalPath: string
  readonly #file: StateFile<Contents<Config>, object>
  #journalBytes: number
  #compactAtBytes = 0
  /** This is the JSON file's size and time when it was last read or written, so that an edit is noticed. */
  #fingerprint: string | undefined
  /** After a failed write, `contents` may differ from what the file and the journal add up to. */
  #isBehind = false
  #isJournalNew = false
  #syncing: Promise<void> | undefined

  /** `complete` may change the loaded contents, and returns whether it did. */
  constructor(disk: Disk, logger: Logger, layout: Layout<Config>, complete: (contents: Contents<Config>) => boolean) {
    this.#disk = disk
    this.#logger = logger
    this.#layout = layout
    this.#path = `${FOLDER}/${layout.baseName}.json`
    this.#journalPath = `${FOLDER}/${layout.baseName}.journal`
    this.#file = new StateFile(disk, this.#path, layout.schema, { toJson: editedJson })
    this.#rememberFile()

    const own = this.#load(this.#file)
    if (own) this.#warnIfApacheFileIsNewer()
    this.contents = own ?? this.#import() ?? emptyContents()
    this.#journalBytes = disk.size(this.#journalPath) ?? 0
    if (this.#journalBytes > 0) this.#replay()
    if (complete(this.contents) || this.#journalBytes > 0) this.#tryToCompact()
  }

  /** Writes changes to the journal, or throws. Change `contents` right afterwards. The journal is synced in the background. */
  append(changes: Change<Config>[], dataVersion: DataVersion): void {
    if (this.#isBehind) this.#compact()
    const line: JournalLine<Config> = {
      dataVersion,
      changes: changes.map((change) => ({ ...change, before: this.contents.configs.get(change.name) })),
    }
    const bytes = Buffer.from(`${writeJson(line)}\n`)
    this.#isBehind = true
    this.#disk.write(this.#journalPath, this.#journalBytes, bytes)
    if (this.#journalBytes === 0) this.#isJournalNew = true
    this.#journalBytes += bytes.length
    this.#isBehind = false

    const syncing = (this.#syncing = this.#sync())
    const forget = (): void => {
      if (this.#syncing === syncing) this.#syncing = undefined
    }
    syncing.then(forget, forget)
  }

  /** Resolves once the changes so far would survive power loss. It is undefined if no sync is under way. */
  get syncing(): Promise<void> | undefined {
    return this.#syncing
  }

  /** A file that was edited meanwhile is left for the next start, which merges it with the journal. */
  close(): void {
    if ((this.#journalBytes > 0 || this.#isBehind) && !this.#wasEdited()) this.#tryToCompact()
  }

  readonly #sync = coalesced(async () => {
    // The caller of `append` changes `contents` in this turn.
    await Promise.resolve()
    if (!this.#isBehind && this.#journalBytes > 0) await this.#syncJournal().catch(() => (this.#isBehind = true))
    // After a failed sync the system may have dropped the journal's data, so only writing the whole table can save it.
    if (this.#isBehind) this.#compact()
    else if (this.#journalBytes > this.#compactAtBytes) this.#tryToCompact()
  })

  async #syncJournal(): Promise<void> {
    const isNew = this.#isJournalNew
    this.#isJournalNew = false
    await this.#disk.sync(this.#journalPath)
    if (isNew) await this.#disk.syncFolder(FOLDER)
  }

  #load(file: StateFile<Contents<Config>, object>): Contents<Config> | undefined {
    const contents = file.load(this.#logger)
    const problem = contents && this.#layout.check(contents.configs, file.location)
    if (problem) throw new Error(`Cannot load ${file.location}: ${problem} Correct the file.`)
    return contents
  }

  #import(): Contents<Config> | undefined {
    const { fileName, schema } = this.#layout.apache
    const file = new StateFile<Contents<Config>, object>(this.#disk, `${FOLDER}/${fileName}`, schema, {
      toJson: editedJson,
    })
    const contents = this.#load(file)
    if (contents) this.#logger.info({}, `Imported ${contents.configs.size} entries from ${file.location}`)
    return contents
  }

  #warnIfApacheFileIsNewer(): void {
    const [disk, path] = [this.#disk, `${FOLDER}/${this.#layout.apache.fileName}`]
    if (disk.size(path) === undefined || disk.modifiedAtMs(path) <= disk.modifiedAtMs(this.#path)) return
    const remedy = 'Copy its entries there.'
    this.#logger.warn({}, `${disk.locate(path)} is not read, because there is a ${this.#file.location}. ${remedy}`)
  }

  #replay(): void {
    const written = new Map<string, Config | undefined>()
    const latest = new Map<string, Change<Config>>()
    for (const { dataVersion, changes } of this.#readJournal()) {
      this.contents.dataVersion = dataVersion
      for (const change of changes) {
        if (!written.has(change.name)) written.set(change.name, change.before)
        latest.set(change.name, change)
      }
    }
    for (const [name, change] of latest) {
      const config = this.#withEdits(change.config, written.get(name), this.contents.configs.get(name))
      applyChange(this.contents, { ...change, config })
    }
  }

  /** Where the file no longer has what the broker wrote there, someone has edited it, and the edit wins. */
  #withEdits(
    journalled: Config | undefined,
    written: Config | undefined,
    found: Config | undefined,
  ): Config | undefined {
    if (!written || !found) return written || found ? found : journalled
    const edits = differences(written, found)
    if (edits.size === 0) return journalled
    return journalled ? v.parse(this.#layout.configSchema, withSettings(journalled, edits)) : found
  }

  #readJournal(): JournalLine<Config>[] {
    const { configSchema } = this.#layout
    const change = v.intersect([changeSchema(configSchema), v.object({ before: v.optional(configSchema) })])
    const schema = v.object({ dataVersion: dataVersionSchema, changes: v.array(change) })
    // Power loss can leave zeros in place of lines that were not synced. No later change was acknowledged either.
    const [text = '', afterHole] = this.#disk.read(this.#journalPath, 0, this.#journalBytes).toString().split('\0', 2)
    const lines = text.trimEnd().split('\n')
    if (afterHole !== undefined) {
      const hole = `${this.#disk.locate(this.#journalPath)} has zeros from byte ${Buffer.byteLength(text)} on`
      this.#logger.warn({}, `${hole}, as after a power cut. Any changes from there on are left out.`)
    }
    return lines.flatMap((line, index) => {
      try {
        return [parseJsonAs(schema, line)]
      } catch (cause) {
        // A crash can tear the last line, whose change was then never acknowledged.
        if (index === lines.length - 1) return []
        const problem = `line ${index + 1} is damaged. Remove that line to start without its change.`
        throw new Error(`Cannot load ${this.#disk.locate(this.#journalPath)}: ${problem}`, { cause })
      }
    })
  }

  #tryToCompact(): void {
    try {
      this.#compact()
    } catch (error) {
      this.#logger.warn({}, `Cannot write ${this.#file.location}: ${messageOf(error)}`)
    }
  }

  #compact(): void {
    this.#isBehind = true
    if (this.#wasEdited()) {
      this.#disk.rename(this.#path, `${this.#path}.edited`)
      const kept = `The edit is not in effect, and is kept as ${this.#file.location}.edited`
      this.#logger.warn({}, `${this.#file.location} was edited while the broker ran. ${kept}`)
    }
    this.#file.saveNow(this.#layout.toJson(this.contents))
    this.#rememberFile()
    this.#disk.remove(this.#journalPath)
    this.#journalBytes = 0
    this.#isBehind = false
  }

  #rememberFile(): void {
    const bytes = this.#disk.size(this.#path)
    this.#fingerprint = this.#currentFingerprint()
    // The first change writes the file, so that there is one to read and edit.
    this.#compactAtBytes = bytes === undefined ? 0 : Math.max(JOURNAL_BYTES_MIN, 2 * bytes)
  }

  #wasEdited(): boolean {
    const fingerprint = this.#currentFingerprint()
    return fingerprint !== undefined && fingerprint !== this.#fingerprint
  }

  #currentFingerprint(): string | undefined {
    const bytes = this.#disk.size(this.#path)
    return bytes === undefined ? undefined : `${bytes} ${this.#disk.modifiedAtMs(this.#path)}`
  }
}

export function applyChange<Config>(contents: Contents<Config>, change: Change<Config>): void {
  const { name, config, history, subscriptions = [] } = change
  contents.histories.set(name, history)
  if (config) contents.configs.set(name, config)
  else contents.configs.delete(name)
  if (config && subscriptions.length > 0) contents.subscriptions.set(name, subscriptions)
  else contents.subscriptions.delete(name)
}

function emptyContents<Config>(): Contents<Config> {
  const dataVersion = { timestamp: 0, counter: 0 }
  return { dataVersion, configs: new Map(), histories: new Map(), subscriptions: new Map() }
}
