import { Producer, type ProducerOptions } from '@skiffmq/client'
import { ClusterCalls, nameServerAddresses } from '@skiffmq/client/internal'
import { GATEWAY_GROUP, BODY_BYTES_MAX, LENIENT_RULES, type RequirementNote, type Rules } from '@skiffmq/protocol'
import type { Clock, Logger } from '@skiffmq/runtime'
import type { ServerSecurity, SocketServer } from '@skiffmq/server'
import { createAckHandlers } from './consuming/acks.ts'
import { Membership } from './consuming/membership.ts'
import { ReceiptRenewer } from './consuming/receipt-renewer.ts'
import { Receiver } from './consuming/receiver.ts'
import { createGrpcServer } from './grpc-server.ts'
import { GatewayNotes } from './notes.ts'
import { MessageLocations } from './producing/message-locations.ts'
import { createRecallHandler } from './producing/recall.ts'
import { createRefusalKeeper } from './producing/refusals.ts'
import { createSendHandler } from './producing/send.ts'
import { Transactions } from './producing/transactions.ts'
import { createRouteHandlers } from './routes.ts'
import { Sessions } from './sessions.ts'
import { getClientSettings } from './settings.ts'
import { OK } from './status.ts'
import { PROXY_ROUTE_MS, Topics } from './topics.ts'

/** This is under the 3 s that clients give a call, so that they learn why it failed. */
const CALL_TIMEOUT_MS = 2500
/** This is a third of the time after which a broker ends a lease that has not been renewed. */
const RENEW_PERIOD_MS = 10_000
/** RocketMQ's proxy takes the queues in turn, makes one attempt, and keeps its route after a failure. */
const WITHOUT_FAILOVER: ProducerOptions = {
  selection: 'round-robin',
  retries: 0,
  hedge: false,
  probe: false,
  refreshOnFailure: false,
  routePollMs: PROXY_ROUTE_MS,
}

export interface GatewayOptions extends Pick<ServerSecurity, 'acl' | 'credentials'> {
  nameServer: string | readonly string[] | undefined
  rules?: Rules | undefined
  clock: Clock
  logger: Logger
}

export interface Gateway extends SocketServer {
  /** Call this after a reset of the cluster, so that the next test does not avoid brokers that failed earlier. */
  forgetFaults(): Promise<void>
  /** Lists the notes of requirements that no broker has taken yet. */
  listUnsentNotes(): RequirementNote[]
}

/** Serves RocketMQ 5's gRPC on the sockets that it is given, as RocketMQ's proxy does. It stores nothing. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { nameServer, acl, credentials, rules = LENIENT_RULES, clock, logger } = options
  const nameServers = nameServerAddresses(nameServer)
  const calls = new ClusterCalls({ nameServer, credentials, timeoutMs: CALL_TIMEOUT_MS }, clock)
  const locations = new MessageLocations()
  const producer = await Producer.connect(
    {
      nameServer,
      credentials,
      group: GATEWAY_GROUP,
      hooks: locations.hooks,
      logger,
      // As in RocketMQ, a broker's `maxMessageSize` applies to the body that the client sent.
      compressFromBytes: Infinity,
      // This also limits a whole batch, which a lowered `maxMessageSize` of the proxy does not.
      maxBodyBytes: Math.max(BODY_BYTES_MAX, rules.proxyMaxMessageSize ?? 0),
      ...(rules.grpcFailsOver ? { faultTable: '5.x' } : WITHOUT_FAILOVER),
    },
    { clock, groupOf: (topic) => topic },
  )
  const topics = new Topics({ calls, rules, clock })
  const notes = new GatewayNotes({ topics, calls, rules, clock })
  const renewer = new ReceiptRenewer({ topics, clock })
  const membership = new Membership({ calls, clock })
  const receiver = new Receiver({ topics, renewer, membership, notes, calls, rules, clock })
  const sessions: Sessions = new Sessions({
    getSettings: (requested) => getClientSettings(requested, { topics, calls, rules }),
    onProducerTopicsChange: (names) => transactions.setProducerTopics(names),
    onJoin: (session, requested) => membership.onSettings(session, requested),
    onLeave(clientId) {
      void membership.leave(clientId, { isTerminated: false })
      receiver.cancelReceives(clientId)
      renewer.releaseAll(clientId)
    },
    clock,
  })
  const transactions = new Transactions({
    nameServers,
    credentials,
    topics,
    locations,
    sessions,
    calls,
    rules,
    clock,
    logger,
  })

  const server = createGrpcServer({
    handlers: {
      Heartbeat(_, { clientId }) {
        renewer.onHeartbeat(clientId)
        membership.onHeartbeat(clientId)
        return { status: OK }
      },
      async NotifyClientTermination(_, { clientId }) {
        const leaving = membership.leave(clientId, { isTerminated: true })
        sessions.leave(clientId)
        await leaving
        return { status: OK }
      },
      ...createRouteHandlers({ topics, producer, sessions, rules, clock }),
      SendMessage: createSendHandler({ producer, topics, locations, sessions, notes, rules, clock }),
      RecallMessage: createRecallHandler({ topics, locations, rules }),
      EndTransaction: (request) => transactions.end(request),
      ...createAckHandlers({ renewer, topics, rules }),
    },
    receiver,
    sessions,
    keepRefusal: createRefusalKeeper(calls),
    acl,
    rules,
    clock,
    logger,
  })
  const stopTimer = clock.every(RENEW_PERIOD_MS, () => {
    renewer.renewAll()
    receiver.removeIdleSubscriptions()
  })

  let closing: Promise<void> | undefined
  async function close(): Promise<void> {
    stopTimer()
    notes.close()
    membership.close()
    sessions.close()
    receiver.close()
    await Promise.all([server.close(), calls.close(), transactions.close(), producer.close()])
  }
  return {
    accept: (socket, caller, memoryLimit) => server.accept(socket, caller, memoryLimit),
    forgetFaults: () => producer.forgetFaults(),
    listUnsentNotes: () => notes.listUnsent(),
    close: () => (closing ??= close()),
  }
}
