import { crc32 } from 'node:zlib'
import { writeJson, type ConfigEntry } from '@skiffmq/protocol'
import { listed, type Logger } from '@skiffmq/runtime'

/** A warning names at most this many changes. */
const NAMED_MAX = 20

/** A file of config/ that is copied whole. `copy` takes the JSON of the master's `contents`. */
interface SharedFile {
  readonly contents: unknown
  copy(json: string): void | Promise<void>
  /** Names each thing in the file, as in `the user "ann"`. */
  describeEach?(): string[]
}

/** The topics or the groups, which are copied one by one. */
interface SharedTable {
  names(): Iterable<string>
  entryOf(name: string): object
  /** Returns a description of each change that only this replica had. */
  copy(entries: { json: string; isEarly: boolean }[]): string[]
}

interface Parts {
  tables: Record<'topic' | 'group', SharedTable>
  /** A broker without users of its own has no such file. */
  files: Record<'clock' | 'modes' | 'settings' | 'users', SharedFile | undefined>
  logger: Logger
}

/**
 * What a slave copies beside the log, as entries with keys. A key is the name of a file, as in `clock`, or a table and
 * a name in it, as in `topic orders`.
 */
export class SharedConfig {
  readonly #tables: ReadonlyMap<string, SharedTable>
  readonly #files: ReadonlyMap<string, SharedFile | undefined>
  readonly #logger: Logger

  constructor({ tables, files, logger }: Parts) {
    this.#logger = logger
    this.#tables = new Map(Object.entries(tables))
    this.#files = new Map(Object.entries(files))
  }

  /** A slave sends these, so that its master ships only the entries that differ. */
  checksums(): [key: string, checksum: number][] {
    return this.#keys().map((key) => [key, crc32(this.read(key))])
  }

  /** The result includes the topics and groups that only the slave has. To read one of those gives its deletion. */
  keysThatDiffer(checksums: [string, number][]): string[] {
    const theirs = new Map(checksums)
    const keys = new Set([...this.#keys(), ...[...theirs.keys()].filter((key) => this.isInTable(key))])
    return [...keys].filter((key) => crc32(this.read(key)) !== theirs.get(key))
  }

  isInTable(key: string): boolean {
    return this.#tables.has(splitKey(key)[0])
  }

  read(key: string): string {
    const [kind, name] = splitKey(key)
    return writeJson(this.#tables.get(kind)?.entryOf(name) ?? this.#files.get(kind)?.contents ?? null)
  }

  /** If this fails, it can be called again with the same entries. It warns of what only this replica had. */
  async write(entries: ConfigEntry[], { isCatchingUp }: { isCatchingUp: boolean }): Promise<void> {
    let dropped: string[] = []
    try {
      for (const [kind, table] of this.#tables)
        dropped = dropped.concat(table.copy(entries.filter(({ key }) => splitKey(key)[0] === kind)))
      for (const { key, json } of entries) {
        const file = this.#files.get(key)
        // A file has no history. Once the slave has caught up, whatever leaves it was removed on the master.
        const before = (isCatchingUp && file?.describeEach?.()) || []
        await file?.copy(json)
        const after = new Set(before.length > 0 ? file?.describeEach?.() : [])
        dropped = dropped.concat(before.filter((each) => !after.has(each)))
      }
    } finally {
      if (dropped.length > 0) this.#warnOf(dropped)
    }
  }

  #warnOf(dropped: string[]): void {
    const named = dropped.slice(0, NAMED_MAX)
    if (dropped.length > NAMED_MAX) named.push(`${dropped.length - NAMED_MAX} more`)
    const remedy = 'If you still need them, make these changes on the master.'
    this.#logger.warn({}, `Dropped config that the master does not have: ${listed(named)}. ${remedy}`)
  }

  #keys(): string[] {
    const files = [...this.#files].flatMap(([key, file]) => (file ? [key] : []))
    return files.concat(
      ...[...this.#tables].map(([kind, table]) => [...table.names()].map((name) => `${kind} ${name}`)),
    )
  }
}

function splitKey(key: string): [kind: string, name: string] {
  const space = key.indexOf(' ')
  return space < 0 ? [key, ''] : [key.slice(0, space), key.slice(space + 1)]
}
