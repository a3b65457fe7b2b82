// The folders import one way: disk <- log <- index <- state <- repair <- replication <- store.ts.
export type { Disk } from './disk/disk.ts'
export { LocalDisk } from './disk/local-disk.ts'
export { MemoryDisk, type MemoryFolder } from './disk/memory-disk.ts'
export { StateFile } from './disk/state-file.ts'
export { nextTurn } from './index/in-steps.ts'
export { joinRecords, type Filter, type ReadLimits, type ScanLimits, type ScanResult } from './index/scan.ts'
export { decodeRecord, type GroupQueue, type Lease, type Marks, type Wait } from './log/entry.ts'
export { readTerm } from './log/epochs.ts'
export {
  listSetAside,
  readPoppedQueues,
  readSetAside,
  readUndoneRecalls,
  readUndoneResets,
  type SetAsideRecord,
  type SetAsideMessage,
} from './repair/set-aside.ts'
export type { SlaveLog } from './replication/slave-log.ts'
export { logDescriptionSchema, type LogDescription, type LogPiece, type LogSource } from './replication/log-source.ts'
export { salvage, survey, type Survey } from './repair/salvage.ts'
export type { Appended, FlushMode } from './state/appender.ts'
export { groupQueueKey } from './state/leases.ts'
export type { WaitingEntry } from './state/waiting-journal.ts'
export { Store, type QueueOffsets, type StoreEvents } from './store.ts'
