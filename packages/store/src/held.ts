import TinyQueue from 'tinyqueue'
import type { HeldJournal } from './held-journal.ts'
import type { Held } from './marks.ts'

/** Settled messages may stay in the heap until they outnumber the others by this many. */
const STALE_SLACK = 1024

const soonestFirst = (a: Held, b: Held): number => a.dueAtMs - b.dueAtMs || a.commitLogOffset - b.commitLogOffset

/** The delayed messages and undecided transactions, by offset and by due time. */
export class HeldMessages {
  readonly #journal: HeldJournal
  readonly #byOffset: Map<number, Held>
  /** Those whose settling entry waits to be written. */
  readonly #claimed = new Set<number>()
  #heap: TinyQueue<Held>

  constructor(journal: HeldJournal) {
    this.#journal = journal
    this.#byOffset = journal.load()
    this.#heap = new TinyQueue([...this.#byOffset.values()], soonestFirst)
  }

  get size(): number {
    return this.#byOffset.size
  }

  /** Undefined once it is settled, or about to be. */
  find(commitLogOffset: number): Held | undefined {
    return this.#claimed.has(commitLogOffset) ? undefined : this.#byOffset.get(commitLogOffset)
  }

  all(): Iterable<Held> {
    return this.#byOffset.values()
  }

  /** The one that is due first, of those that have not been taken. */
  soonest(): Held | undefined {
    for (let held = this.#heap.peek(); held; held = this.#heap.peek()) {
      if (this.#isCurrent(held)) return held
      this.#heap.pop()
    }
    return undefined
  }

  /** It stays held, but is not offered again until it is postponed or put back, or the store is opened anew. */
  takeDue(nowMs: number): Held | undefined {
    return (this.soonest()?.dueAtMs ?? Infinity) <= nowMs ? this.#heap.pop() : undefined
  }

  set(held: Held): void {
    this.#byOffset.set(held.commitLogOffset, held)
    this.#journal.changed(held.commitLogOffset)
    this.#heap.push(held)
    if (this.#heap.length <= 2 * this.size + STALE_SLACK) return
    const current = this.#heap.data.filter((each) => this.#isCurrent(each))
    this.#heap = new TinyQueue(current, soonestFirst)
  }

  claim(commitLogOffset: number): void {
    this.#claimed.add(commitLogOffset)
  }

  /** The entry that was to settle it could not be written. */
  unclaim(commitLogOffset: number): void {
    if (this.#claimed.delete(commitLogOffset)) this.offerAgain(commitLogOffset)
  }

  /** Undoes `takeDue`. */
  offerAgain(commitLogOffset: number): void {
    const held = this.find(commitLogOffset)
    if (held) this.set({ ...held })
  }

  remove(commitLogOffset: number): void {
    this.#claimed.delete(commitLogOffset)
    if (this.#byOffset.delete(commitLogOffset)) this.#journal.changed(commitLogOffset)
  }

  removeWhere(isGone: (held: Held) => boolean): void {
    for (const held of this.all()) if (isGone(held)) this.remove(held.commitLogOffset)
  }

  /** Returns the file that took the changes, if there were any. */
  write(): string | undefined {
    return this.#journal.write(this.#byOffset)
  }

  #isCurrent(held: Held): boolean {
    return this.find(held.commitLogOffset) === held
  }
}
