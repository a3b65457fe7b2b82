// A row: i64 commit-log offset, u8 kind of hold, and unless that is 0 for "settled": i64 due time, i32 entry size,
// i32 checks, the topic behind its u8 length. The last row for an offset counts.
import { ReadCursor, WriteCursor } from '@skiffmq/protocol'
import type { Disk } from './disk.ts'
import { HOLD_KINDS, type Held } from './marks.ts'
import { INDEX_FOLDER } from './queue-index.ts'

const SETTLED_ROW_BYTES = 9
const HELD_ROW_BYTES = SETTLED_ROW_BYTES + 17
/** A new file is begun when the rows outnumber twice the held messages by this many. */
const ROWS_SLACK = 4096

export interface JournalState {
  /** Names the file. */
  generation: number
  bytes: number
}

/** The held messages on disk. A checkpoint adds only what has changed, so its cost does not follow their number. */
export class HeldJournal {
  readonly #disk: Disk
  readonly #changed = new Set<number>()
  #state: JournalState
  #rows = 0

  constructor(disk: Disk, state: JournalState) {
    this.#disk = disk
    this.#state = state
  }

  get state(): JournalState {
    return this.#state
  }

  /** Throws if the file is shorter than the state says. */
  load(): Map<number, Held> {
    const { generation, bytes } = this.#state
    const byOffset = new Map<number, Held>()
    if (bytes === 0) return byOffset
    const path = pathOf(generation)
    const input = new ReadCursor(this.#disk.read(path, 0, bytes), path)
    if (input.remaining < bytes) throw new Error(`${path} is short`)
    for (; input.remaining > 0; this.#rows++) {
      const [commitLogOffset, kind] = [input.i64(), HOLD_KINDS[input.u8()]]
      if (kind) byOffset.set(commitLogOffset, { commitLogOffset, kind, ...readDetails(input) })
      else byOffset.delete(commitLogOffset)
    }
    return byOffset
  }

  changed(commitLogOffset: number): void {
    this.#changed.add(commitLogOffset)
  }

  write(byOffset: ReadonlyMap<number, Held>): string | undefined {
    if (this.#changed.size === 0) return undefined
    const startsAfresh = this.#rows + this.#changed.size > 2 * byOffset.size + ROWS_SLACK
    const offsets = [...(startsAfresh ? byOffset.keys() : this.#changed)]
    const { generation, bytes } = startsAfresh ? { generation: this.#state.generation + 1, bytes: 0 } : this.#state

    const rows = encodeRows(offsets, byOffset)
    this.#disk.write(pathOf(generation), bytes, rows)
    this.#state = { generation, bytes: bytes + rows.length }
    this.#rows = (startsAfresh ? 0 : this.#rows) + offsets.length
    this.#changed.clear()
    return pathOf(generation)
  }
}

/** The generation of a file in the index folder, if it is a journal. */
export function generationOfFile(name: string): number | undefined {
  const digits = /^held-(\d+)\.jnl$/.exec(name)?.[1]
  return digits === undefined ? undefined : Number(digits)
}

function pathOf(generation: number): string {
  return `${INDEX_FOLDER}/held-${generation}.jnl`
}

function readDetails(input: ReadCursor): Omit<Held, 'commitLogOffset' | 'kind'> {
  return { dueAtMs: input.i64(), entryBytes: input.i32(), checks: input.i32(), topic: input.text(input.u8()) }
}

function encodeRows(offsets: number[], byOffset: ReadonlyMap<number, Held>): Buffer {
  const rowBytes = (held?: Held): number => (held ? HELD_ROW_BYTES + Buffer.byteLength(held.topic) : SETTLED_ROW_BYTES)
  const rows = Buffer.allocUnsafe(offsets.reduce((sum, offset) => sum + rowBytes(byOffset.get(offset)), 0))
  const out = new WriteCursor(rows)
  for (const offset of offsets) {
    const held = byOffset.get(offset)
    out.i64(offset).u8(HOLD_KINDS.indexOf(held?.kind))
    if (held) out.i64(held.dueAtMs).i32(held.entryBytes).i32(held.checks).text(1, held.topic)
  }
  return rows
}
