import { encodeProperties, type NewRecord, type Properties } from '@skiffmq/protocol'
import { delay, noteDestination } from './held/wait.ts'
import type { Identity } from './identity.ts'
import { checkMessage } from './message-limits.ts'
import type { PutMessage } from './put.ts'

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
    const copy = { ...record, ...stamps, properties: encodeProperties(properties) }
    checkMessage(copy)
    return putMessage([copy], { wait, settles })
  }
}
