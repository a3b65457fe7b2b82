import { javaHash, messageOf, type Queue } from '@skiffmq/protocol'
import { SkiffError } from '../errors.ts'
import type { Message, SendOptions } from './types.ts'

/** Names the one queue that a send may go to. Undefined if the topic has none to choose from. */
export type Pin = (queues: readonly Queue[]) => Queue | undefined

export function pinOf({ queue, selectQueue, orderingKey }: SendOptions, message: Message): Pin | undefined {
  if (queue?.topic !== undefined && queue.topic !== message.topic) {
    throw new SkiffError(
      'INVALID_OPTION',
      `The queue is not one of ${message.topic}. Give a queue of the message's topic.`,
    )
  }
  if (queue) return () => ({ topic: message.topic, brokerName: queue.brokerName, queueId: queue.queueId })
  // As Java's SelectMessageQueueByHash does it, so that producers in both languages agree.
  if (orderingKey !== undefined) return (queues) => queues[Math.abs(javaHash(orderingKey) % queues.length)]
  if (!selectQueue) return undefined

  return (queues) => {
    if (queues.length === 0) return undefined
    let selected: Queue | undefined
    try {
      selected = selectQueue(queues, message)
    } catch (cause) {
      throw new SkiffError('INVALID_OPTION', `selectQueue threw: ${messageOf(cause)}`, { cause })
    }
    const found = queues.find((each) => each.brokerName === selected?.brokerName && each.queueId === selected.queueId)
    if (!found)
      throw new SkiffError('INVALID_OPTION', `selectQueue must return one of the ${queues.length} queues it is given.`)
    return found
  }
}
