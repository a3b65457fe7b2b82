// skiffmq's own requests about the dead letters that were redriven while older ones in their queue were not.
import * as v from 'valibot'
import { command } from '../wire/command.ts'
import { int, jsonBody, long, text } from '../wire/fields.ts'
import { integer } from '../wire/schema.ts'

/** A queue keeps this many such offsets, and writes them all to the log with each new one. */
export const REDRIVEN_AHEAD_MAX = 1000

/** A broker knows the send of a redrive by this producer group. */
export const REDRIVE_PRODUCER_GROUP = 'skiffmq-admin'

const queue = { topic: text, queueId: int }

export const redriveCommands = {
  getRedriven: command(30_088, queue, { body: jsonBody(v.array(integer)) }),
  markRedriven: command(30_089, { ...queue, queueOffset: long }, {}),
}
