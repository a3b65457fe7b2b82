import {
  addressOf,
  decodeBatch,
  decodeProperties,
  DEFAULT_REGION,
  encodeProperties,
  formatAddress,
  GATEWAY_GROUP,
  groupOwning,
  messageOf,
  OUR_LANGUAGE,
  Property,
  propertyIn,
  quote,
  Refusal,
  ResponseCode,
  type MessageContent,
  type ReplyOf,
  type RequestOf,
  type Rules,
} from '@skiffmq/protocol'
import { LATER, type Handlers } from '@skiffmq/remoting'
import { promised, type Responder } from '@skiffmq/runtime'
import { withWholeOrigin, type AccessFacts, type RemotingCaller } from '@skiffmq/server'
import { withRequesterAccount, type Producers } from '../clients/producers.ts'
import type { Recalls } from '../delay/recall.ts'
import type { Events } from '../events.ts'
import type { Transactions } from '../transaction/transactions.ts'
import type { Identity } from '../identity.ts'
import { illegal } from '../put/message-limits.ts'
import { levelOf } from '../put/waits.ts'
import type { Sender, Sent } from '../send/sender.ts'
import { reportRefused } from './history.ts'

const PUSH_TIMEOUT_MS = 10_000

interface Parts {
  identity: Identity
  rules: Rules
  sender: Sender
  recalls: Pick<Recalls, 'recall'>
  producers: Pick<Producers, 'recordSend' | 'requester'>
  transactions: Pick<Transactions, 'end'>
  facts: Pick<AccessFacts, 'topicsOf'>
  events: Events
  clock: { wallMs(): number }
}

/** Handles the requests of producers. */
export function sendHandlers({
  identity,
  rules,
  sender,
  recalls,
  producers,
  transactions,
  facts,
  events,
  clock,
}: Parts): Handlers<RemotingCaller> {
  function onSend(
    request: RequestOf<'send'>,
    caller: RemotingCaller,
    responder: Responder<ReplyOf<'send'>>,
  ): typeof LATER {
    let { properties } = request
    const group = groupOwning(request.topic)
    if (group !== undefined) {
      // A consumer is sending a message back, so its properties describe the original producer and not the caller.
      properties = withWholeOrigin(properties, group, facts.topicsOf(group))
    } else if (request.producerGroup !== GATEWAY_GROUP) {
      // A gateway is left out, since it sends a heartbeat whenever it has a client that can be asked.
      producers.recordSend(properties, caller)
      properties = withRequesterAccount(properties, caller)
    }
    const answer: Responder<Sent> = {
      reply: (sent) => responder.reply(toReply(rules, request, sent)),
      fail: (error) => responder.fail(error),
    }
    // Java retries only some kinds of send, which look alike on the wire. A gateway retries only if it fails over.
    const isRetried =
      caller.connection.peer.language === OUR_LANGUAGE.name &&
      !responder.isOneway &&
      (rules.grpcFailsOver === true || request.producerGroup !== GATEWAY_GROUP)
    sender.send(request, messagesIn(request, properties, events), caller, answer, isRetried)
    return LATER
  }

  /** In request-reply messaging, the reply is stored like any message and also pushed to the producer that asked. */
  async function onReply(request: RequestOf<'send'>, caller: RemotingCaller): Promise<ReplyOf<'send'>> {
    const messages = messagesIn(request, request.properties, events)
    const sent = await promised<Sent>((responder) => sender.send(request, messages, caller, responder))
    const properties = decodeProperties(request.properties)
    const clientId = properties.get(Property.REPLY_TO_CLIENT) ?? ''
    const bornHost = formatAddress(addressOf(caller.host))
    const storeHost = formatAddress(addressOf(identity.storeHost))
    const storeTimestamp = clock.wallMs()
    const pushed = encodeProperties(properties.set(Property.PUSH_REPLY_TIME, String(storeTimestamp)))
    try {
      const requester = producers.requester(clientId)
      if (!requester) throw new Error(`it is not connected to ${identity.name}. It may have stopped.`)
      await requester.connection.call(
        'pushReply',
        { ...request, properties: pushed, bornHost, storeHost, storeTimestamp },
        PUSH_TIMEOUT_MS,
      )
    } catch (error) {
      throw new Refusal(ResponseCode.SYSTEM_ERROR, `The reply did not reach ${quote(clientId)}: ${messageOf(error)}`)
    }
    return { ...toReply(rules, request, sent), transactionId: undefined }
  }

  return {
    send: onSend,
    sendV2: onSend,
    sendBatch: onSend,
    sendReply: onReply,
    sendReplyV2: onReply,
    endTransaction: (request) => transactions.end(request),
    recall: async ({ topic, recallHandle }) => ({
      msgId: await recalls.recall(topic, recallHandle),
      region: DEFAULT_REGION,
    }),
  }
}

function toReply(rules: Rules, request: RequestOf<'send'>, sent: Sent): ReplyOf<'send'> {
  return {
    status: sent.status,
    offsetMessageId: sent.offsetMessageId,
    queueId: sent.queue.queueId,
    queueOffset: sent.queueOffset,
    region: DEFAULT_REGION,
    traceOn: rules.traceOn,
    transactionId: rules.repliesWithTransactionId ? uniqueIdOf(request, sent) : undefined,
    recallHandle: sent.recallHandle,
  }
}

/** A batch has an id of its own, beside those of its messages. */
function uniqueIdOf({ batch, properties }: RequestOf<'send'>, { messageId }: Sent): string | undefined {
  return batch ? propertyIn(properties, Property.UNIQUE_ID) : messageId
}

function messagesIn(request: RequestOf<'send'>, properties: string, events: Events): MessageContent[] {
  const { batch, flag, body } = request
  if (!batch) return [{ flag, body, properties }]
  if (levelOf(decodeProperties(properties)) > 0) {
    const refusal = illegal('A batch cannot be delayed. Send the messages one by one.')
    reportRefused(events, request, refusal)
    throw refusal
  }
  try {
    return decodeBatch(body)
  } catch (error) {
    throw illegal(`The batch is malformed, and nothing of it was stored: ${messageOf(error)}.`)
  }
}
