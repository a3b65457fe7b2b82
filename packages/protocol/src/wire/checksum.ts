import { crc32 } from 'node:zlib'

/** RocketMQ keeps its checksums positive by dropping the top bit. */
export function maskedCrc32(bytes: Buffer): number {
  return crc32(bytes) & 0x7fffffff
}
