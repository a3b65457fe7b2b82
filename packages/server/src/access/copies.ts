// Retry, dead-letter, trace and reply topics hold copies of other topics' messages. Reading a copy needs the same
// rights as reading the original.
import {
  decodeProperties,
  encodeProperties,
  groupOwning,
  holdsCopies,
  Property,
  propertyIn,
  REPLY_SUFFIX,
  TRACE_TOPIC,
  UNDECIDED_TOPIC,
} from '@skiffmq/protocol'
import { subscribe, type Right } from './acl.ts'

export const EVERY_TOPIC: Right = { everyTopic: true }

/** The properties are encoded, as in a record, or by name, as in JSON. */
export interface PlacedMessage {
  topic: string
  properties: string | Readonly<Record<string, string>>
}

/**
 * Restores the namespace in the RETRY_TOPIC property of a message that a consumer sends back. Java's orderly consumer
 * leaves it out, and the copy would then fall under the grants of another topic.
 */
export function withWholeOrigin(text: string, group: string, subscribed: readonly string[]): string {
  const named = propertyIn(text, Property.RETRY_TOPIC)
  if (named === undefined || subscribed.includes(named)) return text
  const whole = group.slice(0, group.indexOf('%') + 1) + named
  return subscribed.includes(whole) ? encodeProperties(decodeProperties(text).set(Property.RETRY_TOPIC, whole)) : text
}

/** A waiting retry is listed under the topic that it came from, even when its retry topic was asked for. */
export function rightsToReadWaiting(message: PlacedMessage): Right[] {
  return [
    subscribe(message.topic),
    ...rightsToReadCopy(message),
    ...(message.topic === UNDECIDED_TOPIC ? [EVERY_TOPIC] : []),
  ]
}

/** Returns the rights needed to read this message, besides SUB on the topic that it is stored in. */
export function rightsToReadCopy({ topic, properties }: PlacedMessage): Right[] {
  const property = (name: string): string | undefined =>
    typeof properties === 'string' ? propertyIn(properties, name) : properties[name]

  /** A trace or a reply does not say which topic it is about, so a default grant cannot be trusted to cover it. */
  function rightsForSharedTopic(home: string): Right[] {
    const isReply = home.endsWith(REPLY_SUFFIX) && property(Property.REPLY_TO_CLIENT) !== undefined
    return home === TRACE_TOPIC || isReply ? [{ everyTopic: true, orOn: home }] : []
  }

  if (topic === UNDECIDED_TOPIC) {
    const origin = property(Property.REAL_TOPIC)
    return origin === undefined || holdsCopies(origin) ? [EVERY_TOPIC] : [subscribe(origin)]
  }
  if (groupOwning(topic) === undefined) return rightsForSharedTopic(topic)
  const origin = property(Property.RETRY_TOPIC)
  if (origin === undefined) return []
  // The retry of an undecided half message no longer names the topic that the message was meant for.
  return origin === UNDECIDED_TOPIC ? [EVERY_TOPIC] : [subscribe(origin), ...rightsForSharedTopic(origin)]
}
