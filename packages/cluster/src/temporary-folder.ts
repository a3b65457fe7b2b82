import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export function makeTemporaryFolder(): string {
  return mkdtempSync(join(tmpdir(), 'skiffmq-'))
}

export function removeFolder(folder: string): void {
  // Another broker of the cluster may still be writing its last checkpoint into it.
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}
