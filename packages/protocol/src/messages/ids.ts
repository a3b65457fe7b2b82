import { randomBytes } from 'node:crypto'
import { ReadCursor, WriteCursor } from '../wire/cursor.ts'
import type { Host } from './host.ts'

/** Names a stored record. Clients decode it, dial the address in it and ask for the offset. */
export function offsetMessageId({ ip, port }: Host, commitLogOffset: number): string {
  const bytes = Buffer.allocUnsafe(ip.length + 12)
  new WriteCursor(bytes).bytes(ip).i32(port).i64(commitLogOffset)
  return bytes.toString('hex').toUpperCase()
}

/** Undefined if the text cannot be such an id. A unique id has the same look, so the result may be nonsense. */
export function readOffsetMessageId(id: string): { host: Host; commitLogOffset: number } | undefined {
  if (!/^([0-9a-f]{32}|[0-9a-f]{56})$/i.test(id)) return undefined
  const input = new ReadCursor(Buffer.from(id, 'hex'), 'the message id')
  return { host: { ip: input.bytes(input.remaining - 12), port: input.i32() }, commitLogOffset: input.i64() }
}

const COUNTER_MAX = 0xffff

/**
 * Makes the ids that applications see: 10 bytes for the sender, 4 for the ms since the month began, 2 for a counter.
 * Apache's brokers read the time back to narrow a search. Java fills the first part from its IP address and process
 * id, which containers share; here it is random, and drawn again before the counter would repeat.
 */
export function uniqueIds(wallMs: () => number): () => string {
  const id = Buffer.alloc(16)
  let counter = 0
  let monthStartMs = 0
  let monthEndMs = 0
  return () => {
    const nowMs = wallMs()
    if (nowMs < monthStartMs || nowMs >= monthEndMs) {
      const now = new Date(nowMs)
      monthStartMs = new Date(now.getFullYear(), now.getMonth()).getTime()
      monthEndMs = new Date(now.getFullYear(), now.getMonth() + 1).getTime()
    }
    if (counter === 0) randomBytes(10).copy(id)
    id.writeUInt32BE(nowMs - monthStartMs, 10)
    id.writeUInt16BE(counter, 14)
    counter = (counter + 1) & COUNTER_MAX
    return id.toString('hex').toUpperCase()
  }
}
