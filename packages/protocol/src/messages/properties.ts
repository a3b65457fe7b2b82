import { Malformed, quote } from '../errors.ts'

export type Properties = Map<string, string>

export const Property = {
  TAGS: 'TAGS',
  /** The keys are separated by spaces. */
  KEYS: 'KEYS',
  /** The message id that applications see. */
  UNIQUE_ID: 'UNIQ_KEY',
  WAIT: 'WAIT',
  CLUSTER: 'CLUSTER',
  REGION: 'MSG_REGION',
  TRACE_ON: 'TRACE_ON',
  DELAY_LEVEL: 'DELAY',
  DELIVER_AT: 'TIMER_DELIVER_MS',
  TRANSACTION_PREPARED: 'TRAN_MSG',
  PRODUCER_GROUP: 'PGROUP',
  ORDERING_KEY: '__SHARDINGKEY',
  PRIORITY: '_SYS_MSG_PRIORITY_',
  REPLY_TO_CLIENT: 'REPLY_TO_CLIENT',
  PUSH_REPLY_TIME: 'PUSH_REPLY_TIME',
  RECONSUME_TIMES: 'RECONSUME_TIME',
  MAX_RECONSUME_TIMES: 'MAX_RECONSUME_TIMES',
  /** A retry or a dead letter keeps its original topic here. */
  RETRY_TOPIC: 'RETRY_TOPIC',
  ORIGIN_MESSAGE_ID: 'ORIGIN_MESSAGE_ID',
  /** A delayed or half message keeps its destination topic and queue in these two. */
  REAL_TOPIC: 'REAL_TOPIC',
  REAL_QUEUE_ID: 'REAL_QID',
  DELAY_MS: 'TIMER_DELAY_MS',
  DELAY_SECONDS: 'TIMER_DELAY_SEC',
  CHECK_IMMUNITY_SECONDS: 'CHECK_IMMUNITY_TIME_IN_SECONDS',
  TRANSACTION_ID: '__transactionId__',
  BORN_HOST: '__BORNHOST',
  BORN_TIMESTAMP: 'BORN_TIMESTAMP',
  TRACE_CONTEXT: 'TRACE_CONTEXT',
  TRANSACTION_CHECKS: 'TRANSACTION_CHECK_TIMES',
} as const

const TIMERS = [Property.DELIVER_AT, Property.DELAY_MS, Property.DELAY_SECONDS, '__STARTDELIVERTIME']
const AFTER_NAME = '\x01'
const AFTER_VALUE = '\x02'

export function encodeProperties(properties: Properties): string {
  let text = ''
  for (const [name, value] of properties) text += encodeProperty(name, value)
  return text
}

export function encodeProperty(name: string, value: string): string {
  return name + AFTER_NAME + value + AFTER_VALUE
}

/** The last separator may be missing. Like Java, this drops a pair whose name or value is empty. */
export function decodeProperties(text: string): Properties {
  const properties: Properties = new Map()
  for (let start = 0, end: number; start < text.length; start = end + 1) {
    end = endOfPair(text, start)
    const split = text.indexOf(AFTER_NAME, start)
    if (split < 0) break
    if (split > start && split < end - 1) properties.set(text.slice(start, split), text.slice(split + 1, end))
    // Skip to the pair that has the separator, so that pairs without one are not searched repeatedly.
    if (split > end) end = text.lastIndexOf(AFTER_VALUE, split)
  }
  return properties
}

/** Returns what `decodeProperties` would give for this name, without decoding the others. */
export function propertyIn(text: string, name: string): string | undefined {
  let value: string | undefined
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const split = at + name.length
    if (text[split] !== AFTER_NAME || (at > 0 && text[at - 1] !== AFTER_VALUE)) continue
    value = text.slice(split + 1, endOfPair(text, split)) || value
  }
  return value
}

/** A broker acts on these, or replaces them. */
const NOT_PLAIN = [
  ...TIMERS,
  Property.DELAY_LEVEL,
  Property.TRANSACTION_PREPARED,
  Property.PRIORITY,
  Property.CLUSTER,
  Property.REGION,
]
/** This matches a name that is not one of those, and its value. Neither may be empty. */
const PLAIN_PAIR = `(?!(?:${NOT_PLAIN.join('|')})${AFTER_NAME})[^${AFTER_NAME}${AFTER_VALUE}]+${AFTER_NAME}[^${AFTER_VALUE}]+`
const PLAIN = new RegExp(`^(?:${PLAIN_PAIR}(?:${AFTER_VALUE}|$))+$`)
/** This matches a whole `WAIT` pair, and not a longer name or a value that ends with that word. */
const WAIT_PAIR = new RegExp(
  `(?<![^${AFTER_VALUE}])${Property.WAIT}${AFTER_NAME}[^${AFTER_VALUE}]+${AFTER_VALUE}?`,
  'g',
)
/** Matching `PLAIN` takes stack space for each pair, so longer properties are decoded instead. */
const PLAIN_LENGTH_MAX = 4096

/**
 * If every pair is whole and a broker only has to pass it on, this returns the pairs to store, which is all except `WAIT`.
 * More pairs can be appended to them.
 */
export function plainProperties(text: string): string | undefined {
  if (text.length > PLAIN_LENGTH_MAX || !PLAIN.test(text)) return undefined
  const kept = text.includes(Property.WAIT) ? text.replace(WAIT_PAIR, '') : text
  return kept === '' || kept.endsWith(AFTER_VALUE) ? kept : kept + AFTER_VALUE
}

function endOfPair(text: string, start: number): number {
  const end = text.indexOf(AFTER_VALUE, start)
  return end < 0 ? text.length : end
}

/** Returns why this pair would not arrive as it was sent, or undefined. The format has no escapes. */
export function propertyProblem(name: string, value: string): string | undefined {
  if (name === '') return 'A property has an empty name. Name it or leave it out.'
  if (value === '') return `The property ${quote(name)} is empty, and RocketMQ would drop it. Leave it out.`
  if (!hasSeparator(name) && !hasSeparator(value)) return undefined
  return `The property ${quote(name)} contains byte 0x01 or 0x02, which separate properties. Encode it, as base64 say.`
}

function hasSeparator(text: string): boolean {
  return text.includes(AFTER_NAME) || text.includes(AFTER_VALUE)
}

/** As in RocketMQ, a value that is negative or no 32-bit integer is no priority. */
export function priorityOf(properties: Properties): number | undefined {
  const text = properties.get(Property.PRIORITY)
  return text !== undefined && /^\+?\d+$/.test(text) && Number(text) < 2 ** 31 ? Number(text) : undefined
}

export function isDelayed(properties: Properties): boolean {
  return Number(properties.get(Property.DELAY_LEVEL)) > 0 || TIMERS.some((name) => properties.has(name))
}

/** Says whether a timer property delays the message. A delay level takes precedence over every timer. */
export function hasPendingTimer(properties: Properties, nowMs: number): boolean {
  const isAbove = (name: string, floor: number): boolean => Number(properties.get(name)) > floor
  if (isAbove(Property.DELAY_LEVEL, 0)) return false
  return isAbove(Property.DELAY_SECONDS, 0) || isAbove(Property.DELAY_MS, 0) || isAbove(Property.DELIVER_AT, nowMs)
}

export function removeDelays(properties: Properties): void {
  for (const name of [Property.DELAY_LEVEL, ...TIMERS]) properties.delete(name)
}

/** Removes the delay and transaction properties, so that a copy of the message is delivered at once. */
export function removeDelayAndTransaction(properties: Properties): void {
  properties.delete(Property.TRANSACTION_PREPARED)
  removeDelays(properties)
}

export function isTransactionPrepared(properties: Properties): boolean {
  return properties.get(Property.TRANSACTION_PREPARED)?.toLowerCase() === 'true'
}

/** Java's `String.hashCode`, by which RocketMQ indexes tags and spreads ordering keys. */
export function javaHash(text: string): number {
  let hash = 0
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0
  return hash
}

/** Returns the keys that a message was sent with. */
export function sentKeysIn(encoded: string): string[] {
  return propertyIn(encoded, Property.KEYS)?.split(' ').filter(Boolean) ?? []
}

/** Returns the index keys of a message: its unique id, and each of its keys. */
export function keysIn(encoded: string): string[] {
  const id = propertyIn(encoded, Property.UNIQUE_ID)
  const keys = propertyIn(encoded, Property.KEYS)
  if (keys === undefined) return id === undefined ? [] : [id]
  return [...new Set(keys.split(' ')).add(id ?? '')].filter((key) => key !== '')
}

/** The tag and the keys travel as properties, but applications set and read them apart from the rest. */
export interface Labels {
  tag?: string | undefined
  keys?: readonly string[] | undefined
  properties?: Readonly<Record<string, string>> | undefined
}

/** Throws `Malformed` for whatever the wire could not carry. */
export function propertiesFromLabels({ tag, keys = [], properties }: Labels): Properties {
  const all: Properties = new Map(properties && Object.entries(properties))
  if (tag) all.set(Property.TAGS, tag)
  if (keys.length > 0) all.set(Property.KEYS, keys.join(' '))

  const badKey = keys.find((key) => key === '' || key.includes(' '))
  if (badKey !== undefined) {
    throw new Malformed(`The key ${quote(badKey)} is empty or has a space, which separates keys. Use one word a key.`)
  }
  for (const [name, value] of all) {
    const problem = propertyProblem(name, value)
    if (problem) throw new Malformed(problem)
  }
  return all
}
