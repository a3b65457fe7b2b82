import { crc32 } from 'node:zlib'
import type { Host } from '../cluster/address.ts'
import { Malformed } from '../errors.ts'
import { ReadCursor, textBytes, WriteCursor } from '../wire/cursor.ts'
import type { CheckedRange } from './checksums.ts'

export const SysFlag = {
  COMPRESSED: 0x1,
  MULTI_TAG: 0x2,
  TRANSACTION_PREPARED: 0x4,
  TRANSACTION_COMMIT: 0x8,
  TRANSACTION_ROLLBACK: 0xc,
  TRANSACTION_MASK: 0xc,
  BORN_HOST_V6: 0x10,
  STORE_HOST_V6: 0x20,
  CODEC_MASK: 0x700,
  CODEC_LZ4: 0x100,
  CODEC_ZSTD: 0x200,
  CODEC_ZLIB: 0x300,
} as const

/** The parts that differ between the messages of one batch. */
export interface MessageContent {
  /** These 32 bits belong to the application. */
  flag: number
  body: Buffer
  /** They are in the form that `encodeProperties` returns. */
  properties: string
}

/** A message as a broker accepts it, before it has a place in the log. */
export interface NewRecord extends MessageContent {
  topic: string
  queueId: number
  sysFlag: number
  bornTimestamp: number
  bornHost: Host
  storeTimestamp: number
  storeHost: Host
  reconsumeTimes: number
  preparedTransactionOffset: number
}

export interface RecordPlace {
  queueOffset: number
  commitLogOffset: number
}

/** A message as it is stored and pulled. */
export interface MessageRecord extends NewRecord, RecordPlace {}

/** What a broker's indexes need of a record. */
export type IndexedFields = Pick<NewRecord, 'topic' | 'queueId' | 'storeTimestamp' | 'properties'>

const MAGIC_V1 = 0xdaa320a7 | 0
/** This version has an i16 topic length. Apache's brokers write it for topics over 127 bytes; skiffmq only reads it. */
const MAGIC_V2 = 0xdaa320ab | 0
/** This counts everything but the two IP addresses, the body, the topic and the properties. */
const FIXED_BYTES = 83
const HOST_BITS = SysFlag.BORN_HOST_V6 | SysFlag.STORE_HOST_V6

/** A repair searches damaged bytes for this, to find where records start. */
export const RECORD_MAGIC = Buffer.from((MAGIC_V1 >>> 0).toString(16), 'hex')
export const RECORD_MAGIC_AT = 4
const QUEUE_ID_AT = 12
const QUEUE_OFFSET_AT = 20
const COMMIT_LOG_OFFSET_AT = 28

export function commitLogOffsetIn(record: Buffer): number | undefined {
  return record.length < FIXED_BYTES ? undefined : Number(record.readBigInt64BE(COMMIT_LOG_OFFSET_AT))
}

export function queueOffsetIn(record: Buffer): number {
  return Number(record.readBigInt64BE(QUEUE_OFFSET_AT))
}

export function recordBytes({ bornHost, storeHost, body, topic, properties }: NewRecord): number {
  return FIXED_BYTES + bornHost.ip.length + storeHost.ip.length + body.length + textBytes(topic) + textBytes(properties)
}

export function encodeRecord(record: MessageRecord): Buffer {
  const bytes = Buffer.allocUnsafe(recordBytes(record))
  writeRecord(new WriteCursor(bytes), record, record)
  return bytes
}

/** Returns where the body was written, and its checksum. */
export function writeRecord(out: WriteCursor, record: NewRecord, place: RecordPlace): CheckedRange {
  const { bornHost, storeHost, body } = record
  // Readers size the addresses by these bits, so they must match what is written, whatever the sender set.
  const hostBits =
    (bornHost.ip.length === 16 ? SysFlag.BORN_HOST_V6 : 0) | (storeHost.ip.length === 16 ? SysFlag.STORE_HOST_V6 : 0)

  const start = out.at
  const crc = crc32(body)
  // RocketMQ keeps the checksum positive by dropping its top bit.
  out
    .i32(0)
    .i32(MAGIC_V1)
    .i32(crc & 0x7fffffff)
  out.i32(record.queueId).i32(record.flag).i64(place.queueOffset).i64(place.commitLogOffset)
  out.i32((record.sysFlag & ~HOST_BITS) | hostBits)
  out.i64(record.bornTimestamp).bytes(bornHost.ip).i32(bornHost.port)
  out.i64(record.storeTimestamp).bytes(storeHost.ip).i32(storeHost.port)
  out.i32(record.reconsumeTimes).i64(record.preparedTransactionOffset)
  const bodyStart = out.i32(body.length).at
  out.bytes(body).text(1, record.topic).text(2, record.properties)
  out.i32At(start, out.at - start)
  return { start: bodyStart, end: bodyStart + body.length, crc }
}

/** Reads records that lie back to back, as in a pull reply. Bodies are views into `bytes`. */
export function decodeRecords(bytes: Buffer): MessageRecord[] {
  const input = new ReadCursor(bytes, 'the record')
  const records: MessageRecord[] = []
  while (input.remaining > 0) records.push(readRecord(input))
  return records
}

export function readRecord(input: ReadCursor): MessageRecord {
  input.i32() // Skip the size, which the fields imply.
  const magic = input.i32()
  if (magic !== MAGIC_V1 && magic !== MAGIC_V2) {
    throw new Malformed(`the record has the unknown magic number 0x${(magic >>> 0).toString(16)}`)
  }
  input.i32() // Skip the body's checksum.
  const queueId = input.i32()
  const flag = input.i32()
  const queueOffset = input.i64()
  const commitLogOffset = input.i64()
  const sysFlag = input.i32()
  return {
    queueId,
    flag,
    queueOffset,
    commitLogOffset,
    sysFlag,
    bornTimestamp: input.i64(),
    bornHost: { ip: input.bytes(sysFlag & SysFlag.BORN_HOST_V6 ? 16 : 4), port: input.i32() },
    storeTimestamp: input.i64(),
    storeHost: { ip: input.bytes(sysFlag & SysFlag.STORE_HOST_V6 ? 16 : 4), port: input.i32() },
    reconsumeTimes: input.i32(),
    preparedTransactionOffset: input.i64(),
    body: input.bytes(input.i32()),
    topic: input.text(magic === MAGIC_V1 ? input.u8() : input.i16()),
    properties: input.text(input.i16()),
  }
}

/** Reads a record that `writeRecord` wrote, and skips the hosts and the body. */
export function indexedFieldsIn(record: Buffer): IndexedFields & { queueOffset: number } {
  const input = new ReadCursor(record, 'the record', QUEUE_ID_AT)
  const queueId = input.i32()
  input.i32() // Skip the flag.
  const queueOffset = input.i64()
  input.skip(8) // Skip the commit-log offset.
  const sysFlag = input.i32()
  input.skip(8 + (sysFlag & SysFlag.BORN_HOST_V6 ? 16 : 4) + 4) // Skip the born time and host.
  const storeTimestamp = input.i64()
  input.skip((sysFlag & SysFlag.STORE_HOST_V6 ? 16 : 4) + 4 + 4 + 8) // Skip all up to the body.
  input.skip(input.i32()) // Skip the body.
  return { queueId, queueOffset, storeTimestamp, topic: input.text(input.u8()), properties: input.text(input.i16()) }
}
