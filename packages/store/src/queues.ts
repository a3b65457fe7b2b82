import { decodeProperties, javaHash, Property, ReadCursor, readRecord, type NewRecord } from '@skiffmq/protocol'
import type { Disk } from './disk.ts'
import { EntryKind, type Entry } from './entry.ts'
import { QueueIndex, type QueueState } from './queue-index.ts'
import { DamagedLog } from './segments.ts'

/** Slots that may wait in memory, over all queues. This is what keeps memory flat. */
const UNWRITTEN_SLOTS_MAX = 32_768

type QueueEnd = [topic: string, queueId: number, offset: number]

export interface QueuesState {
  /** Ids are not used twice, so a dropped queue's files can be removed at leisure. */
  nextId: number
  queues: QueueState[]
}

/** Every queue's index. It holds nothing that replaying the log would not give again. */
export class Queues {
  readonly #disk: Disk
  readonly #byTopic = new Map<string, Map<number, QueueIndex>>()
  readonly #unsyncedFiles = new Set<string>()
  #unwrittenSlots = 0
  #nextId: number

  constructor(disk: Disk, { nextId, queues }: QueuesState) {
    this.#disk = disk
    this.#nextId = nextId
    for (const state of queues) this.#create(state)
  }

  find(topic: string, queueId: number): QueueIndex | undefined {
    return this.#byTopic.get(topic)?.get(queueId)
  }

  /** Creates the queue if need be, starting at `firstOffset`. */
  open(topic: string, queueId: number, firstOffset = 0): QueueIndex {
    return (
      this.find(topic, queueId) ??
      this.#create({ id: this.#nextId++, topic, queueId, minOffset: firstOffset, maxOffset: firstOffset })
    )
  }

  add(queue: QueueIndex, { properties, storeTimestamp }: NewRecord, commitLogOffset: number, entryBytes: number): void {
    const tagHash = javaHash(decodeProperties(properties).get(Property.TAGS) ?? '')
    queue.add({ commitLogOffset, entryBytes, tagHash, storeTimestamp })
    this.#unwrittenSlots++
  }

  of(topic: string): QueueIndex[] {
    return [...(this.#byTopic.get(topic)?.values() ?? [])]
  }

  drop(topic: string): void {
    this.#byTopic.delete(topic)
  }

  /** Where each queue that has ever had a message goes on. */
  ends(): QueueEnd[] {
    const states = this.#all().map(({ state }) => state)
    return states
      .filter(({ maxOffset }) => maxOffset > 0)
      .map(({ topic, queueId, maxOffset }) => [topic, queueId, maxOffset])
  }

  /** Starts every queue afresh, under a new id, so that its old files can go. */
  restartAt(ends: QueueEnd[]): void {
    this.#byTopic.clear()
    for (const end of ends) this.open(...end)
  }

  hasMessages(): boolean {
    return this.#all().some(({ state }) => state.maxOffset > state.minOffset)
  }

  /** Does for a replayed entry what was done when it was appended. */
  apply({ kind, payload, commitLogOffset, entryBytes }: Entry): void {
    if (kind === EntryKind.TOPIC_DROPPED) return this.drop(payload.toString())
    if (kind === EntryKind.CLEARED) return this.restartAt(JSON.parse(payload.toString()) as QueueEnd[])
    if (kind !== EntryKind.MESSAGE) {
      throw new Error(`${this.#disk.locate('.')} has a log entry of kind ${kind}, from a newer skiffmq. Upgrade.`)
    }
    const record = readRecord(new ReadCursor(payload, 'the record'))
    const queue = this.open(record.topic, record.queueId, record.queueOffset)
    if (record.queueOffset !== queue.state.maxOffset) {
      const gap = `queue ${record.queueId} of ${record.topic} goes from offset ${queue.state.maxOffset} to ${record.queueOffset}`
      throw new DamagedLog(this.#disk, commitLogOffset, gap)
    }
    this.add(queue, record, commitLogOffset, entryBytes)
    this.writeIfFull()
  }

  writeIfFull(): void {
    if (this.#unwrittenSlots >= UNWRITTEN_SLOTS_MAX) this.#write()
  }

  isWhole(): boolean {
    return this.#all().every((queue) => queue.isWhole())
  }

  /** Resolves, once the files hold it safely, with the state as it was at the call. */
  async sync(): Promise<QueuesState> {
    this.#write()
    const state = { nextId: this.#nextId, queues: this.#all().map((queue) => ({ ...queue.state })) }
    for (const path of [...this.#unsyncedFiles]) {
      this.#unsyncedFiles.delete(path)
      await this.#disk.sync(path).catch((error: unknown) => {
        this.#unsyncedFiles.add(path)
        throw error
      })
    }
    return state
  }

  #write(): void {
    for (const queue of this.#all()) for (const path of queue.write()) this.#unsyncedFiles.add(path)
    this.#unwrittenSlots = 0
  }

  #all(): QueueIndex[] {
    return [...this.#byTopic.values()].flatMap((queues) => [...queues.values()])
  }

  #create(state: QueueState): QueueIndex {
    const queue = new QueueIndex(this.#disk, state)
    const ofTopic = this.#byTopic.get(state.topic) ?? new Map<number, QueueIndex>()
    this.#byTopic.set(state.topic, ofTopic.set(state.queueId, queue))
    return queue
  }
}
