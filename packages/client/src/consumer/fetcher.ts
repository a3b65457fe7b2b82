import { pause, ResponseCode } from '@skiffmq/protocol'
import { Backlog, type Room } from './backlog.ts'
import { refusalCode } from './broker-link.ts'
import { offsetAt, type OffsetStore } from './offsets.ts'
import { Pacer } from './pacer.ts'
import { pull, type Pulled, type Source } from './pull.ts'
import { Trouble } from './trouble.ts'
import type { Context } from './types.ts'

const EMPTY_PULL_GAP_MS = 20

export interface FetchEvents {
  mayFetch(): boolean
  /** The backlog has changed, or been replaced. */
  onChange(): void
  /** The broker may have lost the stored offset, or changed it. */
  onDoubt(): void
}

/** Finds the place to start in one queue, and from there keeps its backlog filled. */
export class Fetcher {
  readonly #context: Context
  readonly #source: Source
  readonly #store: OffsetStore
  readonly #events: FetchEvents
  readonly #trouble: Trouble
  #pacer: Pacer
  #backlog: Backlog | undefined
  #isStopped = false

  constructor(context: Context, source: Source, store: OffsetStore, events: FetchEvents) {
    this.#context = context
    this.#source = source
    this.#store = store
    this.#events = events
    this.#trouble = new Trouble(context.logger, 'A pull failed', source.queue)
    this.#pacer = new Pacer(context.clock)
  }

  /** Undefined until the place to start is known. */
  get backlog(): Backlog | undefined {
    return this.#backlog
  }

  start(): void {
    this.#source.link.on('change', this.wake)
    void this.#run(this.#pacer)
  }

  /** There may be room, or the right to fetch. */
  readonly wake = (): void => this.#pacer.wake()

  stop(): void {
    this.#isStopped = true
    this.#source.link.off('change', this.wake)
    this.wake()
  }

  /** Drops the backlog. A pull that the broker holds cannot be called off, so a new loop starts beside it. */
  moveTo(offset: number): void {
    if (this.#isStopped) return
    this.wake()
    this.#backlog = new Backlog(offset)
    this.#pacer = new Pacer(this.#context.clock)
    void this.#run(this.#pacer)
    this.#events.onDoubt()
    this.#events.onChange()
  }

  /** Skips what another member has handled meanwhile. */
  async catchUp(): Promise<void> {
    const backlog = this.#backlog
    const stored = backlog && (await this.#store.read(this.#source.link, this.#source.queue))
    if (backlog && backlog === this.#backlog && stored !== undefined && stored > backlog.position) this.moveTo(stored)
  }

  dropBelow(minOffset: number): void {
    const count = this.#backlog?.dropBelow(minOffset)
    if (count) this.#context.logger.warn(this.#source.queue, `Skipped ${count} messages that the broker has dropped`)
  }

  async #run(pacer: Pacer): Promise<void> {
    const { prefetch: count, prefetchBytes: bytes } = this.#context
    const isCurrent = (): boolean => !this.#isStopped && pacer === this.#pacer
    while (isCurrent()) {
      const backlog = this.#backlog
      const room = backlog?.roomWithin({ count, bytes })
      try {
        if (!this.#events.mayFetch() || (backlog && !room)) await pacer.wait()
        else if (backlog && room) await this.#fetch(backlog, room, pacer, isCurrent)
        else await this.#findStart(isCurrent)
      } catch (error) {
        if (isCurrent()) this.#onFailure(error)
        await pacer.backOff()
      }
    }
  }

  async #findStart(isCurrent: () => boolean): Promise<void> {
    const { from, retryTopic } = this.#context
    const { link, queue } = this.#source
    // "latest" was stored when the consumer started. A queue without an offset is newer, so all in it is news.
    const point = from instanceof Date && queue.topic !== retryTopic ? from : 'earliest'
    const offset = (await this.#store.read(link, queue)) ?? (await offsetAt(link, queue, point))
    if (!isCurrent()) return
    this.#backlog = new Backlog(offset)
    this.#events.onChange()
  }

  async #fetch(backlog: Backlog, room: Room, pacer: Pacer, isCurrent: () => boolean): Promise<void> {
    const { clock } = this.#context
    const asked = backlog.nextOffset
    const askedAtMs = clock.nowMs()
    const pulled = await pull(this.#context, this.#source, asked, room)
    const movedTo = pulled.status === 'OFFSET_ILLEGAL' ? await this.#placeAfter(asked, pulled) : undefined
    if (!isCurrent()) return
    this.#trouble.clear()
    if (movedTo !== undefined && (movedTo !== asked || backlog.size > 0)) {
      this.#context.logger.info(this.#source.queue, `The broker moved the offset from ${asked} to ${movedTo}`)
      this.moveTo(movedTo)
      return
    }
    backlog.add(pulled.records, pulled.nextBeginOffset, this.#context.prefetchBytes)
    this.dropBelow(pulled.minOffset)
    this.#events.onChange()
    pacer.reset()
    // A broker that does not hold pulls must not be asked without a pause.
    const restMs = askedAtMs + EMPTY_PULL_GAP_MS - clock.nowMs()
    if (pulled.nextBeginOffset === asked && restMs > 0) await pause(clock, restMs)
  }

  /** A queue that ends before our place, and has no offset of ours, was made anew: all in it is news. */
  async #placeAfter(asked: number, { nextBeginOffset, minOffset, maxOffset }: Pulled): Promise<number> {
    if (asked <= maxOffset) return nextBeginOffset
    const stored = this.#context.broadcast ? undefined : await this.#store.read(this.#source.link, this.#source.queue)
    return stored === undefined ? minOffset : Math.min(stored, nextBeginOffset)
  }

  #onFailure(error: unknown): void {
    // The link reports a broker that is down, once for all its queues.
    if (this.#source.link.session) this.#trouble.report(error)
    if (refusalCode(error) === ResponseCode.TOPIC_NOT_EXIST) {
      this.#backlog = undefined
      this.#store.forget(this.#source.queue)
    }
    this.#events.onDoubt()
  }
}
