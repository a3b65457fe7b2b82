// What a folder shows of its broker. The store's code loads only for the lock.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { silentLogger } from '@skiffmq/runtime'

export function isBrokerFolder(folder: string): boolean {
  return existsSync(join(folder, 'format.json'))
}

/** Rejects if a broker has the folder open. */
export async function checkNotInUse(folder: string): Promise<void> {
  const { LocalDisk } = await import('@skiffmq/store')
  const disk = new LocalDisk(folder, { readOnly: true })
  disk.lock(silentLogger)
  disk.close()
}
