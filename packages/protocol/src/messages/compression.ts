import { inflateSync } from 'node:zlib'
import { MiB } from '../limits.ts'
import { SysFlag } from './sys-flag.ts'

const INFLATED_BYTES_MAX = 64 * MiB

/** A stored body as its sender wrote it, or still compressed, with the codec's name, where it cannot be opened. */
export interface OpenedBody {
  body: Buffer
  compression?: 'zlib' | 'lz4' | 'zstd' | undefined
}

export function openBody(stored: Buffer, sysFlag: number): OpenedBody {
  if (!(sysFlag & SysFlag.COMPRESSED)) return { body: stored }
  const codec = sysFlag & SysFlag.CODEC_MASK
  if (codec === SysFlag.CODEC_LZ4) return { body: stored, compression: 'lz4' }
  if (codec === SysFlag.CODEC_ZSTD) return { body: stored, compression: 'zstd' }
  try {
    return { body: inflateSync(stored, { maxOutputLength: INFLATED_BYTES_MAX }) }
  } catch {
    // Brokers store what they are given, so one bad body must not block the messages behind it.
    return { body: stored, compression: 'zlib' }
  }
}
