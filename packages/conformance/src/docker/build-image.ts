import { execFile } from 'node:child_process'
import { resolve } from 'node:path'
import { promisify } from 'node:util'

const run = promisify(execFile)

/** Builds `skiffmq:local` as users do, through the Compose file. */
export default async function buildImage(): Promise<void> {
  await run('docker', ['info']).catch((cause: unknown) => {
    throw new Error('These tests need a Docker engine, and "docker info" fails.', { cause })
  })
  await run('docker', ['compose', 'build'], { cwd: resolve(import.meta.dirname, '../../../..') }).catch(
    (cause: unknown) => {
      throw new Error(`The image did not build:\n${(cause as { stdout: string }).stdout}`, { cause })
    },
  )
}
