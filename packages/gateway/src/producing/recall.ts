import {
  readRecallHandle,
  refusalCode,
  ResponseCode,
  writeRecallHandle,
  type RecallHandle,
  type Rules,
} from '@skiffmq/protocol'
import { readTopic, type Handler } from '../request.ts'
import { OK, StatusError } from '../status.ts'
import { checkType, type Topics } from '../topics.ts'
import { rejectionReasons, unconfirmedError, type MessageLocations } from './message-locations.ts'

/** RocketMQ's handles name one broker. Ours may name several, joined by this, which no broker's name contains. */
const NAME_SEPARATOR = ','
/** This is far more than the attempts of one send. Each name that is not in the route costs a look-up. */
const NAMES_MAX = 100
/** The recall is too late, or recalls are off. Repeating it would not help. */
const FINAL_CODES: unknown[] = [ResponseCode.ILLEGAL_OPERATION, ResponseCode.NO_PERMISSION]

interface RecallOptions {
  topics: Pick<Topics, 'withTopic' | 'askBroker'>
  locations: Pick<MessageLocations, 'findBrokers'>
  rules: Rules
}

/** A recall succeeds only once no copy of the message can be delivered. */
export function createRecallHandler({ topics, locations, rules }: RecallOptions): Handler<'RecallMessage'> {
  return async (request) => {
    const topic = readTopic(request.topic)
    const { brokers } = await topics.withTopic(topic, (found) => checkType(topic, found, 'DELAY', rules))
    const handle = readRecallHandle(request.recallHandle, topic)
    const { messageId } = handle
    const named = handle.brokerName.split(NAME_SEPARATOR, NAMES_MAX + 1)
    if (named.length > NAMES_MAX)
      throw new StatusError(
        'BAD_REQUEST',
        `The recall handle names over ${NAMES_MAX} brokers. Pass the one that the send returned.`,
      )
    const holders = new Set([...named, ...locations.findBrokers(topic, messageId)])

    const recallOn = (brokerName: string): Promise<unknown> =>
      topics.askBroker(topic, brokerName, 'recall', {
        topic,
        recallHandle: writeRecallHandle({ ...handle, brokerName }),
      })

    // A failed send through another gateway may have left a copy that this one does not know of.
    for (const { brokerName } of brokers) if (!holders.has(brokerName)) recallOn(brokerName).catch(() => undefined)

    const errors = rejectionReasons(await Promise.allSettled([...holders].map(recallOn)))
    if (errors.length === 0) return { status: OK, messageId }
    const final = errors.find((error) => FINAL_CODES.includes(refusalCode(error)))
    throw final instanceof Error ? final : unconfirmedError('recall', errors, 'Recall it again.')
  }
}

/** The handle names every broker that may hold a copy, so that any gateway can recall it, also after a restart. */
export function createRecallHandle(message: Omit<RecallHandle, 'brokerName'>, brokerNames: readonly string[]): string {
  return writeRecallHandle({ ...message, brokerName: brokerNames.join(NAME_SEPARATOR) })
}
