// What skiffmq says about a broker's master and slaves: their state, who has which id, and what a promotion has lost.
import * as v from 'valibot'
import { optional, text, type Field } from '../wire/fields.ts'
import { integer, integerFrom, parseJsonAs, type Schema } from '../wire/schema.ts'
import { MASTER_ID } from './route.ts'

export const BROKER_ID_MAX = 255
export const REPLICATIONS = ['async', 'sync'] as const
export const SERVER_STATES = ['up', 'frozen', 'killed', 'unreachable'] as const

export type Replication = (typeof REPLICATIONS)[number]

/** One slave of a broker. */
export interface ReplicaState {
  /** Its `brokerId`, from 1. */
  id: number
  /** The address that routes give to the caller. */
  address: string
  state: (typeof SERVER_STATES)[number]
  /** Whether this name server lists it in routes. */
  routed: boolean
  stalled: boolean
  /** Whether it is connected to its master, and follows that one's log. */
  copying: boolean
  /** How much of the master's log it lacks, as far as it or the master knows. */
  behindBytes?: number | undefined
  /** Set if it was the master, and has not come back since. What only it has is then not yet in `setAside`. */
  wasMaster?: boolean | undefined
  /** Set if it is a child process of the cluster. */
  pid?: number | undefined
}

/** A message that was stored once, and that the present master does not have, or whose recall it does not have. */
export interface LostMessage {
  topic: string
  /** The id that its producer gave it. */
  id: string
  keys: string[]
  queueId: number
  /** A message that was still waiting had no place in its queue. */
  queueOffset?: number | undefined
}

/** A reset of a group's offset in one queue, which the present master does not have. */
export interface UndoneReset {
  group: string
  topic: string
  queueId: number
  /** Where the reset had put the group. */
  offset: number
}

/** The end of a replica's log that its master did not have. It is kept in that replica's folder, and is never served. */
export interface SetAside {
  /** The present id of the replica that has it. */
  replica: number
  /** When it was set aside, in ms since 1970. */
  at: number
  /** Where it is, from the replica's folder. */
  path: string
  bytes: number
  /** How many messages it has. `messages` may list only the first of them. */
  count: number
  messages: LostMessage[]
  /** The master delivers these delayed messages, because it does not have their recalls. It is unset if there are none. */
  undoneRecalls?: LostMessage[] | undefined
  /** The master has these groups where they were before these resets. It is unset if there are none. */
  undoneResets?: UndoneReset[] | undefined
}

/** This is how a replica itself reports one. `term` is the one that it had until then. */
export type OwnSetAside = Omit<SetAside, 'replica'> & { term: number }

/** What a promotion is known to have lost. */
export interface Promotion {
  /** It is false if the old master is down. What only that has is in the broker's `setAside` once it has returned. */
  isComplete: boolean
  /** How many messages are known to be lost. `messages` may list only the first of them. */
  count: number
  messages: LostMessage[]
  /** The master delivers these delayed messages, because it does not have their recalls. It is unset if there are none. */
  undoneRecalls?: LostMessage[] | undefined
  /** The master has these groups where they were before these resets. It is unset if there are none. */
  undoneResets?: UndoneReset[] | undefined
}

/** The outcome of all promotions of one broker name. Every server passes on the newest that it has heard of. */
export interface Roles {
  /** How many promotions there have been. */
  term: number
  /** The index is a replica's id before the first promotion, and the item is its id now. Any other id is unchanged. */
  ids: number[]
}

/** A replica keeps this in its folder, from the first promotion on. */
export interface StoredRole {
  brokerId: number
  roles: Roles
}

export const ROLE_FILE = 'config/role.json'
export const FIRST_ROLES: Roles = { term: 0, ids: [] }

/** Names one replica in a sentence. A master goes by its broker's name. */
export function replicaName(brokerName: string, id: number): string {
  return id === MASTER_ID ? brokerName : `${brokerName}'s slave ${id}`
}

export function rolesAfterPromoting({ term, ids }: Roles, slaveId: number): Roles {
  const before = Array.from({ length: Math.max(ids.length, slaveId + 1) }, (_, index) => ids[index] ?? index)
  return { term: term + 1, ids: before.map((id) => (id === slaveId ? MASTER_ID : id === MASTER_ID ? slaveId : id)) }
}

/** Returns the id that a replica has under `to`, if it had `id` under `from`. */
export function idAfter(id: number, from: Roles, to: Roles): number {
  const firstId = from.ids.includes(id) ? from.ids.indexOf(id) : id
  return to.ids[firstId] ?? firstId
}

/** Two name servers may each promote a slave at once. Every server then picks the same one. */
export function isNewer(a: Roles, b: Roles): boolean {
  return a.term === b.term ? a.ids.join() > b.ids.join() : a.term > b.term
}

const brokerIdSchema = integerFrom(0, BROKER_ID_MAX)
export const slaveIdSchema = integerFrom(1, BROKER_ID_MAX)

export const rolesSchema: Schema<Roles> = v.object({
  term: integerFrom(0, 2 ** 31 - 1),
  ids: v.pipe(
    v.array(brokerIdSchema),
    v.check((ids) => new Set(ids).size === ids.length && ids.every((id) => id < ids.length), 'each id once'),
  ),
})

export const roleSchema: Schema<StoredRole> = v.object({ brokerId: brokerIdSchema, roles: rolesSchema })

/** A header field of skiffmq's own, which is left out before the first promotion. */
export const rolesField: Field<Roles | undefined> = optional<Roles>({
  ...text,
  read: (payload, name) => parseJsonAs(rolesSchema, text.read(payload, name)),
  write(payload, name, roles) {
    if (roles.term > 0) text.write(payload, name, JSON.stringify(roles))
  },
})

export const replicaStateSchema = v.object({
  id: integer,
  address: v.string(),
  state: v.picklist(SERVER_STATES),
  routed: v.boolean(),
  stalled: v.boolean(),
  copying: v.boolean(),
  behindBytes: v.optional(integer),
  wasMaster: v.optional(v.boolean()),
  pid: v.optional(integer),
})

export const lostMessageSchema = v.object({
  topic: v.string(),
  id: v.string(),
  keys: v.array(v.string()),
  queueId: integer,
  queueOffset: v.optional(integer),
})

export const undoneResetSchema = v.object({ group: v.string(), topic: v.string(), queueId: integer, offset: integer })

const lossEntries = {
  count: integer,
  messages: v.array(lostMessageSchema),
  undoneRecalls: v.optional(v.array(lostMessageSchema)),
  undoneResets: v.optional(v.array(undoneResetSchema)),
}

export const setAsideSchema = v.object({
  replica: integer,
  at: integer,
  path: v.string(),
  bytes: integer,
  ...lossEntries,
})

export const promotionSchema = v.object({ isComplete: v.boolean(), ...lossEntries })
