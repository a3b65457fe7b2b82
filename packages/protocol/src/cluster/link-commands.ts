// The requests on the link between a master and a slave, and the one with which `mqadmin haStatus` asks about it.
import * as v from 'valibot'
import { command } from '../wire/command.ts'
import { bool, int, jsonBody, long, optional, rawBody, text } from '../wire/fields.ts'
import { integer } from '../wire/schema.ts'
import { rolesSchema } from './replicas.ts'

/** One topic, group or file of a broker's config. `isEarly` says that the slave's log has not yet come to this change. */
export type ConfigEntry = v.InferOutput<typeof configEntriesSchema>[number]
export const configEntriesSchema = v.array(v.object({ key: v.string(), json: v.string(), isEarly: v.boolean() }))
export const checksumsSchema = v.array(v.tuple([v.string(), integer]))
export const termsSchema = v.object({ roles: rolesSchema, logTerm: integer })

/** A replica keeps this in its folder, from its first link on. */
export type StoredPeers = v.InferOutput<typeof peersSchema>
export const peersSchema = v.object({ ownAddress: v.string(), secret: v.string(), addresses: v.array(v.string()) })

/** Each `sealed` body is JSON, encrypted with the nonce and with the password of `username`, if there is one. */
const slave = {
  clusterName: text,
  brokerName: text,
  brokerId: int,
  brokerAddr: text,
  isGuarded: bool,
  username: optional(text),
  nonce: text,
}

/** This is RocketMQ's `HARuntimeInfo`. A master fills in all but the last member. */
const haStatusSchema = v.object({
  master: v.boolean(),
  masterCommitLogMaxOffset: integer,
  inSyncSlaveNums: integer,
  haConnectionInfo: v.array(
    v.object({
      addr: v.string(),
      slaveAckOffset: integer,
      diff: integer,
      inSync: v.boolean(),
      transferredByteInSecond: integer,
      transferFromWhere: integer,
    }),
  ),
  haClientRuntimeInfo: v.object({
    masterAddr: v.optional(v.string()),
    maxOffset: integer,
    transferredByteInSecond: integer,
    lastReadTimestamp: integer,
    lastWriteTimestamp: integer,
    masterFlushOffset: integer,
  }),
})

export const linkCommands = {
  // A slave sends these: the first two once on each connection, and then a heartbeat every second.
  /** `isSync` is how the master was started. `sealedSecret` is the secret of its peers, in base64. */
  describeLog: command(30_110, { ...slave, term: int }, { isSync: bool, sealedSecret: text, sealed: rawBody }),
  /** The body has the checksums of the slave's config. */
  followLog: command(30_111, { ...slave, fromOffset: long, sealed: rawBody }, {}),
  slaveHeartbeat: command(30_112, { isStalled: bool }, { unshippedBytes: long }),
  /** A slave that has what its sync master has lost sends this in place of `followLog`. */
  reportLostLog: command(30_115, slave, {}),

  // The master then sends these, and the slave answers each once it has written it.
  copyLog: command(30_113, { from: long, offset: long, unshippedBytes: long, bytes: rawBody }, {}),
  /** `isCaughtUp` comes once, with the last of what the slave lacked when it connected. */
  copyConfig: command(30_114, { isCaughtUp: bool, sealed: rawBody }, {}),

  /** A master that starts sends this to its peers. Each body has its sender's terms, sealed with the secret of the peers. */
  exchangeTerms: command(30_155, { nonce: text, sealed: rawBody }, { sealed: rawBody }),

  getHaStatus: command(907, {}, { body: jsonBody(haStatusSchema) }),
}
