import {
  integerFrom,
  isObject,
  messageOf,
  NAME_SERVER_PORT,
  parseAddressList,
  silentLogger,
  type Logger,
} from '@skiffmq/protocol'
import * as v from 'valibot'
import { SkiffError } from './errors.ts'

/** What every kind of client takes. */
export interface ConnectOptions {
  /** `host:port`, or several, as a list or split by `;` or `,`. By default `NAMESRV_ADDR`, then 127.0.0.1:9876. */
  nameServer?: string | readonly string[] | undefined
  /** For a whole call, with its route look-up and retries. 3000 by default. */
  timeoutMs?: number | undefined
  /** A pino logger, or `console`. Without one the client is silent. */
  logger?: Logger | undefined
}

/** Node's timers go no higher. */
export const durationMs = integerFrom(1, 2 ** 31 - 1)

function isLogger(input: unknown): boolean {
  return isObject(input) && Object.keys(silentLogger).every((level) => typeof input[level] === 'function')
}

export const loggerSchema = v.optional(
  v.custom<Logger>(isLogger, 'an object with debug, info, warn and error'),
  () => silentLogger,
)

export const connectEntries = {
  nameServer: v.optional(v.union([v.string(), v.array(v.string())], 'an address or a list of them')),
  timeoutMs: v.optional(durationMs, 3000),
  logger: loggerSchema,
}

export function nameServerAddresses(nameServer: string | readonly string[] | undefined): string[] {
  try {
    return parseAddressList(nameServer ?? (process.env.NAMESRV_ADDR?.trim() || `127.0.0.1:${NAME_SERVER_PORT}`))
  } catch (cause) {
    throw new SkiffError('INVALID_OPTION', `Bad name server address: ${messageOf(cause)}`, { cause })
  }
}
