import { promisify } from 'node:util'
import { deflate, deflateSync } from 'node:zlib'
import { KiB, SysFlag } from '@skiffmq/protocol'
import type { Parcel } from '../transport/transport.ts'

const ZLIB = { level: 5 }
/** Larger bodies go to the thread pool: 4 MiB would hold the event loop for 50 ms. */
const IN_PLACE_BYTES_MAX = 64 * KiB

/** `inOrder` keeps the work on this thread, so that a smaller message sent later cannot overtake. */
export function compressed(parcel: Parcel, fromBytes: number, inOrder: boolean): Parcel | Promise<Parcel> {
  const [message] = parcel.messages
  if (parcel.batch || !message || message.body.length < fromBytes) return parcel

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
