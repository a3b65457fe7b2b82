import { encodeProperties, PROPERTIES_BYTES_MAX, Property, type NewRecord, type Properties } from '@skiffmq/protocol'
import { delay, noteDestination } from './held/wait.ts'
import type { Identity } from './identity.ts'
import { checkMessage } from './message-limits.ts'
import type { PutMessage } from './put.ts'

/** What brokers add to a message, and a consumer can do without. */
const DISPENSABLE = [
  Property.CLUSTER,
  Property.REGION,
  Property.ORIGIN_MESSAGE_ID,
  Property.REAL_TOPIC,
  Property.REAL_QUEUE_ID,
]

export type PutCopy = (
  record: NewRecord,
  properties: Properties,
  options: { delayMs?: number; settles?: number },
) => Promise<unknown>

interface Parts {
  putMessage: PutMessage
  identity: Identity
  clock: { wallMs(): number }
}

/** Stores a message that the log has already: one that fell due, was committed or was sent back. */
export function copier({ putMessage, identity, clock }: Parts): PutCopy {
  return async (record, properties, { delayMs = 0, settles }) => {
    const wait = delay(delayMs)
    if (wait) noteDestination(properties, record)
    const stamps = { storeTimestamp: clock.wallMs(), storeHost: identity.storeHost }
    const copy = { ...record, ...stamps, properties: fitted(properties) }
    checkMessage(copy)
    return putMessage([copy], { wait, settles })
  }
}

/** A message that could not be sent back would hold up its queue for ever. */
function fitted(properties: Properties): string {
  const whole = encodeProperties(properties)
  if (Buffer.byteLength(whole) <= PROPERTIES_BYTES_MAX) return whole
  for (const name of DISPENSABLE) properties.delete(name)
  return encodeProperties(properties)
}
