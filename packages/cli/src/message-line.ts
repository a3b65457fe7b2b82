import { bodyToText, type StoredMessage } from '@skiffmq/protocol'

/** A message on one line. It is not safe for a terminal until it has been through `printable`. */
export function messageLine({ queue, queueOffset, tag, keys, body, compression }: StoredMessage): string {
  const { body: text, encoding } = bodyToText(body)
  const labels = [
    tag && `tag=${tag}`,
    keys.length > 0 && `keys=${keys.join(',')}`,
    compression,
    encoding !== 'utf8' && encoding,
  ]
  const shown = labels.filter((label) => typeof label === 'string').join(' ')
  return `${queue.brokerName} queue ${queue.queueId} offset ${queueOffset}${shown && ` [${shown}]`}  ${text}`
}
