// The table of controls: everything that a user can do to a cluster on purpose.
//
// The test kit's methods, the `skiffmq fault` commands, the HTTP routes and their OpenAPI entries are all made from
// these rows. A row's key is the kit's method, and the comment above it is what a user's editor shows for that method.
// That comment must open on a line of its own, or the bundled type declarations lose it.
// To add a control, add its row here and its effect in the file that the section names. The compiler asks for the effect.
import * as v from 'valibot'
import { Malformed } from '../errors.ts'
import { retryDelaysSchema } from '../messages/delays.ts'
import { ResponseCode, responseName, type ResponseName } from '../wire/response-codes.ts'
import { integerFrom, isObject } from '../wire/schema.ts'
import { fromScope, scopeOf, type Counted, type FaultScope } from './fault-scope.ts'
import { clusterControl, control, type Control, type ControlRequest } from './rows.ts'

/** A response code or its name. With a send status, such as `FLUSH_DISK_TIMEOUT`, the message is stored. */
export type Rejection = Exclude<ResponseName, 'SUCCESS'> | number

const REJECTION_NAMES = Object.keys(ResponseCode).filter((name) => name !== 'SUCCESS') as Exclude<Rejection, number>[]
const TEN_YEARS_MS = 3650 * 86_400_000

const rejectionSchema = v.union(
  [v.picklist(REJECTION_NAMES), integerFrom(1, 32_767)],
  `a code from 1 up, or one of ${REJECTION_NAMES.join(', ')}`,
)
const addressSchema = v.pipe(v.string('host:port'), v.regex(/^[\w.:[\]%-]+$/, 'host:port'))

const SEND_SCOPE = scopeOf('sends')

/** Controls of a whole broker. Their effects are in broker/src/controls.ts, where `heal` undoes them. */
export const BROKER_CONTROLS = {
  /**
   * Stops the broker as a crash would: it neither flushes nor unregisters. A child process gets a real SIGKILL.
   */
  kill: control({ name: 'kill', help: 'kill a broker, so that it neither flushes nor unregisters' }),

  /**
   * Starts the broker on the same port and data, after killing it if it is running. Resolves once it is routed.
   */
  restart: control({ name: 'restart', help: 'start a broker again on the same port and data, killing it if it runs' }),

  /**
   * The broker keeps its sockets open, and answers nothing until it is healed.
   */
  freeze: control({ name: 'freeze', help: 'make a broker answer nothing, with its sockets still open' }),

  /**
   * Cuts the broker off from the name servers only. It leaves the routes, and serves clients that still know it.
   */
  partition: control({ name: 'partition', help: 'cut a broker off from the name servers only' }),

  /**
   * Ends all of the broker's faults. It does not start a broker that is killed.
   */
  heal: control({ name: 'heal', help: "end all of a broker's faults, except a kill" }),

  /**
   * Changes the `host:port` that the name server's external port gives out for the broker.
   */
  advertise: control({
    name: 'advertise',
    help: "change the address that the name server's external port gives for a broker",
    args: { external: { kind: 'text', help: 'host:port', placeholder: 'address', schema: addressSchema } },
    fromCall: (address: string) => ({ external: address }),
  }),
}

/** Controls of one slave. Their effects are in broker/src/controls.ts, and control/src/promotion.ts leads a promotion. */
export const SLAVE_CONTROLS = {
  /**
   * Stops the slave as a crash would. A child process gets a real SIGKILL.
   */
  kill: control({ name: 'kill', help: 'kill a slave, so that it neither flushes nor unregisters' }),

  /**
   * Starts the slave on the same port and data, after killing it if it is running. Resolves once it is routed, and is
   * copying if its master is up.
   */
  restart: control({ name: 'restart', help: 'start a slave again on the same port and data, killing it if it runs' }),

  /**
   * The slave keeps its sockets open, and neither answers nor copies until it is healed.
   */
  freeze: control({ name: 'freeze', help: 'make a slave answer and copy nothing, with its sockets still open' }),

  /**
   * The slave stops copying until it is healed, and goes on serving what it has.
   */
  stall: control({ name: 'stall', help: 'make a slave stop copying, while it serves what it has' }),

  /**
   * Ends a freeze or a stall, and resolves once the slave has caught up. It does not start a slave that is killed.
   */
  heal: control({ name: 'heal', help: "end a slave's freeze or stall" }),

  /**
   * Changes the `host:port` that the name server's external port gives out for the slave.
   */
  advertise: control({
    ...BROKER_CONTROLS.advertise,
    help: "change the address that the name server's external port gives for a slave",
  }),

  /**
   * Makes the slave the master, and the old master a slave with this one's id. It refuses if the old master may still
   * take sends, or if under `sync` another slave may have more. With `force` it goes ahead in both cases.
   */
  promote: control({
    name: 'promote',
    help: 'make a slave the master, and the old master a slave',
    options: {
      force: {
        kind: 'flag',
        help: 'even if the old master may still run, or another slave may have more',
        schema: v.optional(v.boolean('true or false')),
      },
    },
    fromCall(options: { force?: boolean | undefined } = {}) {
      if (isObject(options)) return { ...options }
      throw new Malformed("A promotion's options must be an object, as in { force: true }.")
    },
  }),
}

/** Faults in how a broker handles what producers send. Their effects are in broker/src/faults/send-faults.ts. */
export const SEND_FAULTS = {
  /**
   * Sends wait for `ms` before they are stored.
   */
  slow: control({
    name: 'slow',
    help: "delay a broker's sends",
    args: { ms: { kind: 'milliseconds', help: 'by how long', schema: integerFrom(1, 3_600_000) } },
    options: SEND_SCOPE,
    fromCall: (ms: number, scope?: FaultScope) => ({ ...fromScope(scope), ms }),
    label: ({ ms }) => `slow by ${ms} ms`,
    phrase: ({ ms }) => `is slow by ${ms} ms`,
  }),

  /**
   * Sends are refused with `code`. If it is a send status, such as `FLUSH_DISK_TIMEOUT`, they are stored and get it.
   */
  reject: control({
    name: 'reject',
    help: "answer a broker's sends with a response code or send status",
    args: {
      code: {
        kind: 'response-code',
        help: 'a number, or a name such as SYSTEM_BUSY or FLUSH_DISK_TIMEOUT',
        schema: rejectionSchema,
      },
    },
    options: SEND_SCOPE,
    fromCall: (code: Rejection, scope?: FaultScope) => ({ ...fromScope(scope), code }),
    label: ({ code }) => `answers ${typeof code === 'number' ? responseName(code) : code}`,
  }),

  /**
   * Sends are stored, and never answered.
   */
  dropReplies: control({
    name: 'drop-replies',
    help: "store a broker's sends, and never answer them",
    options: SEND_SCOPE,
    fromCall: fromScope,
    label: () => 'drops replies',
  }),

  /**
   * Sends are refused as they would be with a full disk.
   */
  fillDisk: control({
    name: 'fill-disk',
    help: "refuse a broker's sends as a full disk would",
    options: SEND_SCOPE,
    fromCall: fromScope,
    label: () => 'disk full',
    phrase: () => 'has a full disk',
  }),

  /**
   * A transaction's commit or rollback is lost, so the check-back has to decide. The answer to a check is never lost.
   * The first check comes 6 s after the send, or with `advanceTime(6000)`.
   */
  dropVerdicts: control({
    name: 'drop-verdicts',
    help: "lose the commits and rollbacks of a broker's transactions",
    options: scopeOf('verdicts'),
    fromCall: fromScope,
    label: () => 'drops verdicts',
  }),
}

/**
 * Faults in what a consumer group gets, on every broker. `times` counts in the whole cluster. They are kept in
 * control/src/fault-keeper.ts, and broker/src/faults/group-faults.ts picks their messages.
 */
export const GROUP_FAULTS = {
  /**
   * A message that the group has handled comes once more, with the same id.
   */
  duplicate: control({
    name: 'duplicate',
    help: "deliver a group's messages twice",
    options: scopeOf('messages'),
    fromCall: fromScope,
  }),

  /**
   * The group's commits and acknowledgements are lost. Those messages come again after a rebalance, a restart or their
   * invisible time.
   */
  dropAcks: control({
    name: 'drop-acks',
    help: "lose a group's commits and acknowledgements",
    options: scopeOf('messages'),
    fromCall: fromScope,
  }),

  /**
   * A message comes after the next of its queue, or after a second if none follows. It is refused for an ordered group.
   */
  reorder: control({
    name: 'reorder',
    help: "deliver a group's message after the next of its queue",
    options: scopeOf('messages'),
    fromCall: fromScope,
  }),

  /**
   * Nothing is delivered until the group is healed. With a scope, a queue stops in front of its first message that
   * matches, and `times` is how many queues stop.
   */
  stall: control({
    name: 'stall',
    help: 'deliver nothing to a group until it is healed',
    options: scopeOf('queues'),
    fromCall: fromScope,
  }),
}

/** The other controls of a consumer group. Their effects are in control/src/cluster-controls.ts. */
export const GROUP_CONTROLS = {
  /**
   * Every member loses its queues and is allocated them again. Resolves once they are reading again.
   */
  rebalance: control({
    name: 'rebalance',
    help: "take a group's queues from its members, and allocate them again",
    fromCall(...given: []) {
      if (Object.keys(fromScope(...given)).length === 0) return {}
      throw new Malformed('A rebalance takes no scope. It happens once, to the whole group.')
    },
  }),

  /**
   * Ends all of the group's faults.
   */
  heal: control({ name: 'heal', help: "end all of a group's faults" }),
}

/** Controls of a name server, which take no arguments. Their effects are in nameserver/src/controlled-name-server.ts. */
export const NAME_SERVER_CONTROLS = {
  /**
   * The name server drops its connections, forgets its routes, and answers nothing but controls.
   */
  kill: control({ name: 'kill', help: "drop the name server's connections and routes" }),

  /**
   * Starts the name server again with no routes. Resolves once the healthy brokers have registered again.
   */
  restart: control({ name: 'restart', help: 'start the name server again, killing it if it runs' }),

  /**
   * The name server keeps its sockets open, and answers nothing but controls until it is healed.
   */
  freeze: control({ name: 'freeze', help: 'make the name server answer nothing, with its sockets still open' }),

  /**
   * Ends a freeze. It does not start a name server that is killed.
   */
  heal: control({ name: 'heal', help: "end the name server's freeze" }),
}

/** Controls of the whole cluster, each with its own request. Their effects are in control/src/cluster-controls.ts. */
export const CLUSTER_CONTROLS = {
  /**
   * Moves the clock of delays, retries and transaction checks, and no other. Resolves once what fell due is stored.
   */
  advanceTime: clusterControl({
    name: 'advance-time',
    code: 30_016,
    path: '/v1/clock/advance',
    help: 'move the clock of delays, retries and transaction checks',
    args: { ms: { kind: 'milliseconds', help: 'by how long', schema: integerFrom(0, TEN_YEARS_MS) } },
    fromCall: (ms: number) => ({ ms }),
  }),

  /**
   * Sets the wait before each retry from now on. The last one repeats. Without a list, RocketMQ's 10 s to 2 h apply.
   */
  setRetryDelays: clusterControl({
    name: 'retry-delays',
    code: 30_017,
    path: '/v1/retry-delays',
    help: 'set the wait before each retry',
    args: {
      delaysMs: {
        kind: 'delay-list',
        help: "in ms, as in 10,100; the last repeats. Without it: RocketMQ's 10 s to 2 h",
        placeholder: 'list',
        schema: v.optional(retryDelaysSchema),
      },
    },
    fromCall: (delaysMs?: readonly number[]) => ({ delaysMs }),
  }),

  /**
   * Heals or restarts every server, and drops every message, including those that are waiting. Topics and connections
   * stay, and no offset goes back.
   */
  reset: clusterControl({
    name: 'reset',
    code: 30_013,
    path: '/v1/reset',
    help: 'heal or restart every server, and drop all messages',
  }),
}

/** A fault in how a broker handles sends, as in `{ action: 'slow', ms: 600, topic: 'orders' }`. */
export type SendFault = ControlRequest<typeof SEND_FAULTS>
export type SendFaultState = SendFault & Counted
export type BrokerControl = ControlRequest<typeof BROKER_CONTROLS> | SendFault
export type SlaveControl = ControlRequest<typeof SLAVE_CONTROLS>
/** A fault in what a consumer group gets, as in `{ action: 'duplicate', key: 'o-1', times: 1 }`. */
export type GroupFault = ControlRequest<typeof GROUP_FAULTS>
export type GroupControl = ControlRequest<typeof GROUP_CONTROLS> | GroupFault
export type NameServerAction = ControlRequest<typeof NAME_SERVER_CONTROLS>['action']
export type ClusterControl = ControlRequest<typeof CLUSTER_CONTROLS>

export const ALL_BROKER_CONTROLS: Control[] = [...Object.values(BROKER_CONTROLS), ...Object.values(SEND_FAULTS)]
export const NAME_SERVER_ACTIONS: NameServerAction[] = Object.values(NAME_SERVER_CONTROLS).map(({ name }) => name)

export function findSendFault({ action }: { action: string }): Control | undefined {
  return ALL_BROKER_CONTROLS.find(({ name }) => name === action)
}
