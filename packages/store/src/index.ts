export type { Disk } from './disk.ts'
export { LocalDisk } from './local-disk.ts'
export { StateFile } from './state-file.ts'
export { Store, type FlushMode, type QueueOffsets } from './store.ts'
