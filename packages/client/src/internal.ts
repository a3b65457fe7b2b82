// This entry point is for skiffmq's own packages, and is not published.
export { Inspector, type ClusterStatus, type TopicOnBroker } from './admin/inspector.ts'
export { loggerSchema, nameServerAddresses } from './connect-options.ts'
export { waitForConsumed, byQueue, readGroupLag } from './admin/group-lag.ts'
export {
  byPresence,
  ClusterCalls,
  mastersOf,
  REPORT_WAIT_MS,
  type AbsentBroker,
  type BrokerAddress,
  type KnownBrokers,
} from './routes/cluster-calls.ts'
export { fewAtATime, IF_GONE_FOR_GOOD, partialEntry, partialSchema } from './admin/every-broker.ts'
export { ANY_TIME, findAtOffset, newestOn } from './admin/find-messages.ts'
export { CONTROL_TIMEOUT_MS, ControlClient } from './admin/control-client.ts'
export {
  decodeCursor,
  encodeCursor,
  messageOfPage,
  PageBuilder,
  readPage,
  type PageRequest,
} from './admin/page-reader.ts'
export { PLAIN_PULL } from './admin/queue-cursor.ts'
export { limitReads, type InTime } from './admin/read-limit.ts'
export { describeTooFew, MESSAGES_SHOWN_MAX } from './admin/too-few-messages.ts'
export type { CountWaitingOptions } from './admin/waiting.ts'
export { checked, SkiffError } from './errors.ts'
export { CheckConnections } from './producer/check-connections.ts'
export { countDeadLetters, deadLetterQueues, eachDeadLetter } from './admin/dead-letters.ts'
export { idsSchema, redrive, redriveById } from './admin/redrive.ts'
export { checkHistoryRequest, handlingsIn, matching, waitForHandled } from './admin/history.ts'
export { checkGroupName, describeGroup } from './admin/group-admin.ts'
export { checkTopicName, topicOptionsSchema } from './admin/topic-admin.ts'
export { scanToTime } from './rocketmq-4.ts'
export { isAbsent, RouteCache, type CachedRoute, type RoutedBroker } from './routes/route-cache.ts'
