// What a broker's process and its parent say to each other.
import type { BrokerSettings } from '@skiffmq/broker'
import type { Logger } from '@skiffmq/protocol'

/** Sent once, to the child. The channel's closing is the only other word that it gets: it means "stop". */
export interface BrokerOrders {
  settings: BrokerSettings
  /** A folder to remove on the way out, which a parent that was killed could not. */
  temporaryFolder: string | undefined
}

export type BrokerReport =
  | { kind: 'ready'; address: string; port: number }
  | { kind: 'failed'; problem: string }
  | { kind: 'log'; level: keyof Logger; fields: object; message: string }
