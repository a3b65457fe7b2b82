/** A message as an official client shows it, under the names that our own client uses. */
export interface SeenMessage {
  topic: string
  body: Buffer
  tag?: string
  keys: string[]
  /** RocketMQ's own too. */
  properties: Record<string, string>
  messageId: string
  /** These mean nothing for a reply, or for a message that its sender is deciding on. */
  queue: { brokerName: string; queueId: number }
  queueOffset: number
  storedAt: Date
  redeliveries: number
}

type Encoded = Omit<SeenMessage, 'body' | 'storedAt'> & { body: string; storedAtMs: number }

export function decodeSeen(encoded: unknown): SeenMessage {
  const { body, storedAtMs, ...rest } = encoded as Encoded
  return { ...rest, body: Buffer.from(body, 'base64'), storedAt: new Date(storedAtMs) }
}
