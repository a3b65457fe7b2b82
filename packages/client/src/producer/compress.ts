import { promisify } from 'node:util'
import { deflate, deflateSync } from 'node:zlib'
import { KiB, SysFlag } from '@skiffmq/protocol'
import type { Parcel } from '../transport/transport.ts'

const ZLIB = { level: 5 }
/** Larger bodies go to the thread pool: 4 MiB would hold the event loop for 50 ms. */
const IN_PLACE_BYTES_MAX = 64 * KiB
// A body of over 8 KiB is first tried in four pieces, with settings that are quick to set up.
const SAMPLE_BYTES = 512
const SAMPLED_FROM_BYTES = 8 * KiB
const QUICK_ZLIB = { level: 1, windowBits: 11, memLevel: 4, chunkSize: 3 * KiB }

/** `inOrder` keeps the work on this thread, so that a smaller message sent later cannot overtake. */
export function compressed(parcel: Parcel, fromBytes: number, inOrder: boolean): Parcel | Promise<Parcel> {
  const [message] = parcel.messages
  if (parcel.batch || !message || message.body.length < fromBytes || looksRandom(message.body)) return parcel

  // Random bytes grow, and one of exactly the largest size would then be refused.
  const smaller = (body: Buffer): Parcel =>
    body.length < message.body.length
      ? {
          ...parcel,
          messages: [{ ...message, body }],
          sysFlag: parcel.sysFlag | SysFlag.COMPRESSED | SysFlag.CODEC_ZLIB,
        }
      : parcel
  if (inOrder || message.body.length <= IN_PLACE_BYTES_MAX) return smaller(deflateSync(message.body, ZLIB))
  return promisify(deflate)(message.body, ZLIB).then(smaller)
}

/** Images, archives and ciphertext. Finding that out by deflating all of one takes longer than sending it. */
function looksRandom(body: Buffer): boolean {
  if (body.length <= SAMPLED_FROM_BYTES) return false
  const starts = [1, 3, 5, 7].map((eighths) => Math.floor((body.length * eighths) / 8))
  const sample = Buffer.concat(starts.map((start) => body.subarray(start, start + SAMPLE_BYTES)))
  return deflateSync(sample, QUICK_ZLIB).length >= sample.length
}
