import {
  batchBytes,
  CHAR_BYTES_MAX,
  decodeProperties,
  DELIVERABLE_BYTES_MAX,
  encodeProperties,
  isDelayed,
  isRetryOrDeadLetterTopic,
  isTransactionPrepared,
  PROPERTIES_BYTES_MAX,
  Property,
  Refusal,
  removeDelayAndTransaction,
  ResponseCode,
  RETRY_PREFIX,
  TOPIC_LENGTH_MAX,
  type MessageContent,
  type Properties,
  type Rules,
} from '@skiffmq/protocol'

/** Brokers and consumers add these properties to a message, and its next consumer can do without them. */
const DISPENSABLE = [
  Property.CLUSTER,
  Property.REGION,
  Property.DELAY_LEVEL,
  Property.TRANSACTION_CHECKS,
  Property.ORIGIN_MESSAGE_ID,
  Property.REAL_TOPIC,
  Property.REAL_QUEUE_ID,
  Property.RECONSUME_TIMES,
  Property.MAX_RECONSUME_TIMES,
  'MIN_OFFSET',
  'MAX_OFFSET',
  'CONSUME_START_TIME',
]
/** The reply to a batch lists every id, and must fit in a frame too. */
const BATCH_COUNT_MAX = 200_000
/** This includes the two separators that end the property's name and its value. */
const RETRY_TOPIC_BYTES_MAX = Property.RETRY_TOPIC.length + TOPIC_LENGTH_MAX + 2

export function checkSize(what: 'body' | 'batch', bytes: number, maxMessageSize: number): void {
  const limit = Math.min(maxMessageSize, DELIVERABLE_BYTES_MAX)
  if (bytes <= limit) return
  const remedy = bytes > DELIVERABLE_BYTES_MAX ? 'send a reference' : 'raise maxMessageSize'
  throw illegal(`The ${what} has ${bytes} bytes; the limit is ${limit}. Split it, or ${remedy}.`)
}

export function checkProperties({ properties }: MessageContent): void {
  const propertyBytes = CHAR_BYTES_MAX * properties.length > PROPERTIES_BYTES_MAX ? Buffer.byteLength(properties) : 0
  if (propertyBytes > PROPERTIES_BYTES_MAX) {
    const size = `With those that the broker adds, the properties take ${propertyBytes} bytes`
    throw illegal(`${size}; the limit is ${PROPERTIES_BYTES_MAX}. Move large values into the body.`)
  }
}

/** A message that could not be sent back would hold up its queue for ever, so it must leave room for `RETRY_TOPIC`. */
export function checkRoomForRetry(topic: string, { properties: encoded }: MessageContent): void {
  if (CHAR_BYTES_MAX * encoded.length + RETRY_TOPIC_BYTES_MAX <= PROPERTIES_BYTES_MAX) return
  const properties = decodeProperties(encoded)
  removeDelayAndTransaction(properties)
  if (!isRetryOrDeadLetterTopic(topic) || !properties.has(Property.RETRY_TOPIC))
    properties.set(Property.RETRY_TOPIC, topic)
  const excess = Buffer.byteLength(encodeToFit(properties)) - PROPERTIES_BYTES_MAX
  if (excess <= 0) return
  const problem = `The properties are ${excess} bytes too long to leave room for the topic's name, which a retry adds`
  throw illegal(`${problem}. Move large values into the body.`)
}

/** Encodes the properties of a retry or another copy, without the dispensable ones if it would not fit otherwise. */
export function encodeToFit(properties: Properties): string {
  const whole = encodeProperties(properties)
  if (Buffer.byteLength(whole) <= PROPERTIES_BYTES_MAX) return whole
  for (const name of DISPENSABLE) properties.delete(name)
  return encodeProperties(properties)
}

export function checkBatch(rules: Rules, topic: string, messages: readonly MessageContent[]): void {
  if (messages.length === 0) throw illegal('The batch is empty. Put at least one message in it.')
  if (messages.length > BATCH_COUNT_MAX) throw illegal(`The batch has over ${BATCH_COUNT_MAX} messages. Split it.`)
  if (topic.startsWith(RETRY_PREFIX)) throw illegal('A batch cannot go to a retry topic. Send the messages one by one.')
  const labels = messages.map(({ properties }) => decodeProperties(properties))
  const hasLevel = (properties: Properties): boolean => Number(properties.get(Property.DELAY_LEVEL)) > 0
  if (labels.some(rules.timerWheelEnable === undefined ? hasLevel : isDelayed))
    throw illegal('A batch cannot hold a delayed message. Send that one by itself.')
  if (labels.some(isTransactionPrepared))
    throw illegal('A batch cannot hold a transactional message. Send that one by itself.')
  checkSize('batch', batchBytes(messages), rules.maxMessageSize)
}

export function illegal(remark: string): Refusal {
  return new Refusal(ResponseCode.MESSAGE_ILLEGAL, remark)
}
