import { createHash, randomBytes } from 'node:crypto'

export const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte))
/** Over the 4 KiB from which every client compresses. */
export const LONG_TEXT = Buffer.from('All work and no play. 只工作，不玩耍。'.repeat(200))
export const LARGEST_BODY_BYTES = 4 * 1024 * 1024

/** A message with every label set. Each number gives other content, and none of it is plain ASCII. */
export function sample(topic, number = 0) {
  return {
    topic,
    body: Buffer.concat([Buffer.from(`wörld 世界 🚣 ${number}`), EVERY_BYTE]),
    tag: `已付-${number}`,
    keys: [`order-${number}`, 'clé'],
    properties: { city: `杭州 ${number}`, größe: '"a=b", {c:\\d} 🚣' },
  }
}

export function samples(topic, count) {
  return Array.from({ length: count }, (_, number) => sample(topic, number))
}

/** Bytes that compression would only make longer. */
export function noise(length) {
  return randomBytes(length)
}

/** For comparing bodies whose difference would be too long to print. */
export function digest(body) {
  return `${body.length} bytes, SHA-256 ${createHash('sha256').update(body).digest('hex')}`
}
