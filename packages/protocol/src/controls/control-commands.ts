// skiffmq's own requests for breaking a cluster on purpose, and for asking about the whole of it.
import * as v from 'valibot'
import { groupLagSchema } from '../groups/progress.ts'
import { retryDelaysSchema } from '../messages/delays.ts'
import { messageJsonSchema } from '../messages/message-json.ts'
import { command, type Command } from '../wire/command.ts'
import { bool, int, jsonBody, optional, text, withDefault } from '../wire/fields.ts'
import { pageBody } from '../wire/page-body.ts'
import { integer, integerFrom, type Schema } from '../wire/schema.ts'
import { chaosCommands, chaosSchema, type ChaosSettings } from './chaos.ts'
import {
  ALL_BROKER_CONTROLS,
  CLUSTER_CONTROLS,
  SLAVE_CONTROLS,
  SEND_FAULTS,
  type BrokerControl,
  type ClusterControl,
  type SlaveControl,
  type SendFaultState,
} from './controls.ts'
import { COUNTED_FAULT } from './fault-scope.ts'
import { groupFaultCommands, groupStateSchema } from './group-faults.ts'
import { rebalanceCommands } from './rebalance-commands.ts'
import { getParameterSchemas, oneOf } from './rows.ts'
import {
  promotionSchema,
  replicaStateSchema,
  REPLICATIONS,
  rolesField,
  rolesSchema,
  SERVER_STATES,
  setAsideSchema,
  type OwnSetAside,
  type Promotion,
  type ReplicaState,
  type Replication,
  type Roles,
  type SetAside,
} from '../cluster/replicas.ts'
import { MASTER_ID } from '../cluster/route.ts'

/** A broker's present master, or its last one while that is down, and its slaves. */
export interface BrokerState {
  name: string
  /** The address that routes give to the caller. */
  address: string
  /** `unreachable` means that its process has ended or hangs, and that no control caused this. */
  state: (typeof SERVER_STATES)[number]
  /** Whether this name server lists it in routes. */
  routed: boolean
  partitioned: boolean
  faults: SendFaultState[]
  /** The latest faults that were used up, replaced, healed or ended by a kill, since the last reset. */
  ended: SendFaultState[]
  /** Set if the cluster was started with chaos, whose faults are not listed above. */
  chaos?: ChaosSettings | undefined
  /** Set if the broker is a child process of the cluster. */
  pid?: number | undefined
  /** Set if the master is running, and has said how it replicates. */
  replication?: Replication | undefined
  /** Its slaves, sorted by id. */
  replicas: ReplicaState[]
  /** What its replicas have set aside since the last reset, oldest first. */
  setAside: SetAside[]
}

/** The part of its state that a master or a slave itself knows. */
export interface BrokerCondition extends Pick<
  BrokerState,
  'state' | 'partitioned' | 'faults' | 'ended' | 'replication'
> {
  // Only one that is running has the rest.
  /** Whether some name server has answered its latest registration. */
  isRegistered?: boolean | undefined
  /** How far `advanceTime` has moved its message clock. */
  aheadMs?: number | undefined
  /** Of two logs, the one with the higher term is ahead, and then the one that ends at the higher offset. */
  log?: { term: number; end: number } | undefined
  /** A slave is complete once it has finished its first copy. It has the last copy of what its sync master has lost. */
  slave?:
    | (Pick<ReplicaState, 'stalled' | 'copying' | 'behindBytes'> & {
        isComplete: boolean
        hasLastCopy?: boolean | undefined
        /** How often in this run it has reached its master, and then could not or would not copy. */
        failures?: number | undefined
        /** It has yet to make up for the retries that it has set aside. */
        owesRetries?: boolean | undefined
        /** Why it is not copying. */
        problem?: string | undefined
      })
    | undefined
  /** A master has this for each slave that is connected to it. */
  behind?: { brokerId: number; behindBytes: number; hasCopiedAll: boolean }[] | undefined
  setAside?: OwnSetAside[] | undefined
}

/** The answer to a control. If that set a fault, `faultId` is its id. */
export type ControlledBroker = BrokerState & { faultId?: string | undefined }

/** The answer to a control of a slave. A promotion says what it has lost. */
export type ControlledSlave = BrokerState & { promotion?: Promotion | undefined }

/** What a name server can ask of a broker: a user's control, or one step of a control of the whole cluster. */
export type BrokerAction =
  | BrokerControl
  | { action: 'report' | 'register' | 'clear' | 'stall' }
  /** A master ends its run, after giving its slaves the rest of its log. */
  | { action: 'step-down' }
  /** A slave that has the last copy sets it aside, and follows its master. */
  | { action: 'give-up-log' }
  | { action: 'promote' | 'learn-roles'; roles: Roles }
  /** A broker applies each `stepId` once, however often it is sent. */
  | { action: 'advance-time'; ms: number; stepId: string }
  /** A repeat is for a broker that was down. It does not replace later delays from another name server. */
  | { action: 'retry-delays'; delaysMs?: readonly number[] | undefined; setAtMs: number; isRepeat: boolean }

const INTERNAL_ACTIONS = {
  report: {},
  register: {},
  clear: {},
  stall: {},
  'step-down': {},
  'give-up-log': {},
  promote: { roles: rolesSchema },
  'learn-roles': { roles: rolesSchema },
  'advance-time': { ms: integerFrom(0, Number.MAX_SAFE_INTEGER), stepId: v.pipe(v.string(), v.uuid()) },
  'retry-delays': { delaysMs: v.optional(retryDelaysSchema), setAtMs: integer, isRepeat: v.boolean() },
}

export const brokerControlSchema = oneOf<BrokerControl>(ALL_BROKER_CONTROLS)
export const slaveControlSchema = oneOf<SlaveControl>(Object.values(SLAVE_CONTROLS))
export const clusterControlSchema = oneOf<ClusterControl>(Object.values(CLUSTER_CONTROLS))
const brokerActionSchema = oneOf<BrokerAction>(ALL_BROKER_CONTROLS, { otherActions: INTERNAL_ACTIONS })

const faultsSchema = v.array(oneOf<SendFaultState>(Object.values(SEND_FAULTS), { members: COUNTED_FAULT }))

const conditionEntries = {
  state: v.picklist(SERVER_STATES),
  partitioned: v.boolean(),
  faults: faultsSchema,
  ended: faultsSchema,
  replication: v.optional(v.picklist(REPLICATIONS)),
}

const brokerConditionSchema: Schema<BrokerCondition> = v.object({
  ...conditionEntries,
  isRegistered: v.optional(v.boolean()),
  aheadMs: v.optional(integer),
  log: v.optional(v.object({ term: integer, end: integer })),
  slave: v.optional(
    v.object({
      ...v.pick(replicaStateSchema, ['stalled', 'copying', 'behindBytes']).entries,
      isComplete: v.boolean(),
      hasLastCopy: v.optional(v.boolean()),
      failures: v.optional(integer),
      owesRetries: v.optional(v.boolean()),
      problem: v.optional(v.string()),
    }),
  ),
  behind: v.optional(v.array(v.object({ brokerId: integer, behindBytes: integer, hasCopiedAll: v.boolean() }))),
  setAside: v.optional(v.array(v.object({ ...v.omit(setAsideSchema, ['replica']).entries, term: integer }))),
})

const brokerStateSchema = v.object({
  name: v.string(),
  address: v.string(),
  routed: v.boolean(),
  chaos: v.optional(chaosSchema),
  pid: v.optional(v.number()),
  ...conditionEntries,
  replicas: v.array(replicaStateSchema),
  setAside: v.array(setAsideSchema),
})

export const controlledBrokerSchema: Schema<ControlledBroker> = v.object({
  ...brokerStateSchema.entries,
  faultId: v.optional(v.string()),
})

export const controlledSlaveSchema: Schema<ControlledSlave> = v.object({
  ...brokerStateSchema.entries,
  promotion: v.optional(promotionSchema),
})

export const clusterStateSchema = v.object({
  nameServer: v.picklist(['up', 'frozen', 'killed']),
  /** Every broker that has registered with this name server, sorted by name. */
  brokers: v.array<Schema<BrokerState>>(brokerStateSchema),
  /** The consumer groups that have had a fault since the last reset, sorted by name. */
  groups: v.optional(v.array(groupStateSchema), []),
  chaos: v.optional(chaosSchema),
})

export type ClusterState = v.InferOutput<typeof clusterStateSchema>

/** Some of a topic's messages, from every broker, oldest first. */
export const messagePageSchema = v.object({
  messages: v.array(messageJsonSchema),
  /** Pass this back to read the messages that follow. */
  cursor: v.string(),
  /** Whether more messages are stored already. */
  more: v.boolean(),
  unreadable: v.array(v.object({ brokerName: v.string(), problem: v.string() })),
})

export type MessagePage = v.InferOutput<typeof messagePageSchema>

/** Each control of the whole cluster is a command under its own name. The body has its arguments, if it takes any. */
const clusterControlCommands = Object.fromEntries(
  Object.values(CLUSTER_CONTROLS).map((control) => {
    const parameters = getParameterSchemas(control)
    const body = jsonBody(v.strictObject(parameters, 'a JSON object'))
    return [control.name, command(control.code, Object.keys(parameters).length > 0 ? { body } : {}, {})]
  }),
) as Record<ClusterControl['action'], Command<{ body?: object }, object>>

export const controlCommands = {
  /** A broker tells a name server that it takes actions on this connection. */
  offerControl: command(
    30_002,
    {
      brokerName: text,
      brokerId: withDefault(int, MASTER_ID),
      brokerAddr: text,
      isGuarded: optional(bool),
      roles: rolesField,
    },
    { roles: rolesField },
  ),
  /** The name server sends this on that connection. */
  applyAction: command(
    30_003,
    { body: jsonBody(brokerActionSchema) },
    { faultId: optional(text), body: jsonBody(brokerConditionSchema) },
  ),

  /** It sends this to the port of a master or slave that has no such connection. */
  getCondition: command(30_127, {}, { body: jsonBody(brokerConditionSchema) }),

  // The test kit and the CLI send these to a name server.
  controlBroker: command(
    30_011,
    { brokerName: text, body: jsonBody(brokerControlSchema) },
    { body: jsonBody(controlledBrokerSchema) },
  ),
  controlSlave: command(
    30_125,
    { brokerName: text, brokerId: int, body: jsonBody(slaveControlSchema) },
    { body: jsonBody(controlledSlaveSchema) },
  ),
  controlNameServer: command(30_012, { action: text }, {}),
  ...clusterControlCommands,
  ...groupFaultCommands,
  ...chaosCommands,
  ...rebalanceCommands,

  // These only ask, so a name server answers them without --allow-faults.
  getClusterState: command(30_010, {}, { body: jsonBody(clusterStateSchema) }),
  readMessages: command(
    30_014,
    { topic: text, cursor: optional(text) },
    { body: pageBody(messagePageSchema, 'messages', 'body') },
  ),
  readLag: command(30_015, { group: text }, { body: jsonBody(groupLagSchema) }),
}
