import { EntryKind, textEntry } from './entry.ts'
import type { GroupOffset } from './group-offsets.ts'

/** A change that is not a message. Applying one twice does no harm. */
export type Note =
  | ({ type: 'commit' } & GroupOffset)
  /** Drops a group's offsets. */
  | { type: 'forget'; group: string }
  /** Drops a held message. */
  | { type: 'settle'; commitLogOffset: number }
  | { type: 'postpone'; commitLogOffset: number; dueAtMs: number; checks: number }

export function noteEntry(note: Note): Buffer {
  return textEntry(EntryKind.NOTE, JSON.stringify(note))
}
