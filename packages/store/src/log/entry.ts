// The format of the log. An entry is a u32 CRC-32, a u32 size, a u8 kind and a payload. The size counts the whole entry, and
// the checksum covers everything that follows it.
//
// To add a kind of entry, add it to `StateChange`, and give it a case in `StoreState.apply`. Only an entry that cannot be JSON
// also needs a number in `EntryKind`, and a case in `encodeEntry` and `decodeEntry`.
import { crc32 } from 'node:zlib'
import {
  crc32Around,
  FRAME_BYTES_MAX,
  indexedFieldsIn,
  integer,
  ReadCursor,
  readRecord,
  recordBytes,
  WriteCursor,
  writeRecord,
  type CheckedRange,
  type IndexedFields,
  type MessageRecord,
  type NewRecord,
  type RecordPlace,
} from '@skiffmq/protocol'
import * as v from 'valibot'

export const EntryKind = {
  /** The payload is RocketMQ's wire record, so a pull only copies it. */
  MESSAGE: 1,
  /** The payload is the topic's name. */
  TOPIC_DROPPED: 2,
  /** The payload is a JSON list of `QueueEnd`. */
  CLEARED: 3,
  /** The payload is a wire record, followed by its `Marks`. */
  MARKED_MESSAGE: 4,
  /** The payload is a `StateChange`, as JSON. */
  STATE_CHANGE: 5,
  /** The payload means nothing. */
  PADDING: 6,
} as const

export const HEADER_BYTES = 9
/** Marks are the i64 offset that the message settles or -1, the u8 kind of its wait, and its i64 due time. */
const MARKS_BYTES = 17
const ENTRY_BYTES_MAX = FRAME_BYTES_MAX
/** On disk, a kind of wait is its index in this list. 0 means that the message does not wait. */
export const WAIT_KINDS = [undefined, 'delay', 'transaction'] as const

/** An entry as it lies in the log: its checksum is verified, and its payload is not decoded. */
export interface RawEntry {
  commitLogOffset: number
  entryBytes: number
  kind: number
  payload: Buffer
}

/** A decoded entry. Each is one change to the store's state. */
export type Entry =
  | MessageEntry
  | StateEntry
  /** In a salvaged log it takes the place of damaged bytes, so that later entries keep their offsets. */
  | { type: 'padding' }

/** To be applied, a message needs only the fields that the indexes hold. */
export interface MessageEntry<Fields = IndexedFields> extends RecordPlace {
  type: 'message'
  record: Fields
  marks: Marks | undefined
  entryBytes: number
}

/** A change that is not a message. */
export type StateEntry =
  | StateChange
  /** Drops a topic's messages and group offsets. Its queues start again at offset 0. */
  | { type: 'topicDropped'; topic: string }
  /** Drops every message, and each queue goes on from its end. Only format 1 listed those ends. */
  | { type: 'cleared'; ends: QueueEnd[] }

/** An entry that is stored as JSON, just as it is typed here. Applying one twice must do no harm. */
export type StateChange =
  /** Sets a group's offset, and ends its leases in that queue. `isNewReset` tells a user's reset from a repeat of `isReset`. */
  | ({ type: 'commit'; isNewReset?: boolean | undefined } & GroupOffset)
  /** Adds or replaces leases. */
  | ({ type: 'lease' } & QueueLeases)
  /** Ends the lease on the message at `offset`, for good. */
  | ({ type: 'ack' } & GroupOffset)
  /** Drops a group's offsets and leases. */
  | { type: 'forget'; group: string }
  /** Drops a waiting message, as a rollback or a recall does. A recall is reported if it is set aside. */
  | { type: 'settle'; commitLogOffset: number; isRecall?: boolean }
  /** Moves a half message's next check. */
  | { type: 'postpone'; commitLogOffset: number; dueAtMs: number; checks: number }
  /** Drops the messages before a commit-log offset, whose segments are about to be removed. Only format 1 wrote `ends`. */
  | { type: 'trim'; beforeOffset: number; ends?: QueueEnd[] }
  /** Drops the messages of a topic's queues that lie before these offsets. */
  | { type: 'cut'; topic: string; minOffsets: [queueId: number, offset: number][] }
  /** Repeats what a rebuild must know of a topic whose older messages are about to leave the log. */
  | { type: 'topic'; topic: string; acceptedAtMs: number | undefined; queues: QueueSpan[] }

/** These stand in for RocketMQ's schedule, half and op topics. */
export interface Marks {
  /** Keeps the message out of its queue until a later entry settles it. */
  wait?: Wait | undefined
  /** The commit-log offset of the waiting message that this one replaces. So one append both delivers it and ends its wait. */
  replaces?: number | undefined
}

export interface Wait {
  kind: 'delay' | 'transaction'
  /** When the message is delivered, or when its producer is asked about it. This is in message time. */
  dueAtMs: number
}

// A checkpoint holds the next four too, and checks them against these schemas when it is read.

export type GroupQueue = v.InferOutput<typeof groupQueueSchema>
const groupQueueSchema = v.object({ group: v.string(), topic: v.string(), queueId: integer })

export type GroupOffset = v.InferOutput<typeof groupOffsetSchema>
export const groupOffsetSchema = v.object({
  ...groupQueueSchema.entries,
  /** The offset of the next message to read. */
  offset: integer,
  /** True if a reset has set the offset, and no consumer has followed it yet. */
  isReset: v.optional(v.boolean()),
  /** In a dead-letter queue, the later offsets that were redriven. A state change that leaves them out keeps them. */
  redriven: v.optional(v.array(integer)),
  /** The last offset that a consumer has pulled past without getting its message. It stays until `offset` is beyond it. */
  pulledPast: v.optional(integer),
})

/** A message that a group has popped, and has not acknowledged. Its times are in message time. */
export type Lease = v.InferOutput<typeof leaseSchema>
const leaseSchema = v.object({
  offset: integer,
  deliveries: integer,
  leasedAtMs: integer,
  /** When the message may be popped again, unless the state is `renewed`. */
  dueAtMs: integer,
  /**
   * - `out`: a consumer has the message until its due time.
   * - `renewed`: a consumer has it for as long as the lease is renewed.
   * - `failed`: it waits for a retry.
   * - `acked`: it is done, but waits for the earlier messages of its ordered queue.
   */
  state: v.picklist(['out', 'renewed', 'failed', 'acked']),
  /** True if the group has acknowledged the message once, and gets it again only to keep the order. */
  wasAcked: v.optional(v.boolean()),
  /** A push consumer has failed on this one of the `deliveries`, and has itself chosen the time of the retry. */
  failedDelivery: v.optional(integer),
  /** Whether its pop asked for order. Without this, the group's setting applies. */
  isOrdered: v.optional(v.boolean()),
  /** True if a push consumer has popped it, and does not renew it. */
  isPushed: v.optional(v.boolean()),
  /** In a retry topic, this is the topic that the message was first sent to. */
  origin: v.optional(v.string()),
})

export type QueueLeases = v.InferOutput<typeof queueLeasesSchema>
export const queueLeasesSchema = v.object({
  ...groupQueueSchema.entries,
  /** The offset of the first message that has not been popped. */
  nextOffset: integer,
  leases: v.array(leaseSchema),
})

export type QueueEnd = [topic: string, queueId: number, maxOffset: number]
export type QueueSpan = [queueId: number, firstOffset: number, maxOffset: number]

export function messageEntryBytes(record: NewRecord, marks: Marks | undefined): number {
  return recordBytes(record) + bytesBesideRecord(marks)
}

export function bytesBesideRecord(marks: Marks | undefined): number {
  return HEADER_BYTES + (marks ? MARKS_BYTES : 0)
}

/** Encodes a message straight into the buffer of a write. `out` is a cursor on `bytes`. */
export function writeMessageEntry(bytes: Buffer, out: WriteCursor, entry: MessageEntry<NewRecord>): void {
  const { record, marks } = entry
  const start = out.at
  out.at += HEADER_BYTES
  const body = writeRecord(out, record, entry)
  if (marks) {
    out.i64(marks.replaces ?? -1)
    out.u8(WAIT_KINDS.indexOf(marks.wait?.kind)).i64(marks.wait?.dueAtMs ?? 0)
  }
  writeHeader(bytes, start, out.at, marks ? EntryKind.MARKED_MESSAGE : EntryKind.MESSAGE, body)
}

export function encodeEntry(entry: StateEntry): Buffer {
  switch (entry.type) {
    case 'topicDropped':
      return withHeader(EntryKind.TOPIC_DROPPED, Buffer.from(entry.topic))
    case 'cleared':
      return withHeader(EntryKind.CLEARED, Buffer.from(JSON.stringify(entry.ends)))
    default:
      return withHeader(EntryKind.STATE_CHANGE, Buffer.from(JSON.stringify(entry)))
  }
}

export function encodePadding(entryBytes: number): Buffer {
  return withHeader(EntryKind.PADDING, Buffer.alloc(entryBytes - HEADER_BYTES))
}

/** Returns undefined for a kind that this version does not know. */
export function decodeEntry(raw: RawEntry): Entry | undefined {
  const { commitLogOffset, entryBytes, kind, payload } = raw
  switch (kind) {
    case EntryKind.MESSAGE:
    case EntryKind.MARKED_MESSAGE: {
      const record = indexedFieldsIn(payload)
      const { queueOffset } = record
      return { type: 'message', record, marks: marksIn(raw), queueOffset, commitLogOffset, entryBytes }
    }
    case EntryKind.TOPIC_DROPPED:
      return { type: 'topicDropped', topic: payload.toString() }
    case EntryKind.CLEARED:
      return { type: 'cleared', ends: JSON.parse(payload.toString()) as QueueEnd[] }
    case EntryKind.STATE_CHANGE:
      return JSON.parse(payload.toString()) as StateChange
    case EntryKind.PADDING:
      return { type: 'padding' }
    default:
      return undefined
  }
}

/** Returns the size that the header at `start` states, if an entry can have that size. */
export function statedEntryBytes(bytes: Buffer, start = 0): number | undefined {
  const size = bytes.length < start + HEADER_BYTES ? 0 : bytes.readUInt32BE(start + 4)
  return size >= HEADER_BYTES && size <= ENTRY_BYTES_MAX ? size : undefined
}

/** Returns the entry at `start`, if it is whole and its checksum is right. */
export function readRawEntry(bytes: Buffer, commitLogOffset: number, start = 0): RawEntry | undefined {
  const entryBytes = statedEntryBytes(bytes, start)
  if (entryBytes === undefined || start + entryBytes > bytes.length) return undefined
  const end = start + entryBytes
  if (crc32(bytes.subarray(start + 4, end)) !== bytes.readUInt32BE(start)) return undefined
  return {
    commitLogOffset,
    entryBytes,
    kind: bytes.readUInt8(start + 8),
    payload: bytes.subarray(start + HEADER_BYTES, end),
  }
}

export function isMessage({ kind }: RawEntry): boolean {
  return kind === EntryKind.MESSAGE || kind === EntryKind.MARKED_MESSAGE
}

/** Returns the wire record of a message entry of either kind. */
export function recordIn({ kind, payload }: RawEntry): Buffer {
  return kind === EntryKind.MESSAGE ? payload : payload.subarray(0, -MARKS_BYTES)
}

export function marksIn({ kind: entryKind, payload }: RawEntry): Marks | undefined {
  if (entryKind === EntryKind.MESSAGE) return undefined
  const input = new ReadCursor(payload.subarray(-MARKS_BYTES), 'the marks')
  const [replaces, kind, dueAtMs] = [input.i64(), WAIT_KINDS[input.u8()], input.i64()]
  return { replaces: replaces < 0 ? undefined : replaces, wait: kind && { kind, dueAtMs } }
}

export function decodeRecord(bytes: Buffer): MessageRecord {
  return readRecord(new ReadCursor(bytes, 'the record'))
}

function withHeader(kind: number, payload: Buffer): Buffer {
  const entry = Buffer.concat([Buffer.alloc(HEADER_BYTES), payload])
  if (entry.length > ENTRY_BYTES_MAX) throw new Error(`a log entry cannot hold ${entry.length} bytes`)
  writeHeader(entry, 0, entry.length, kind)
  return entry
}

/** Fills in the header in front of a payload that is already in place. */
function writeHeader(bytes: Buffer, start: number, end: number, kind: number, body?: CheckedRange): void {
  const out = new WriteCursor(bytes, start + 4).i32(end - start).u8(kind)
  out.i32At(start, crc32Around(bytes, start + 4, end, body))
}
