// This file lists the rights that each Remoting request needs under an ACL. A request that is not listed needs an admin.
// RocketMQ's own requests need the actions that RocketMQ asks for, except that reading a message always needs Sub.
import {
  commandNamed,
  decodeRecords,
  groupOwning,
  holdsCopies,
  ResponseCode,
  RETRY_PREFIX,
  TOOLS_GROUP,
  UNDECIDED_TOPIC,
  type CommandName,
  type HandledPage,
  type Payload,
  type PolicyAction,
  type ReplyOf,
  type RequestOf,
} from '@skiffmq/protocol'
import {
  inspectGroup,
  join,
  onCluster,
  onGroup,
  onTopic,
  publish,
  subscribe,
  use,
  type Need,
  type Right,
} from './acl.ts'
import { EVERY_TOPIC, rightsToReadCopy, rightsToReadWaiting, withWholeOrigin, type PlacedMessage } from './copies.ts'

/** The check asks the broker for these, because a request leaves them out or could lie about them. */
export interface AccessFacts {
  replyTopic: string | undefined
  messageAt(commitLogOffset: number): PlacedMessage | undefined
  /** Lists the topics that the group subscribes to, or did when it last had members. */
  topicsOf(group: string): string[]
  hasMembers(group: string): boolean
}

/** A name server uses this, because it has no messages and no groups. */
export const NO_FACTS: AccessFacts = {
  replyTopic: undefined,
  messageAt: () => undefined,
  topicsOf: () => [],
  hasMembers: () => false,
}

/** Consumers hand a message back by sending it to a retry or dead-letter topic, so such a send needs SUB, not PUB. */
export function needToSend(message: PlacedMessage, facts: AccessFacts): Right[] {
  const group = groupOwning(message.topic)
  return group === undefined ? [publish(message.topic)] : [...actingFor(group, facts), ...rightsToReadCopy(message)]
}

/** A group has one retry topic and one set of subscriptions, so using those needs SUB on all the group's topics. */
function actingFor(group: string, facts: AccessFacts): Right[] {
  return [join(group), ...facts.topicsOf(group).map(subscribe)]
}

function consuming({ group, topic }: { group: string; topic: string }, facts: AccessFacts): Right[] {
  const rights = topic.startsWith(RETRY_PREFIX)
    ? actingFor(topic.slice(RETRY_PREFIX.length), facts)
    : [subscribe(topic)]
  return [join(group), ...rights]
}

/** A retry topic's offsets belong to all the group's topics, so they need what consuming it does. */
function onOffsets(group: string, topic: string, facts: AccessFacts, ...actions: PolicyAction[]): Right[] {
  if (topic.startsWith(RETRY_PREFIX)) return consuming({ group, topic }, facts)
  return [onGroup(...actions)(group), onTopic(...actions)(topic)]
}

function sending({ topic, properties, batch }: RequestOf<'send'>, facts: AccessFacts): Need {
  const group = groupOwning(topic)
  // No consumer hands messages back in a batch, where each has properties of its own.
  if (group === undefined || batch) return [publish(topic)]
  return needToSend({ topic, properties: withWholeOrigin(properties, group, facts.topicsOf(group)) }, facts)
}

function readingAt(commitLogOffset: number, facts: AccessFacts): Right[] {
  const message = facts.messageAt(commitLogOffset)
  return message ? [subscribe(message.topic), ...rightsToReadCopy(message)] : []
}

/** The copies in a retry or dead-letter topic come from any topic, and so would their history. */
export function needForHistory({ topic }: { topic: string }): Need {
  return holdsCopies(topic) ? [subscribe(topic), EVERY_TOPIC] : [subscribe(topic)]
}

function needToReadHandled({ handled }: HandledPage): Need {
  const records = handled.flatMap(({ record }) => decodeRecords(Buffer.from(record, 'base64')))
  return records.flatMap((record) => [subscribe(record.topic), ...rightsToReadCopy(record)])
}

const anyAccount = (): Need => []
const pubOrSubOnTopic = ({ topic }: { topic: string }): Need => [use(topic)]
const subOnTopic = ({ topic }: { topic: string }): Need => [subscribe(topic)]
const subOnGroup = ({ group }: { group: string }): Need => [join(group)]
const [getTopic, getGroup] = [onTopic('Get'), onGroup('Get')]
const getOnTopic = ({ topic }: { topic: string }): Need => [getTopic(topic)]
const getOnCluster = (): Need => [onCluster('Get')]
const updateOnCluster = (): Need => [onCluster('Update')]
const pulling = (request: { consumerGroup: string; topic: string }, facts: AccessFacts): Need =>
  consuming({ group: request.consumerGroup, topic: request.topic }, facts)
const redriving = ({ topic }: { topic: string }, facts: AccessFacts): Need =>
  consuming({ group: TOOLS_GROUP, topic }, facts)
const locking = ({ body: { consumerGroup: group, mqSet } }: RequestOf<'lockQueues'>, facts: AccessFacts): Need => [
  join(group),
  ...[...new Set(mqSet.map(({ topic }) => topic))].flatMap((topic) => consuming({ group, topic }, facts)),
]
/** A reply is pushed to its requester whichever topic it names. */
const replying = (request: RequestOf<'send'>, facts: AccessFacts): Need => [
  publish(request.topic),
  ...ifAny(facts.replyTopic, publish),
]
const ifAny = (topic: string | undefined, right: (topic: string) => Right): Right[] =>
  topic === undefined ? [] : [right(topic)]

/** Add a row here to let accounts that are not admins make a request. */
const NEEDS: { [Name in CommandName]?: (request: RequestOf<Name>, facts: AccessFacts) => Need } = {
  send: sending,
  sendV2: sending,
  sendBatch: sending,
  sendReply: replying,
  sendReplyV2: replying,
  recall: ({ topic }) => [publish(topic)],
  endTransaction: ({ commitLogOffset, topic }, facts) =>
    ifAny(facts.messageAt(commitLogOffset)?.topic ?? topic, publish),

  pull: pulling,
  litePull: pulling,
  getGroupOffset: ({ consumerGroup, topic }, facts) => onOffsets(consumerGroup, topic, facts, 'Sub', 'Get'),
  commitOffset: ({ consumerGroup, topic }, facts) => onOffsets(consumerGroup, topic, facts, 'Sub', 'Update'),
  getRedriven: redriving,
  markRedriven: redriving,
  resetOffsets: ({ group, topic }, facts) => onOffsets(group, topic, facts, 'Update'),
  // The queues of a retry topic tell nothing, and Java's client asks for those of one that does not exist.
  getAssignment: ({ body: { consumerGroup: group, topic } }) => [
    join(group),
    ...(topic.startsWith(RETRY_PREFIX + group) ? [] : [subscribe(topic)]),
  ],
  awaitPop: consuming,
  countWaitingPops: consuming,
  peek: consuming,
  pop: consuming,
  ack: consuming,
  ackBatch: ({ body }, facts) => body.acks.flatMap(({ c: group, t: topic }) => consuming({ group, topic }, facts)),
  changeInvisibleTime: consuming,
  renewLeases: consuming,
  sendBack: ({ group, offset }, facts) => [
    ...actingFor(group, facts),
    ...readingAt(offset, facts),
    // Otherwise the caller would block its group's retries with a copy that it may not read.
    ...(facts.messageAt(offset)?.topic === UNDECIDED_TOPIC ? [EVERY_TOPIC] : []),
  ],
  // A new member takes queues from the others, and replaces their subscriptions.
  heartbeat: ({ body }, facts) =>
    body.consumerDataSet.flatMap(({ groupName: group, subscriptionDataSet }) => [
      ...(facts.hasMembers(group) ? actingFor(group, facts) : [join(group)]),
      ...subscriptionDataSet.map(({ topic }) => subscribe(topic)),
    ]),
  lockQueues: locking,
  unlockQueues: locking,
  listMembers: ({ consumerGroup }) => [inspectGroup(consumerGroup)],
  getGroupConnections: ({ consumerGroup }) => [getGroup(consumerGroup)],
  getGroupProgress: ({ consumerGroup, topic }) => [getGroup(consumerGroup), ...ifAny(topic, getTopic)],
  getGroup: ({ group }) => [getGroup(group)],
  findGroup: ({ group }) => [inspectGroup(group)],
  readLag: ({ group }) => [inspectGroup(group)],
  // The control plane also asks for SUB on the group's topics, once it knows them.
  explainGroup: subOnGroup,
  readHandled: subOnGroup,

  findByKey: subOnTopic,
  findNewest: subOnTopic,
  findOldest: subOnTopic,
  countSince: pubOrSubOnTopic,
  readTopic: subOnTopic,
  readMessages: subOnTopic,
  readWaiting: subOnTopic,
  countWaiting: subOnTopic,
  explainTopic: subOnTopic,
  getHistory: needForHistory,
  findByOffset: ({ offset }, facts) => readingAt(offset, facts),
  searchOffset: getOnTopic,
  getEarliestStoreTime: getOnTopic,
  getMaxOffset: getOnTopic,
  getMinOffset: getOnTopic,
  getTopic: getOnTopic,
  getTopicStats: getOnTopic,

  // No grant of a plain_acl.yml gives these, so there they need an admin.
  putTopic: ({ topic }) => [onTopic('Create')(topic)],
  putTopics: ({ body }) => body.topicConfigList.map(({ topicName }) => onTopic('Create')(topicName)),
  deleteTopic: ({ topic }) => [onTopic('Delete')(topic)],
  getAllTopics: () => [onTopic('List')('*')],
  putGroup: ({ body }) => [onGroup('Create')(body.groupName)],
  putGroups: ({ body }) => body.groupConfigList.map(({ groupName }) => onGroup('Create')(groupName)),
  deleteGroup: ({ groupName }) => [onGroup('Delete')(groupName)],
  getAllGroups: () => [onGroup('List')('*')],
  listTopicGroups: getOnCluster,
  readQueueIndex: getOnCluster,
  getRunningInfo: getOnCluster,
  getProducerConnections: getOnCluster,
  listProducers: getOnCluster,
  getAllProgress: getOnCluster,
  getStats: getOnCluster,
  getRuntimeInfo: getOnCluster,
  getBrokerConfig: getOnCluster,
  updateBrokerConfig: updateOnCluster,
  setRequestMode: updateOnCluster,
  getUser: getOnCluster,
  listUsers: getOnCluster,
  getAcl: getOnCluster,
  listAcls: getOnCluster,
  createUser: updateOnCluster,
  updateUser: updateOnCluster,
  deleteUser: updateOnCluster,
  createAcl: updateOnCluster,
  updateAcl: updateOnCluster,
  deleteAcl: updateOnCluster,

  proveKey: anyAccount,
  unregisterClient: anyAccount,
  checkSubscription: anyAccount,
  getClusterInfo: anyAccount,
  getClusterState: anyAccount,
  listTopics: anyAccount,
  listClusterTopics: anyAccount,
  listSystemTopics: anyAccount,
  listBrokerSystemTopics: anyAccount,
}

const finding = ({ records }: { records: Buffer }): Need => decodeRecords(records).flatMap(rightsToReadCopy)

/** These replies need further rights. Pulls and pops have side effects, so a broker checks them while it reads instead. */
const REPLY_NEEDS: { [Name in CommandName]?: (reply: ReplyOf<Name>) => Need } = {
  findByKey: finding,
  findNewest: finding,
  findOldest: finding,
  readTopic: finding,
  readMessages: ({ body }) => body.messages.flatMap(rightsToReadCopy),
  readWaiting: ({ body }) => body.messages.flatMap(rightsToReadWaiting),
  readHandled: ({ body }) => needToReadHandled(body),
  findGroup: ({ body }) => body.topics.map(use),
  getGroupConnections: ({ body }) => [...body.subscriptionTable.keys()].map(use),
  getGroupProgress: ({ body }) => [...body.offsetTable.keys()].map(({ topic }) => use(topic)),
  readLag: ({ body }) => [...new Set(body.queues.map(({ queue }) => queue.topic))].map(use),
}

const NAMES = new Map((Object.keys(NEEDS) as CommandName[]).map((name) => [commandNamed(name).code, name]))

/** Throws `Malformed` if the request cannot be decoded. */
export function needOf(request: Payload, facts: AccessFacts): Need {
  const name = NAMES.get(request.code)
  return name === undefined ? 'admin' : needNamed(name, commandNamed(name).decodeRequest(request), facts)
}

export function hasReplyNeed(code: number): boolean {
  const name = NAMES.get(code)
  return name !== undefined && name in REPLY_NEEDS
}

export function needOfReply(reply: Payload, request: Payload): Need {
  const name = NAMES.get(request.code)
  if (name === undefined || reply.code !== ResponseCode.SUCCESS) return []
  return replyNeedNamed(name, commandNamed(name).decodeReply(reply))
}

function needNamed<Name extends CommandName>(name: Name, request: RequestOf<Name>, facts: AccessFacts): Need {
  return NEEDS[name]?.(request, facts) ?? 'admin'
}

/** The HTTP routes that give the same answers ask this too. */
export function replyNeedNamed<Name extends CommandName>(name: Name, reply: ReplyOf<Name>): Need {
  return REPLY_NEEDS[name]?.(reply) ?? []
}
