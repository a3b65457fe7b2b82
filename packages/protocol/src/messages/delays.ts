import * as v from 'valibot'
import { quote, Refusal } from '../errors.ts'
import { ResponseCode } from '../wire/response-codes.ts'
import { integerFrom } from '../wire/schema.ts'

const DAY_MS = 86_400_000
const UNITS_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: DAY_MS }

/** These are RocketMQ's 18 delay levels, in the form of `messageDelayLevel`. */
export const DELAY_LEVELS = '1s 5s 10s 30s 1m 2m 3m 4m 5m 6m 7m 8m 9m 10m 20m 30m 1h 2h'
export const DELAY_MS_MAX = 3 * DAY_MS
/** A message's first retry has this delay level, and each later one the next. */
export const FIRST_RETRY_LEVEL = 3

/** A consumer that pulls may ask for a delay level. Level 0 leaves the choice to the broker. */
export function retryLevel(retry: number, level: number): number {
  return level > 0 ? level : FIRST_RETRY_LEVEL + Math.max(retry, 1) - 1
}

/** Levels count from 1, and a level above the last counts as the last. */
export function levelDelayMs(level: number, levels = DELAY_LEVELS): number {
  const delays = levels.trim().split(/\s+/)
  const delay = delays[Math.min(level, delays.length) - 1] ?? '0s'
  return parseInt(delay) * (UNITS_MS[delay.slice(-1)] ?? 0)
}

/** The list gives the delay before each retry, and its last delay repeats. */
export const retryDelaysSchema = v.pipe(
  v.array(integerFrom(0, DELAY_MS_MAX), 'a list of delays in ms'),
  v.minLength(1, 'a list of 1 to 100 delays'),
  v.maxLength(100, 'a list of 1 to 100 delays'),
)

/** Identifies a delayed message, so that its producer can recall it. */
export interface RecallHandle {
  topic: string
  brokerName: string
  dueAtMs: number
  messageId: string
}

/** The format is RocketMQ's. */
export function writeRecallHandle({ topic, brokerName, dueAtMs, messageId }: RecallHandle): string {
  return Buffer.from(['v1', topic, brokerName, dueAtMs, messageId].join(' ')).toString('base64url')
}

export function readRecallHandle(text: string, topic: string): RecallHandle {
  const [, itsTopic, brokerName = '', dueAtMs, messageId = ''] =
    /^v1 (\S+) (\S+) (\d+) (.+)$/.exec(Buffer.from(text, 'base64url').toString()) ?? []
  if (itsTopic === topic) return { topic, brokerName, dueAtMs: Number(dueAtMs), messageId }
  const problem =
    itsTopic === undefined
      ? `${quote(text)} is not a recall handle. Pass the one that the send of a delayed message returned.`
      : `The recall handle is for the topic ${quote(itsTopic)}, not ${quote(topic)}.`
  throw new Refusal(ResponseCode.ILLEGAL_OPERATION, problem)
}
