// The folders of brokers that were given none. A folder's name says which process owns it, so that a later start can remove
// one whose owner had no chance to, as after a power cut or when Windows ends a process.
import { spawn } from 'node:child_process'
import { existsSync, mkdtempSync, readlinkSync, rmSync } from 'node:fs'
import { lstat, readdir, rm } from 'node:fs/promises'
import { hostname, tmpdir } from 'node:os'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { errnoOf } from '@skiffmq/protocol'
import { checkNotInUse, isBrokerFolder } from './broker-folder.ts'

const PID_NAMESPACE_LINK = '/proc/self/ns/pid'
/** Another broker may still be writing its last checkpoint, and Windows may keep a file busy for a moment. */
const REMOVAL = { recursive: true, force: true, maxRetries: 5 }

/** It also begins to remove the folders that were left behind. */
export function makeTemporaryFolder(): string {
  void removeAbandonedFolders()
  return mkdtempSync(join(tmpdir(), `${namePrefix()}${process.pid}-`))
}

export function removeFolder(folder: string): void {
  try {
    rmSync(folder, REMOVAL)
  } catch {
    // Windows cannot remove the files that another broker has open. That broker tries too, or else a later start.
  }
}

/**
 * Starts a shell outside this process group, which removes the folder even if the whole group is killed. The function that
 * is returned ends the shell. Where there is none, as on Windows, this does nothing.
 */
export function removeFolderAtExit(folder: string): () => Promise<void> {
  if (process.platform === 'win32') return () => Promise.resolve()
  const shell = spawn('/bin/sh', ['-c', 'read -r line; command -p rm -rf -- "$1"', 'skiffmq', folder], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const ended = new Promise((resolve) => shell.on('exit', resolve).on('error', resolve))
  return async () => {
    shell.kill('SIGKILL')
    await ended
  }
}

/** Never rejects. What cannot be checked or removed stays for a later start. */
export async function removeAbandonedFolders(): Promise<void> {
  const [parent, pattern] = [tmpdir(), new RegExp(`^${namePrefix()}([1-9]\\d*)-[A-Za-z0-9]{6}$`)]
  for (const name of await readdir(parent).catch(() => [])) {
    const pid = pattern.exec(name)?.[1]
    if (pid !== undefined && hasEnded(Number(pid))) await removeIfUnused(join(parent, name)).catch(() => undefined)
  }
}

async function removeIfUnused(folder: string): Promise<void> {
  const stats = await lstat(folder)
  if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return
  // A broker may outlive the owner for a moment, or someone may have started one on the folder to read its messages.
  const inner = (await readdir(folder, { withFileTypes: true })).filter((entry) => entry.isDirectory())
  for (const each of [folder, ...inner.map(({ name }) => join(folder, name))])
    if (isBrokerFolder(each)) await checkNotInUse(each)
  await rm(folder, REMOVAL)
}

/** Machines and containers may share a temporary folder, and a process id means something only in its own. */
function namePrefix(): string {
  const namespace = existsSync(PID_NAMESPACE_LINK) ? readlinkSync(PID_NAMESPACE_LINK) : ''
  return `skiffmq-${crc32(hostname() + namespace).toString(36)}-`
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0) // The signal 0 only asks whether the process exists.
    return false
  } catch (error) {
    return errnoOf(error) === 'ESRCH'
  }
}
