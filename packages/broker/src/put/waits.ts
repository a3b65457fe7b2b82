import {
  DELAY_MS_MAX,
  groupNameProblem,
  isTransactionPrepared,
  levelDelayMs,
  Property,
  quote,
  Refusal,
  ResponseCode,
  type Properties,
  type Rules,
} from '@skiffmq/protocol'
import type { Wait } from '@skiffmq/store'
import { illegal } from './message-limits.ts'

const TIMERS = [Property.DELAY_SECONDS, Property.DELAY_MS, Property.DELIVER_AT]

/** Why a message is kept out of its queue, and for how long from now. */
export interface WaitFor {
  kind: Wait['kind']
  ms: number
}

/** Reads from the properties of a new message whether it is delayed or a half message. */
export function waitOf(
  rules: Rules,
  properties: Properties,
  reconsumeTimes: number,
  wallMs: number,
): WaitFor | undefined {
  const delayMs = delayOf(rules, properties, wallMs)
  // A retry is never a half message, although a consumer that sends it copies the property that says so.
  if (!isTransactionPrepared(properties) || reconsumeTimes > 0) return delay(delayMs)

  if (rules.rejectTransactionMessage) {
    const remark = 'This broker takes no transactional messages. Set rejectTransactionMessage=false.'
    throw new Refusal(ResponseCode.NO_PERMISSION, remark)
  }
  const problem = groupNameProblem(properties.get(Property.PRODUCER_GROUP) ?? '')
  if (problem)
    throw illegal(`A transactional message needs its producer group in ${Property.PRODUCER_GROUP}. ${problem}`)
  return { kind: 'transaction', ms: firstCheckMs(rules, properties) }
}

/** Returns how long a half message waits for its first check. */
export function firstCheckMs(rules: Rules, properties: Properties): number {
  const immunity = wholeNumber(properties, Property.CHECK_IMMUNITY_SECONDS) ?? -1
  // A verdict counts as late from the first check on, and never before the timeout.
  const leastMs = immunity < 0 || rules.refusesLateVerdicts ? rules.transactionTimeOut : 0
  return Math.max(leastMs, Math.min(immunity * 1000, DELAY_MS_MAX))
}

export function delay(ms: number): WaitFor | undefined {
  return ms > 0 ? { kind: 'delay', ms } : undefined
}

/** Returns 0 or less for no delay. The properties take precedence in the same order as in RocketMQ. */
export function delayOf(rules: Rules, properties: Properties, wallMs: number): number {
  const level = levelOf(properties)
  return level > 0 ? levelDelayMs(level, rules.messageDelayLevel) : timerDelayOf(rules, properties, wallMs)
}

export function levelOf(properties: Properties): number {
  return wholeNumber(properties, Property.DELAY_LEVEL) ?? 0
}

/** Returns the name of the timer that counts, if the message has any. */
export function timerOf(properties: Properties): string | undefined {
  return TIMERS.find((name) => properties.has(name))
}

/** RocketMQ delivers the timers of one step together, when that step is over. */
export function endOfTimerStep({ timerPrecisionMs = 1 }: Rules, wallMs: number): number {
  return Math.ceil(wallMs / timerPrecisionMs) * timerPrecisionMs
}

function timerDelayOf(rules: Rules, properties: Properties, wallMs: number): number {
  const { timerWheelEnable, timerMaxDelaySec = 0 } = rules
  const name = timerOf(properties)
  // To a release without timers, their properties are like any others.
  if (name === undefined || timerWheelEnable === undefined) return 0
  if (!timerWheelEnable) {
    const remark = `The message has the timer ${name}, but timers are off. Set timerWheelEnable=true, or use a delay level.`
    throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
  }
  const value = wholeNumber(properties, name) ?? 0
  const delayMs = name === Property.DELAY_SECONDS ? value * 1000 : name === Property.DELAY_MS ? value : value - wallMs
  if (delayMs > timerMaxDelaySec * 1000) {
    const problem = `The message is to wait ${delayMs} ms; the limit is ${timerMaxDelaySec} s`
    throw illegal(`${problem}. Choose an earlier time, or raise timerMaxDelaySec.`)
  }
  return delayMs > 0 ? endOfTimerStep(rules, wallMs + delayMs) - wallMs : delayMs
}

/** RocketMQ's clients and tools expect a message that has waited to say where it was going. */
export function setDestination(properties: Properties, { topic, queueId }: { topic: string; queueId: number }): void {
  properties.set(Property.REAL_TOPIC, topic).set(Property.REAL_QUEUE_ID, String(queueId))
}

function wholeNumber(properties: Properties, name: string): number | undefined {
  const text = properties.get(name)
  if (text === undefined) return undefined
  if (/^[+-]?\d{1,19}$/.test(text)) return Number(text)
  throw illegal(`The property ${name} is ${quote(text)}. Make it a whole number, or leave it out.`)
}
