// Says for each request of the command table what a slave does with it, and what a sync master waits for.
import { ResponseCode, type CommandName, type RequestOf, type Rules } from '@skiffmq/protocol'
import type { Handlers } from '@skiffmq/remoting'
import type { Logger } from '@skiffmq/runtime'
import type { Store } from '@skiffmq/store'
import type { Members } from '../groups/members.ts'
import type { LinkEnd } from '../replication/link.ts'
import { checkLogIsWhole, slaveRefusal } from '../replication/slave-refusals.ts'
import type { SyncWaits } from '../replication/sync-waits.ts'

// prettier-ignore
const REQUESTS = {
  /** A slave serves these as a master does. */
  served: [
    'heartbeat', 'unregisterClient', 'leaveGrpcMember', 'listMembers', 'checkSubscription', 'lockQueues', 'unlockQueues',
    'getAssignment', 'countWaitingPops', 'getGroupConnections', 'getProducerConnections', 'listProducers', 'getRunningInfo',
    'getTopic', 'getAllTopics', 'listBrokerSystemTopics', 'getGroup', 'findGroup', 'getAllGroups', 'listTopicGroups',
    'getUser', 'listUsers', 'getAcl', 'listAcls', 'fetchAcl', 'proveKey', 'getBrokerConfig', 'updateBrokerConfig',
    'getRuntimeInfo', 'getStats', 'getTraffic', 'getHaStatus', 'getCondition', 'describeLog', 'exchangeTerms',
    'getLostHistory', 'readBrokerHandled', 'keepNotes', 'getNotes',
  ],
  /** These give messages or offsets, so it serves them only once it has caught up. */
  reads: [
    'pull', 'litePull', 'peek', 'consumeDirectly', 'commitOffset', 'getGroupOffset', 'getRedriven',
    'getMinOffset', 'getMaxOffset', 'searchOffset', 'getEarliestStoreTime', 'readQueueIndex',
    'getTopicStats', 'getTopicSizes', 'getGroupProgress', 'getAllProgress',
    'findByKey', 'findByOffset', 'findNewest', 'findOldest', 'countSince', 'readTopic', 'findWaiting', 'tallyWaiting',
    'getBrokerHistory', 'getGroupFacts', 'getTopicFacts',
  ],
  /** The `Sender`'s `MsgCheck` refuses these, or it waits for a slave, as for a send over HTTP. */
  sends: ['send', 'sendV2', 'sendBatch', 'sendReply', 'sendReplyV2'],
  sendBacks: ['sendBack'],
  verdicts: ['endTransaction'],
  recalls: ['recall'],
  pops: ['pop', 'awaitPop', 'ack', 'ackBatch', 'changeInvisibleTime'],
  /** Only a gateway sends these. */
  gatewayRequests: ['renewLeases', 'joinGrpcMember'],
  resets: ['resetOffsets'],
  groupDeletions: ['deleteGroup'],
  changes: ['putTopic', 'putTopics', 'provideTopic', 'deleteTopic', 'putGroup', 'putGroups', 'markRedriven', 'setRequestMode'],
  userChanges: ['createUser', 'updateUser', 'deleteUser', 'createAcl', 'updateAcl', 'deleteAcl'],
  /** Only a master has a use for these. Whoever is refused tries again, and so reaches one. */
  reports: ['keepSlaveReads', 'keepRefusal'],
  /** These go to a name server, a client or a master, or over a link. A slave's port answers them as unsupported. */
  unsupported: [
    'registerBroker', 'unregisterBroker', 'queryDataVersion', 'brokerHeartbeat', 'getRoute', 'deleteRoute', 'getClusterInfo',
    'listTopics', 'listClusterTopics', 'listSystemTopics', 'wipeWritePerm', 'addWritePerm', 'putKv', 'getKv', 'deleteKv', 'listKv',
    'controlBroker', 'controlSlave', 'controlNameServer', 'controlGroup', 'reset', 'advance-time', 'retry-delays',
    'getClusterState', 'readMessages', 'readLag', 'readWaiting', 'countWaiting', 'getHistory', 'readHandled',
    'explainGroup', 'explainTopic', 'getRequirements',
    'offerControl', 'applyAction', 'syncGroupFaults', 'fetchGroupFaults', 'requestHit', 'claimChaos', 'requestRebalance',
    'rebalanceStep', 'registerNow', 'followLog', 'reportLostLog', 'slaveHeartbeat', 'copyLog', 'copyConfig',
    'checkTransaction', 'pushReply', 'membersChanged', 'offsetsReset',
  ],
} as const satisfies Record<string, readonly CommandName[]>

type Kind = keyof typeof REQUESTS
type Unlisted = Exclude<CommandName, (typeof REQUESTS)[Kind][number]>
type Handler = (...request: unknown[]) => unknown

interface Parts {
  name: string
  rules: Rules
  store: Pick<Store, 'slaveLog'>
  link: Pick<LinkEnd, 'status'>
  syncWaits: Pick<SyncWaits, 'waitBriefly' | 'confirm' | 'confirmRetry'>
  members: Pick<Members, 'isBroadcast'>
  logger: Logger
}

/** Makes a master's or a slave's handlers from the plain ones. A request that the rules leave out stays unsupported. */
export function forRole<Caller>(plain: Handlers<Caller>, parts: Parts): Handlers<Caller> {
  // If the compiler names a missing property here, add that request to one of the lists of `REQUESTS`.
  // eslint-disable-next-line @typescript-eslint/no-generated-empty-object-type -- It is empty while every request is listed.
  const lists: Record<Kind, readonly CommandName[]> = REQUESTS satisfies Record<Unlisted, unknown>
  const handlers: Record<string, Handler> = {}
  for (const kind of Object.keys(lists) as Kind[]) {
    for (const request of lists[kind]) {
      const handler = plain[request] as Handler | undefined
      const own =
        handler &&
        (parts.store.slaveLog ? slaveHandler(parts, kind, request, handler) : masterHandler(parts, kind, handler))
      if (own) handlers[request] = own
    }
  }
  return handlers
}

function masterHandler({ rules, members, syncWaits }: Parts, kind: Kind, handler: Handler): Handler {
  /** The handler must return its reply, since one that went through its `Responder` would not be held. */
  function followedBy(wait: (request: unknown) => unknown): Handler {
    return async (...given) => {
      const reply = await handler(...given)
      await wait(given[0])
      return reply
    }
  }
  switch (kind) {
    case 'sendBacks':
      return (...given) => syncWaits.confirmRetry(() => handler(...given))
    case 'verdicts':
      // If a promotion undoes the verdict, the new master asks the producer for it again.
      return followedBy(() => syncWaits.waitBriefly())
    case 'recalls':
      return followedBy(() => syncWaits.confirm('recall'))
    case 'resets':
      // A reset that only tells the members where to go stores nothing.
      return followedBy((request) => {
        const { group } = request as RequestOf<'resetOffsets'>
        return rules.useServerSideResetOffset && !members.isBroadcast(group) && syncWaits.confirm('reset')
      })
    case 'groupDeletions':
      // The name servers pass a deletion for the whole cluster on to a promoted slave.
      return followedBy(
        (request) => (request as RequestOf<'deleteGroup'>).everywhere === true || syncWaits.confirm('deletion'),
      )
    default:
      return handler
  }
}

function slaveHandler(parts: Parts, kind: Kind, request: CommandName, handler: Handler): Handler | undefined {
  const { name, rules, store, link, logger } = parts
  const { SYSTEM_ERROR, SYSTEM_BUSY, SERVICE_NOT_AVAILABLE, SLAVE_NOT_AVAILABLE } = ResponseCode
  function refuse(code: number, what: string): never {
    throw slaveRefusal(name, code, what)
  }
  switch (kind) {
    case 'served':
    case 'sends':
      return handler
    case 'reads':
      return (...given) => {
        checkLogIsWhole(name, store)
        return handler(...given)
      }
    case 'sendBacks':
      return () => refuse(rules.slaveRejectsRequests ? SYSTEM_BUSY : SYSTEM_ERROR, 'takes no message back')
    case 'verdicts':
      return () => refuse(SLAVE_NOT_AVAILABLE, 'ends no transaction')
    case 'recalls':
      // As in RocketMQ, the refusal of a broker that has recalls turned off comes first.
      return (...given) =>
        rules.recallMessageEnable ? refuse(SLAVE_NOT_AVAILABLE, 'recalls no message') : handler(...given)
    case 'pops':
      // The code tells a gateway to look for the master, and not to pass the refusal on to its client.
      return (asked) =>
        refuse((asked as { grpc?: boolean }).grpc ? SERVICE_NOT_AVAILABLE : SYSTEM_ERROR, 'serves no pops')
    case 'gatewayRequests':
      return () => refuse(SERVICE_NOT_AVAILABLE, 'serves no pops')
    case 'resets':
    case 'groupDeletions':
    case 'changes':
      return () => refuse(SYSTEM_ERROR, 'takes changes only from its master')
    case 'userChanges':
      // For a whole cluster, mqadmin sends these to masters and slaves in any order, and stops at the first refusal.
      return () => {
        if (!link.status().isLinked) refuse(SYSTEM_ERROR, 'takes users only from its master')
        logger.warn(
          {},
          `Ignored ${request}. A slave copies its users, so the change counts only if its master gets it too.`,
        )
      }
    case 'reports':
      return () => refuse(SYSTEM_ERROR, 'keeps no reports')
    case 'unsupported':
      return undefined
  }
}
