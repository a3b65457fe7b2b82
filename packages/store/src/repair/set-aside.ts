// What only this replica had when its log diverged from the master's. `<n>.json` is the record of the n-th time, and each
// `<n>-<offset>.entries` holds the log's bytes from that commit-log offset to the end of its segment. `<n>.recalled`
// has the earlier messages whose recalls were among those bytes, since retention may take them from the log.
import { integer, MiB, Property, propertyIn, sentKeysIn, type MessageRecord, type UndoneReset } from '@skiffmq/protocol'
import { counted, silentLogger, type Logger } from '@skiffmq/runtime'
import * as v from 'valibot'
import type { Disk } from '../disk/disk.ts'
import { StateFile } from '../disk/state-file.ts'
import {
  decodeEntry,
  decodeRecord,
  EntryKind,
  isMessage,
  marksIn,
  type Entry,
  type RawEntry,
  type Wait,
} from '../log/entry.ts'
import type { Cut, LineageFile } from '../log/epochs.ts'
import { removeFlushMark } from '../log/flush-mark.ts'
import { listSegments, LOG_FOLDER, placeOf, SEGMENT_SPAN, segmentOf, segmentPath } from '../log/segments.ts'
import { removeCheckpoint } from '../state/checkpoint.ts'
import { groupQueueKey } from '../state/leases.ts'
import { SegmentReader } from './segment-reader.ts'

export const SET_ASIDE_FOLDER = 'set-aside'
const RECORDS_KEPT = 8
const STEP_BYTES = 4 * MiB

export type SetAsideRecord = v.InferOutput<typeof recordSchema>
const recordSchema = v.object({
  number: integer,
  /** When the divergence was found, by the wall clock. */
  atMs: integer,
  /** The term that this replica had until then. */
  term: integer,
  /** The commit-log offset up to which the two logs were the same. */
  fromOffset: integer,
  bytes: integer,
  /** This leaves the copies out. */
  messages: integer,
  recalls: integer,
  /** A reset counts once for each of its queues. */
  resets: integer,
})

export interface SetAsideMessage {
  topic: string
  queueId: number
  /** A delayed or half message had none yet. */
  queueOffset: number | undefined
  commitLogOffset: number
  id: string | undefined
  keys: string[]
  wait: Wait | undefined
  /** It only delivers or moves a waiting message, which the master has or which was set aside too. So it is no further loss. */
  isCopy: boolean
  record: MessageRecord
}

/** Returns the records, oldest first. */
export function listSetAside(disk: Disk): SetAsideRecord[] {
  return listNumbers(disk).flatMap((number) => recordFile(disk, number).load(silentLogger) ?? [])
}

/** Yields the messages in the order of the log. */
export function* readSetAside(
  disk: Disk,
  of: Pick<SetAsideRecord, 'number' | 'fromOffset'>,
): Generator<SetAsideMessage> {
  const waiting = new Set<number>()
  for (const entry of entriesOf(disk, of.number)) {
    const { commitLogOffset } = entry
    if (!isMessage(entry)) continue
    const { wait, replaces } = marksIn(entry) ?? {}
    if (wait) waiting.add(commitLogOffset)
    // Retention or damage may have taken an original that only this replica ever had.
    const isCopy = replaces !== undefined && (replaces < of.fromOffset || waiting.delete(replaces))
    yield { ...describe(entry), isCopy }
  }
}

/** Yields the delayed messages that the master has, and whose recalls it does not have. */
export function* readUndoneRecalls(disk: Disk, of: Pick<SetAsideRecord, 'number'>): Generator<SetAsideMessage> {
  for (const entry of entriesIn(disk, recalledPath(of.number), 0)) yield describe(entry)
}

/** Returns the last reset of each group in each queue. The broker's limit on offsets bounds them. */
export function readUndoneResets(disk: Disk, of: Pick<SetAsideRecord, 'number'>): UndoneReset[] {
  const resets = new Map<string, UndoneReset>()
  for (const entry of stateChangesOf(disk, of.number)) {
    if (entry.type !== 'commit' || !entry.isNewReset) continue
    const { group, topic, queueId, offset } = entry
    resets.set(groupQueueKey(entry), { group, topic, queueId, offset })
  }
  return [...resets.values()]
}

/** Returns the keys of the groups' queues in which only this replica had ended a lease. */
export function readPoppedQueues(disk: Disk, of: Pick<SetAsideRecord, 'number'>): Set<string> {
  const keys = new Set<string>()
  for (const change of stateChangesOf(disk, of.number)) if (change.type === 'ack') keys.add(groupQueueKey(change))
  return keys
}

function describe(entry: RawEntry): SetAsideMessage {
  const record = decodeRecord(entry.payload)
  const { topic, queueId, properties, commitLogOffset } = record
  const wait = marksIn(entry)?.wait
  return {
    topic,
    queueId,
    queueOffset: wait ? undefined : record.queueOffset,
    commitLogOffset,
    id: propertyIn(properties, Property.UNIQUE_ID),
    keys: sentKeysIn(properties),
    wait,
    isCopy: false,
    record,
  }
}

export function nextSetAsideNumber(disk: Disk, lineage: LineageFile): number {
  return Math.max(listNumbers(disk).at(-1) ?? 0, lineage.state.lastCutNumber ?? 0) + 1
}

/**
 * Carries out the cut that a slave has ordered, and writes a record if it took any messages, recalls or resets. The order stays on disk
 * until the last step, and each step can be repeated, so the next start finishes what a crash interrupts.
 */
export function carryOutCut(disk: Disk, logger: Logger, lineage: LineageFile, cut: Cut): void {
  const { number, atMs, term, offset: fromOffset } = cut
  // Both speak of the whole log. Even a checkpoint from before the tail may hold its changes, which are applied before their write.
  removeFlushMark(disk)
  removeCheckpoint(disk)
  moveTail(disk, cut)

  const [recalls, resets] = [keepRecalled(disk, cut), readUndoneResets(disk, cut).length]
  const setAside = { number, atMs, term, fromOffset, bytes: 0, messages: 0, recalls, resets }
  let hasTrim = false
  for (const entry of entriesOf(disk, number)) {
    setAside.bytes += entry.entryBytes
    hasTrim ||= entry.kind === EntryKind.STATE_CHANGE && decodeEntry(entry)?.type === 'trim'
  }
  for (const { isCopy } of readSetAside(disk, setAside)) if (!isCopy) setAside.messages++
  const isReported = setAside.messages + recalls + resets > 0
  if (isReported) recordFile(disk, number).saveNow(setAside)

  // After a trim, the state cannot be rebuilt without the snapshot and the moved messages that came with it.
  if (hasTrim || !cut.keepsPrefix) {
    for (const segment of listSegments(disk)) {
      disk.remove(segmentPath(segment))
      disk.syncFolderNow(LOG_FOLDER)
    }
  }
  const isEmpty = listSegments(disk).length === 0
  lineage.save({ cut: undefined, lastCutNumber: number, ...(isEmpty && { epochs: [], copy: {} }) })

  if (isReported) {
    const remedy = `To read them, run skiffmq store set-aside ${disk.locate('.')}`
    const losses = [counted(setAside.messages, 'message')]
    if (recalls > 0) losses.push(counted(recalls, 'recall'))
    if (resets > 0) losses.push(counted(resets, 'offset reset'))
    logger.warn({}, `Set aside ${losses.join(' and ')} that the master does not have. ${remedy}`)
  }
  if (isEmpty) logger.info({}, "This slave cannot go on from its own log, so it copies the master's from the start")
  removeOldest(disk, logger)
}

/** Copies the messages from before the cut that were recalled after it, and returns how many there are. */
function keepRecalled(disk: Disk, { number, offset: fromOffset }: Cut): number {
  // Once there is a record, an interrupted start may have removed the log.
  const done = recordFile(disk, number).load(silentLogger)
  if (done) return done.recalls
  // Retention moves a waiting message to the end of the log, and then removes the original.
  const moved = new Set<number>()
  const isShared = (offset: number): boolean => offset < fromOffset || moved.has(offset)
  let [count, bytes] = [0, 0]
  for (const raw of entriesOf(disk, number)) {
    const entry = decodeEntry(raw)
    if (entry?.type === 'message' && entry.marks?.wait && isShared(entry.marks.replaces ?? Infinity))
      moved.add(raw.commitLogOffset)
    if (entry?.type !== 'settle' || !entry.isRecall || !isShared(entry.commitLogOffset)) continue
    const segment = segmentOf(entry.commitLogOffset)
    const offset = Math.max(fromOffset, segment * SEGMENT_SPAN)
    const file = moved.has(entry.commitLogOffset) ? { path: entriesPath(number, offset), offset } : undefined
    const reader = new SegmentReader(disk, segment, file)
    const position = entry.commitLogOffset - reader.baseOffset
    const recalled = reader.entryAt(position)
    // Retention may have removed the message since its recall.
    if (!recalled) continue
    disk.write(recalledPath(number), bytes, disk.read(reader.path, position, recalled.entryBytes))
    bytes += recalled.entryBytes
    count++
  }
  if (count > 0) disk.syncNow(recalledPath(number))
  return count
}

/** The newest segment goes first, so the log never has a gap. */
function moveTail(disk: Disk, { number, offset }: Cut): void {
  const { segment, path, position } = placeOf(offset)
  for (const later of listSegments(disk).reverse()) {
    if (later <= segment) break
    const target = entriesPath(number, later * SEGMENT_SPAN)
    // This makes the folder.
    disk.write(target, 0, Buffer.alloc(0))
    disk.syncFolderNow(SET_ASIDE_FOLDER)
    disk.rename(segmentPath(later), target)
    for (const folder of [SET_ASIDE_FOLDER, LOG_FOLDER]) disk.syncFolderNow(folder)
  }
  const size = disk.size(path)
  if (size === undefined) return
  if (size > position) {
    const target = entriesPath(number, offset)
    for (let at = position; at < size; at += STEP_BYTES)
      disk.write(target, at - position, disk.read(path, at, STEP_BYTES))
    disk.syncNow(target)
    disk.syncFolderNow(SET_ASIDE_FOLDER)
    disk.truncate(path, position)
  }
  disk.syncNow(path)
  disk.syncFolderNow(LOG_FOLDER)
}

/** It also removes the bytes of a tail that had no messages, and so got no record. */
function removeOldest(disk: Disk, logger: Logger): void {
  const records = listSetAside(disk)
  for (const { number, messages } of records.slice(0, -RECORDS_KEPT))
    logger.warn(
      {},
      `Removed set-aside ${number} with its ${counted(messages, 'message')}, as only the last ${RECORDS_KEPT} are kept`,
    )
  const kept = new Set(records.slice(-RECORDS_KEPT).map(({ number }) => number))
  for (const { name, number } of listSetAsideFiles(disk))
    if (!kept.has(number)) disk.remove(`${SET_ASIDE_FOLDER}/${name}`)
  disk.syncFolderNow(SET_ASIDE_FOLDER)
}

function* stateChangesOf(disk: Disk, number: number): Generator<Entry> {
  for (const raw of entriesOf(disk, number)) {
    const change = raw.kind === EntryKind.STATE_CHANGE ? decodeEntry(raw) : undefined
    if (change) yield change
  }
}

function* entriesOf(disk: Disk, number: number): Generator<RawEntry> {
  const offsets = listSetAsideFiles(disk).flatMap((file) => (file.number === number ? (file.offset ?? []) : []))
  for (const offset of offsets.sort((a, b) => a - b)) yield* entriesIn(disk, entriesPath(number, offset), offset)
}

function* entriesIn(disk: Disk, path: string, offset: number): Generator<RawEntry> {
  const reader = new SegmentReader(disk, segmentOf(offset), { path, offset })
  for (let position = 0; position < reader.size;) {
    const entry = reader.entryAt(position)
    if (entry) yield entry
    position = entry ? position + entry.entryBytes : (reader.nextSoundAfter(position) ?? reader.size)
  }
}

/** Lists the records with their copies and drafts, and the entries. */
export function listSetAsideFiles(disk: Disk): { name: string; number: number; offset: number | undefined }[] {
  return disk.list(SET_ASIDE_FOLDER).flatMap((name) => {
    const [, number, offset] = /^(\d+)(?:\.json.*|\.recalled|-(\d+)\.entries)$/.exec(name) ?? []
    return number ? { name, number: Number(number), offset: offset ? Number(offset) : undefined } : []
  })
}

function listNumbers(disk: Disk): number[] {
  return [...new Set(listSetAsideFiles(disk).map(({ number }) => number))].sort((a, b) => a - b)
}

function entriesPath(number: number, offset: number): string {
  return `${SET_ASIDE_FOLDER}/${number}-${offset}.entries`
}

function recalledPath(number: number): string {
  return `${SET_ASIDE_FOLDER}/${number}.recalled`
}

function recordFile(disk: Disk, number: number): StateFile<SetAsideRecord> {
  return new StateFile(disk, `${SET_ASIDE_FOLDER}/${number}.json`, recordSchema)
}
