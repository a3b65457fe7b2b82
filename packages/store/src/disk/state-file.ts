import { posix } from 'node:path'
import { messageOf, parseJsonAs, writeJson, type Schema } from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import { decodeText } from '@skiffmq/runtime/text'
import type { Disk } from './disk.ts'

export const OWNER_ONLY = 0o600

interface StateFileOptions {
  /** This turns the text of a file that people edit into strict JSON. */
  toJson?: (text: string) => string
  /** Only the file's owner may read it, and no error quotes it. */
  isSecret?: boolean
}

/** A JSON file that is replaced whole or not at all. A copy is kept as `.bak`. The schema turns `Saved` into `State`. */
export class StateFile<State, Saved = State> {
  readonly #disk: Disk
  readonly #path: string
  readonly #schema: Schema<State>
  readonly #options: StateFileOptions

  constructor(disk: Disk, path: string, schema: Schema<State>, options: StateFileOptions = {}) {
    this.#disk = disk
    this.#path = path
    this.#schema = schema
    this.#options = options
  }

  get location(): string {
    return this.#disk.locate(this.#path)
  }

  /** A crash can leave a file blank. Any other fault is someone's edit, which must not be dropped, so this throws. */
  load(logger: Logger): State | undefined {
    if (this.#disk.size(this.#path) === undefined) return undefined
    const current = this.#read(this.#path)
    if (current !== undefined) return current
    const copy = this.#read(`${this.#path}.bak`)
    logger.warn({}, `${this.location} is empty; ${copy ? 'loaded its last good version' : 'starting without it'}`)
    return copy
  }

  /** Calls must not overlap. */
  async save(state: Saved): Promise<void> {
    const draft = this.#writeDraft(state)
    await this.#disk.sync(draft)
    this.#disk.rename(draft, this.#path)
    await this.#disk.syncFolder(posix.dirname(this.#path))
  }

  /** Does the same as `save`, but blocks. */
  saveNow(state: Saved): void {
    const draft = this.#writeDraft(state)
    this.#disk.syncNow(draft)
    this.#disk.rename(draft, this.#path)
    this.#disk.syncFolderNow(posix.dirname(this.#path))
  }

  remove(): void {
    this.#disk.remove(`${this.#path}.bak`)
    this.#disk.remove(this.#path)
  }

  /** Replaces the copy first, so that nothing can fail once the file itself is replaced. Returns the draft's path. */
  #writeDraft(state: Saved): string {
    const [draft, bytes] = [`${this.#path}.tmp`, Buffer.from(`${writeJson(state, 2)}\n`)]
    const mode = this.#options.isSecret ? OWNER_ONLY : undefined
    this.#disk.remove(draft)
    this.#disk.write(draft, 0, bytes, mode)
    this.#disk.rename(draft, `${this.#path}.bak`)
    this.#disk.write(draft, 0, bytes, mode)
    return draft
  }

  #read(path: string): State | undefined {
    const [text, { toJson, isSecret }] = [this.#text(path), this.#options]
    try {
      return text === '' ? undefined : parseJsonAs(this.#schema, toJson?.(text) ?? text)
    } catch (cause) {
      const problem = isSecret ? 'it is not as skiffmq wrote it' : messageOf(cause)
      throw new Error(
        `Cannot load ${this.#disk.locate(path)}: ${problem}. Correct the file.`,
        isSecret ? {} : { cause },
      )
    }
  }

  /** Returns an empty string for a file that is missing, or has only the zeros that some file systems leave after power loss. */
  #text(path: string): string {
    const size = this.#disk.size(path)
    if (!size) return ''
    const text = decodeText(this.#disk.read(path, 0, size))
    return /^[\s\0]*$/.test(text) ? '' : text
  }
}
