import {
  batchBytes,
  BODY_BYTES_MAX,
  CHAR_BYTES_MAX,
  decodeProperties,
  isDelayed,
  isTransactionPrepared,
  PROPERTIES_BYTES_MAX,
  Refusal,
  ResponseCode,
  RETRY_PREFIX,
  type MessageContent,
} from '@skiffmq/protocol'

export function checkMessage({ body, properties }: MessageContent): void {
  if (body.length > BODY_BYTES_MAX) {
    throw illegal(`The body has ${body.length} bytes; the limit is ${BODY_BYTES_MAX}. Split it, or send a reference.`)
  }
  const propertyBytes = CHAR_BYTES_MAX * properties.length > PROPERTIES_BYTES_MAX ? Buffer.byteLength(properties) : 0
  if (propertyBytes > PROPERTIES_BYTES_MAX) {
    const size = `With those that the broker adds, the properties take ${propertyBytes} bytes`
    throw illegal(`${size}; the limit is ${PROPERTIES_BYTES_MAX}. Move large values into the body.`)
  }
}

export function checkBatch(topic: string, messages: readonly MessageContent[]): void {
  if (messages.length === 0) throw illegal('The batch is empty. Put at least one message in it.')
  if (topic.startsWith(RETRY_PREFIX)) throw illegal('A batch cannot go to a retry topic. Send the messages one by one.')
  const labels = messages.map(({ properties }) => decodeProperties(properties))
  if (labels.some(isDelayed)) throw illegal('A batch cannot hold a delayed message. Send that one by itself.')
  if (labels.some(isTransactionPrepared))
    throw illegal('A batch cannot hold a transactional message. Send that one by itself.')
  const bytes = batchBytes(messages)
  if (bytes > BODY_BYTES_MAX) throw illegal(`The batch has ${bytes} bytes; the limit is ${BODY_BYTES_MAX}. Split it.`)
}

export function illegal(remark: string): Refusal {
  return new Refusal(ResponseCode.MESSAGE_ILLEGAL, remark)
}
