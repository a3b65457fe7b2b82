// `skiffmq store check` runs `survey`, and with --salvage also `salvage`.
import { MiB, NO_BYTES, type RecordPlace } from '@skiffmq/protocol'
import { silentLogger } from '@skiffmq/runtime'
import type { Disk } from '../disk/disk.ts'
import { isSalvaged, readFormat, writeFormat, type Format, type SalvagedRange } from '../disk/format.ts'
import { OWNER_ONLY } from '../disk/state-file.ts'
import {
  decodeRecord,
  encodePadding,
  EntryKind,
  HEADER_BYTES,
  isMessage,
  marksIn,
  type RawEntry,
} from '../log/entry.ts'
import { LineageFile, renewEpochsFrom } from '../log/epochs.ts'
import { FlushMark, type Synced } from '../log/flush-mark.ts'
import {
  listSegments,
  LOG_FOLDER,
  missingSegments,
  placeOf,
  SEGMENT_BYTES,
  SEGMENT_SPAN,
  segmentPath,
} from '../log/segments.ts'
import { readCheckpoint } from '../state/checkpoint.ts'
import { recover } from './recovery.ts'
import { SegmentReader } from './segment-reader.ts'
import { listSetAsideFiles, SET_ASIDE_FOLDER } from './set-aside.ts'

const STEP_BYTES = 4 * MiB

interface Finding {
  /** The path is relative to the folder. */
  path: string
  position: number
  /** It is 0 where something is missing. */
  bytes: number
  /** `unfinished` means a tail that a crash tore before it was synced. A broker sets it aside. */
  kind: 'damaged' | 'missing' | 'unfinished'
  problem: string
}

export interface Survey {
  format: number
  /** The ranges of earlier salvages, and the one that this damage would add. `store check --json` prints this key. */
  stretches: SalvagedRange[]
  segments: number
  /** How many message entries are sound, including those that were dropped or settled later. */
  messages: number
  findings: Finding[]
}

/** Reads a folder's whole log, and changes nothing. */
export function survey(disk: Disk): Survey {
  const format = readFormat(disk, silentLogger)
  if (!format) throw new Error(`${disk.locate('.')} is not a broker's folder: it has no format.json.`)
  const segments = listSegments(disk)
  const { logOffset, firstSegment } = readCheckpoint(disk, silentLogger) ?? { logOffset: 0 }
  const known = new FlushMark(disk).synced(logOffset)
  const checker = new LogChecker(format)
  const last = segments.at(-1) ?? 0
  for (const segment of segments)
    checker.checkSegment(new SegmentReader(disk, segment), segment === last ? known : undefined)

  const synced = placeOf(known.offset)
  // The checkpoint and the flush mark say which segments the log must begin and end with, so they count as bounds too.
  const bounds = [...segments, synced.segment || [], firstSegment === undefined ? [] : firstSegment - 1].flat()
  for (const segment of missingSegments(
    bounds.sort((a, b) => a - b),
    new LineageFile(disk).state.epochs,
  ))
    checker.addMissing(segment * SEGMENT_SPAN, 'the file is missing')
  const size = disk.size(synced.path) ?? 0
  if (size < synced.position)
    checker.addMissing(synced.segment * SEGMENT_SPAN + size, 'the file ends before data that was synced to it')

  const { messages, findings, lostFrom } = checker
  findings.sort((a, b) => a.path.localeCompare(b.path) || a.position - b.position)
  const stretches = [...(format.salvaged ?? [])]
  if (lostFrom < Infinity) stretches.push([lostFrom, (Math.max(last, synced.segment) + 1) * SEGMENT_SPAN])
  return { format: format.format, stretches, segments: segments.length, messages, findings }
}

class LogChecker {
  readonly findings: Finding[] = []
  messages = 0
  /** The commit-log offset before which nothing is lost. */
  lostFrom = Infinity
  readonly #format: Format
  /** Each queue's latest message, by topic. */
  readonly #latest = new Map<string, Map<number, RecordPlace>>()

  constructor(format: Format) {
    this.#format = format
  }

  addMissing(commitLogOffset: number, problem: string, lostFrom = commitLogOffset): void {
    const { path, position } = placeOf(commitLogOffset)
    this.findings.push({ path, position, bytes: 0, kind: 'missing', problem })
    this.lostFrom = Math.min(this.lostFrom, lostFrom)
  }

  /** `synced` is given for the last segment, the only one that a crash can tear. */
  checkSegment(reader: SegmentReader, synced: Synced | undefined): void {
    const { path, size } = reader
    for (let position = 0; position < size;) {
      const entry = reader.entryAt(position)
      const isTorn = !entry && synced !== undefined && reader.isTornAt(position, synced)
      const end = entry ? position + entry.entryBytes : isTorn ? size : (reader.nextSoundAfter(position) ?? size)
      const place = { path, position, bytes: end - position }
      if (entry) this.#checkEntry(entry)
      else if (isTorn)
        this.findings.push({
          ...place,
          kind: 'unfinished',
          problem: 'these bytes were not yet synced when the broker stopped',
        })
      else {
        this.findings.push({ ...place, kind: 'damaged', problem: 'these bytes fail their checksum' })
        this.lostFrom = Math.min(this.lostFrom, reader.baseOffset + position)
      }
      position = end
    }
  }

  #checkEntry(entry: RawEntry): void {
    if (entry.kind === EntryKind.TOPIC_DROPPED) this.#latest.delete(entry.payload.toString())
    if (!isMessage(entry)) return
    this.messages++
    if (marksIn(entry)?.wait) return
    const { topic, queueId, queueOffset } = decodeRecord(entry.payload)
    const { commitLogOffset } = entry
    const queues = this.#latest.get(topic) ?? new Map<number, RecordPlace>()
    const before = queues.get(queueId)
    this.#latest.set(topic, queues.set(queueId, { queueOffset, commitLogOffset }))
    if (!before || before.queueOffset + 1 === queueOffset || isSalvaged(this.#format.salvaged, commitLogOffset)) return
    const problem = `queue ${queueId} of ${topic} goes from offset ${before.queueOffset + 1} to ${queueOffset}`
    // If damage was found earlier, it explains the gap. Otherwise the loss may lie anywhere after the queue's previous message.
    this.addMissing(commitLogOffset, problem, this.lostFrom < Infinity ? this.lostFrom : before.commitLogOffset)
  }
}

/** Copies all that is sound to an empty folder. Every message keeps its offsets, and the original is only read. */
export async function salvage(from: Disk, { findings, stretches }: Survey, to: Disk): Promise<void> {
  if (to.list('.').some((name) => name !== 'lock'))
    throw new Error(`${to.locate('.')} is not empty. Choose a new folder.`)
  const configs = from.list('config').map((name) => `config/${name}`)
  const setAside = listSetAsideFiles(from).map(({ name }) => `${SET_ASIDE_FOLDER}/${name}`)
  const present = [...configs, ...setAside, ...listSegments(from).map(segmentPath)]
  const paths = new Set([...present, ...findings.map(({ path }) => path)])

  // The configuration may hold passwords.
  for (const path of paths) copy(from, path, to, configs.includes(path) ? OWNER_ONLY : undefined)
  for (const { path, position, bytes } of findings.filter((finding) => finding.bytes > 0)) {
    if (position + bytes === to.size(path)) to.truncate(path, position)
    else pad(to, path, position, position + bytes)
  }
  for (const path of paths) to.syncNow(path)
  for (const folder of ['config', SET_ASIDE_FOLDER, LOG_FOLDER]) to.syncFolderNow(folder)
  writeFormat(to, { salvaged: stretches })
  const lineage = new LineageFile(from)
  const { epochs, copy: copied } = lineage.state
  const [lostFrom] = stretches[readFormat(from, silentLogger)?.salvaged?.length ?? 0] ?? []
  if (lineage.exists)
    new LineageFile(to).save({
      ...lineage.state,
      epochs: lostFrom === undefined ? epochs : renewEpochsFrom(epochs, lostFrom),
    })
  await recover(to, silentLogger, SEGMENT_BYTES, { isSlave: copied !== undefined }).checkpoints.save()
}

function copy(from: Disk, path: string, to: Disk, mode: number | undefined): void {
  to.write(path, 0, NO_BYTES, mode)
  const size = from.size(path) ?? 0
  for (let position = 0; position < size; position += STEP_BYTES)
    to.write(path, position, from.read(path, position, STEP_BYTES))
}

function pad(disk: Disk, path: string, start: number, end: number): void {
  for (let position = start; position < end;) {
    const entry = encodePadding(end - position < STEP_BYTES + HEADER_BYTES ? end - position : STEP_BYTES)
    disk.write(path, position, entry)
    position += entry.length
  }
}
