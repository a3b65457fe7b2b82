// The calls by which a consumer says what has become of a message. Each is passed to the broker that the handle names.
import { readReceiptHandle, WHILE_RENEWED, writeReceiptHandle, type Rules } from '@skiffmq/protocol'
import { readGroup, readInvisibleMs, readTopic, type Call, type Handlers } from '../request.ts'
import type { DeadLetterRequestRead, Status } from '../schema.ts'
import { combineStatuses, OK, toStatus } from '../status.ts'
import type { Topics } from '../topics.ts'
import { brokerNameOf, type MessageHandle, type ReceiptRenewer } from './receipt-renewer.ts'

interface AckOptions {
  renewer: Pick<ReceiptRenewer, 'remove'>
  topics: Pick<Topics, 'askBroker'>
  rules: Rules
}

type AckHandlers = Handlers<'AckMessage' | 'ChangeInvisibleDuration' | 'ForwardMessageToDeadLetterQueue'>

export function createAckHandlers({ renewer, topics, rules }: AckOptions): AckHandlers {
  async function sendAck(
    handle: MessageHandle,
    call: Call,
    { deadLetter }: { deadLetter?: true } = {},
  ): Promise<Status> {
    try {
      const { group, topic, receipt } = handle
      await topics.askBroker(topic, brokerNameOf(handle), 'ack', { group, topic, receipt, deadLetter, grpc: true })
      renewer.remove(call.clientId, handle)
      return OK
    } catch (error) {
      return toStatus(error, rules)
    }
  }

  return {
    async AckMessage({ group, topic, entries: asked }, call) {
      const entries = await Promise.all(
        asked.map(async ({ messageId, receiptHandle }) => {
          const status = await sendAck(readHandle({ group, topic, receiptHandle }), call)
          return { messageId, receiptHandle, status }
        }),
      )
      return { status: combineStatuses(entries.map(({ status }) => status)), entries }
    },

    async ChangeInvisibleDuration(request, call) {
      try {
        const handle = readHandle(request)
        const receipt = readReceiptHandle(handle.receipt)
        // A push consumer calls this when its listener has failed. Without a time, the broker's schedule decides.
        const isPushFailure = receipt.invisibleTime === WHILE_RENEWED
        const invisibleTime =
          isPushFailure && rules.grpcBrokerTimesRetries
            ? undefined
            : readInvisibleMs(request.invisibleFor, 'change', rules)
        const change = { ...handle, invisibleTime, failed: isPushFailure, grpc: true }
        const terms = await topics.askBroker(handle.topic, receipt.brokerName, 'changeInvisibleTime', change)
        renewer.remove(call.clientId, handle)
        return { status: OK, receiptHandle: writeReceiptHandle({ ...receipt, ...terms }) }
      } catch (error) {
        // Java's client takes the handle from the reply even if the call has failed.
        return { status: toStatus(error, rules), receiptHandle: request.receiptHandle }
      }
    },

    async ForwardMessageToDeadLetterQueue(request, call) {
      const handle = readHandle(request)
      // This refuses text that never was a handle.
      readReceiptHandle(handle.receipt)
      const status = await sendAck(handle, call, { deadLetter: true })
      // The broker has already taken back a message whose handle has expired, and a push consumer would retry for ever.
      return { status: status.code === 'INVALID_RECEIPT_HANDLE' ? OK : status }
    },
  }
}

function readHandle({ group, topic, receiptHandle: receipt }: DeadLetterRequestRead): MessageHandle {
  return { group: readGroup(group), topic: readTopic(topic), receipt }
}
