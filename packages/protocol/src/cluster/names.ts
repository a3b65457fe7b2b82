import { quote } from '../errors.ts'
import { GROUP_LENGTH_MAX, TOPIC_LENGTH_MAX } from '../limits.ts'

/** Its route tells a producer which brokers would create a topic that does not exist yet. */
export const TEMPLATE_TOPIC = 'TBW102'
/** How many queues a producer asks for when its send creates a topic. */
export const DEFAULT_TOPIC_QUEUES = 4
export const DEFAULT_CLUSTER = 'DefaultCluster'
/** The producer group under which the gateway passes on its clients' sends. */
export const GATEWAY_GROUP = 'skiffmq-gateway'
/** Tools read under this group. Apache's brokers have it from the start. */
export const TOOLS_GROUP = 'TOOLS_CONSUMER'
export const RETRY_PREFIX = '%RETRY%'
export const DEAD_LETTER_PREFIX = '%DLQ%'
export const REPLY_SUFFIX = '_REPLY_TOPIC'
export const TRACE_TOPIC = 'RMQ_SYS_TRACE_TOPIC'
/** A half message goes here when no transaction check could decide it. */
export const UNDECIDED_TOPIC = 'TRANS_CHECK_MAX_TIME_TOPIC'

const UNSENDABLE = new Set([
  TEMPLATE_TOPIC,
  'SCHEDULE_TOPIC_XXXX',
  'RMQ_SYS_TRANS_HALF_TOPIC',
  'RMQ_SYS_TRANS_OP_HALF_TOPIC',
  'RMQ_SYS_ROCKSDB_TRANS_HALF_TOPIC',
  'RMQ_SYS_ROCKSDB_TRANS_OP_HALF_TOPIC',
  UNDECIDED_TOPIC,
  'SELF_TEST_TOPIC',
  'OFFSET_MOVED_EVENT',
])

export const SYSTEM_TOPICS: ReadonlySet<string> = new Set([
  ...UNSENDABLE,
  'BenchmarkTest',
  'CHECKPOINT_TOPIC',
  TRACE_TOPIC,
])

/** RocketMQ keeps these names for itself, so they cannot be created or deleted. */
export function isSystemTopic(topic: string): boolean {
  return SYSTEM_TOPICS.has(topic) || topic.startsWith('rmq_sys_')
}

export function isRetryOrDeadLetterTopic(topic: string): boolean {
  return topic.startsWith(RETRY_PREFIX) || topic.startsWith(DEAD_LETTER_PREFIX)
}

/** Returns the group whose retry topic or dead-letter topic this is. */
export function groupOwning(topic: string): string | undefined {
  if (topic.startsWith(RETRY_PREFIX)) return topic.slice(RETRY_PREFIX.length)
  return topic.startsWith(DEAD_LETTER_PREFIX) ? topic.slice(DEAD_LETTER_PREFIX.length) : undefined
}

/** Retry, dead-letter, undecided, trace and reply topics hold what was sent to other topics, or tell of it. */
export function holdsCopies(topic: string): boolean {
  return (
    isRetryOrDeadLetterTopic(topic) || [UNDECIDED_TOPIC, TRACE_TOPIC].includes(topic) || topic.endsWith(REPLY_SUFFIX)
  )
}

/** RocketMQ retries a group's popped messages in `%RETRY%group_topic`. skiffmq has no such topics. */
export function isPopRetryTopic(topic: string, group: string): boolean {
  return topic.startsWith(`${RETRY_PREFIX}${group}_`)
}

const SYSTEM_GROUPS =
  /^(TOOLS_CONSUMER$|FILTERSRV_CONSUMER$|SELF_TEST_C_GROUP$|CID_ONS|CID_RMQ_SYS_|CID_SYS_RMQ_|CID_DefaultHeartBeat)/

/** RocketMQ has consumer groups of its own, which listings leave out. */
export function isSystemGroup(group: string): boolean {
  return SYSTEM_GROUPS.test(group)
}

/** A broker has these topics from the start, because RocketMQ's tools look for them. */
export function startupTopicNames(cluster: string, brokerName: string): string[] {
  return [cluster, brokerName, cluster + REPLY_SUFFIX]
}

// Each of the functions below returns what is wrong with a name, or undefined if it is valid.

export function reservedTopicProblem(topic: string): string | undefined {
  return UNSENDABLE.has(topic)
    ? `The topic ${quote(topic)} is reserved and takes no sends. Use another name.`
    : undefined
}

export function topicNameProblem(topic: string): string | undefined {
  return nameProblem('topic', topic, TOPIC_LENGTH_MAX)
}

export function groupNameProblem(group: string): string | undefined {
  return nameProblem('group', group, GROUP_LENGTH_MAX)
}

/** A consumer group's name must leave room for the prefix of its retry topic. */
export function consumerGroupProblem(group: string): string | undefined {
  return nameProblem('consumer group', group, TOPIC_LENGTH_MAX - RETRY_PREFIX.length)
}

export function serverNameProblem(kind: 'broker' | 'cluster', name: string): string | undefined {
  const example = kind === 'broker' ? 'broker-a' : DEFAULT_CLUSTER
  return /^\w[\w.-]{0,126}$/.test(name)
    ? undefined
    : `${quote(name)} cannot name a ${kind}. Use up to 127 ASCII letters, digits and _ . -, as in ${example}.`
}

function nameProblem(kind: string, name: string, lengthMax: number): string | undefined {
  if (name === '') return `The ${kind} name is empty. Give it a name.`
  if (name.length > lengthMax) return `The ${kind} name has ${name.length} characters; the limit is ${lengthMax}.`
  const bad = /[^\w%|-]/u.exec(name)?.[0]
  return bad && `The ${kind} name ${quote(name)} contains ${quote(bad)}. Use only ASCII letters, digits and % | _ -.`
}
