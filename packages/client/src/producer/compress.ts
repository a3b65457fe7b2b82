import { promisify } from 'node:util'
import { deflate, deflateSync } from 'node:zlib'
import { KiB, SysFlag } from '@skiffmq/protocol'
import type { Parcel } from '../transport/transport.ts'

const ZLIB = { level: 5 }
/** Larger bodies go to the thread pool: 4 MiB would hold the event loop for 50 ms. */
const IN_PLACE_BYTES_MAX = 64 * KiB
const SAMPLES = 1024
/** Random bytes show 251 of the 256 values in that many samples, give or take 2. Text shows under 150. */
const RANDOM_VALUES_MIN = 240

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

/** Images, archives and ciphertext. Finding that out by deflating them takes longer than sending them. */
function looksRandom(body: Buffer): boolean {
  if (body.length < 4 * SAMPLES) return false
  const counts = new Uint16Array(256)
  // An odd step, so that it does not keep to one column of a table.
  const step = (Math.floor(body.length / SAMPLES) - 1) | 1
  let [values, most] = [0, 0]
  for (let at = 0; at < SAMPLES * step; at += step) {
    const byte = body[at] ?? 0
    const count = (counts[byte] = (counts[byte] ?? 0) + 1)
    if (count === 1) values++
    most = Math.max(most, count)
  }
  return values >= RANDOM_VALUES_MIN && most < SAMPLES / 32
}
