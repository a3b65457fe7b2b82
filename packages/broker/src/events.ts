import type { MessageContent, MessageRecord, NewRecord, ReliedOnRule, Use } from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { EventSink } from '@skiffmq/runtime'
import type { Caller } from '@skiffmq/server'
import type { Filter, GroupQueue, StoreEvents } from '@skiffmq/store'

export interface ReceivedSend {
  producerGroup: string
  topic: string
  messages: readonly MessageContent[]
  caller: Caller
  startedAtMs: number
}

/** Who is fetching messages for a group, and through which filter. */
export interface Fetch {
  /** A pull has a connection, and a pop a client id. */
  connection?: Connection | undefined
  clientId?: string | undefined
  filter: Filter | undefined
  expression: string
  /** A consumer that pulls compares the tags again, with this expression. */
  ownTags?: string | undefined
}

/** The fault that has caused something, by the name of its command. The seed is there if the chaos switch picked it. */
export interface Cause {
  fault: string
  seed?: number | string | undefined
}

/** What a fault has acted on. A range of a queue includes `from`, and ends before `to`. */
export type FaultTarget =
  /** The send is about to be delayed, refused, or stored with a wrong or lost reply. */
  | { kind: 'send'; topic: string; messages: readonly MessageContent[] }
  /** The commit or rollback of this half message is lost. */
  | { kind: 'verdict'; record: MessageRecord }
  /** The group's next delivery of these messages is a repeat, or is late, because of the fault. */
  | { kind: 'delivery'; queue: GroupQueue; from: number; to: number }
  /** The group has handled these messages, and its acknowledgement, or the commit on this connection, is lost. */
  | { kind: 'ack'; queue: GroupQueue; from: number; to: number; connection?: Connection }

/**
 * Everything that the parts of a broker report, with the arguments of each event. wiring/listeners.ts,
 * wiring/replicating.ts and history/listen.ts say who listens.
 */
export interface BrokerEvents extends StoreEvents {
  sendAccepted: [send: ReceivedSend]
  sendRefused: [send: ReceivedSend, error: unknown]
  /** These messages were refused, by the `Sender` or before they reached it. */
  refused: [topic: string, messages: readonly Pick<MessageContent, 'properties'>[], reason: string]
  /** A producer has been asked about this half message. */
  checked: [record: MessageRecord, clientId: string, checks: number]
  /** This waiting message will never enter its queue. */
  withdrawn: [how: 'rolled-back' | 'recalled', record: MessageRecord]
  /** These messages have entered their queue, either at once or after a wait. */
  stored: [records: readonly NewRecord[], recordBytes: number]
  /** These delayed or half messages are in the log, and not yet in their queue. */
  waiting: [records: readonly NewRecord[]]
  /** A pull or a pop has handed these wire records to a group. */
  delivered: [queue: GroupQueue, records: readonly Buffer[]]
  /** A pull or a pop has read the queue, and has found these records, which may be none. */
  read: [queue: GroupQueue, records: readonly Buffer[], tookMs: number]
  /** A group has read this range. If it did not simply get what the filter accepts of it, `picked` is what it got. */
  fetched: [queue: GroupQueue, from: number, to: number, fetch: Fetch, picked?: readonly Buffer[] | undefined]
  /** The client on this connection has committed the offset, which may be the same as before. */
  committed: [queue: GroupQueue, offset: number, connection: Connection]
  /** A group that pops has handled the message at this offset. */
  acknowledged: [queue: GroupQueue, offset: number, deliveries?: number]
  /** The client on this connection says that it has handled this pulled message, which no commit would show. */
  finished: [queue: GroupQueue, offset: number, connection: Connection]
  /** A group has failed on this message. The outcome is `not-retried` if the group has no retry queue. */
  sentBack: [group: string, record: MessageRecord, outcome: 'retry' | 'dead-letter' | 'not-retried']
  /** A consumer has failed on a message, and has sent this copy to its retry topic itself. */
  resent: [group: string, copy: NewRecord]
  /** A group that pops has failed on the message at this offset, and will get it again. */
  retried: [queue: GroupQueue, offset: number, delayMs: number]
  /** A consumer in pop mode has dropped the message at this offset, because that was past its limit on retries. */
  discarded: [queue: GroupQueue, offset: number]
  /** A consumer in pop mode has acknowledged the message at this offset, and may have handled or dropped it. */
  doubted: [queue: GroupQueue, offset: number]
  /** A fault has acted. This comes before the events that it causes, so that a message's history can name it. */
  faultHit: [cause: Cause, target: FaultTarget]
  /** A name server has said whether a fault hits the message at which this queue was waiting. */
  faultDecided: [queue: GroupQueue]

  /** A topic or group was saved, whether the change was made here or came from a name server. */
  configSaved: [kind: 'topic' | 'group', name: string]
  /** A request to this broker has created, updated or deleted a topic. */
  topicsChanged: []
  /** `updateBrokerConfig` or a reset has changed the rules, in place. */
  rulesChanged: []
  permissionChanged: []
  /** `mqadmin setConsumeMode` has changed a group's mode. */
  modeSet: []
  /** A name server has told this slave of a master at an address other than the last. */
  masterMoved: [address: string]
  /** This master has met a replica of a later term. A name server that knows of that makes it a slave. */
  masterReplaced: []
  /** The client on this connection has joined or left the group, or has changed its topics. */
  membersChanged: [group: string, cause: Connection]
  grpcMemberJoined: [group: string]
  /** A member's pull is about to be served from this offset. */
  pulling: [queue: GroupQueue, offset: number, connection: Connection]
  /** A Remoting client has popped for the group. */
  popped: [group: string, connection: Connection]
  /** The group's first offset in this queue is about to be stored. */
  firstOffset: [queue: GroupQueue, offset: number]
  /** A tool has moved the group, so its members throw away what they have fetched. */
  offsetReset: [queue: GroupQueue]
  /** The group is being deleted with its offsets. */
  offsetsDropped: [group: string]
  /** A client has asked for the group's offset, as a consumer does when it takes a queue. */
  offsetQueried: [queue: GroupQueue, offset: number, connection: Connection]
  /** A queue lock that another member of the group has asked for is free. */
  lockFreed: [group: string]
  /** One of the group's leases has changed in a way that may let a waiting pop find a message. */
  leasesChanged: [group: string]
  /** One of the group's faults was set, used up, healed or reset. */
  groupFaultsChanged: [group: string]
  producerJoined: [group: string]
  /** `advanceTime` has moved the message clock. */
  timeAdvanced: []

  /** A request about this topic or group has worked because of the rule's value, or needs the one that is given. */
  reliedOn: [rule: ReliedOnRule, subject: string, value?: boolean | string]
  /** A topic or group has been used in a way that production must provide for. */
  used: [use: Exclude<Use, ReliedOnRule>, subject: string, queues?: number]
}

export type Events = EventSink<BrokerEvents>
