import type { Driver } from './driver.ts'

export interface ReadMessage {
  topic: string
  /** Already decompressed by the client. */
  body: Buffer
  tag?: string
  keys: string[]
  properties: Record<string, string>
  msgId: string
  offsetMsgId: string
  sysFlag: number
  reconsumeTimes: number
  brokerName: string
  queueId: number
  queueOffset: number
  commitLogOffset: number
}

/** Both lists are in order of broker, queue and offset. */
export interface TopicContents {
  queues: { brokerName: string; queueId: number; minOffset: number; maxOffset: number }[]
  messages: ReadMessage[]
}

type Encoded = Pick<TopicContents, 'queues'> & { messages: (Omit<ReadMessage, 'body'> & { body: string })[] }

export async function read(driver: Driver, topic: string): Promise<TopicContents> {
  const { queues, messages } = await driver.run<Encoded>('read', { group: 'peer-reader', topic })
  return { queues, messages: messages.map((message) => ({ ...message, body: Buffer.from(message.body, 'base64') })) }
}
