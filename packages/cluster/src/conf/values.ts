// Turns the text of a key that is no rule into settings. A reader throws an error that says what is allowed.
import {
  BROKER_ID_MAX,
  checkedText,
  INT_MAX,
  MASTER_ID,
  messageOf,
  parseAddressList,
  Perm,
  serverNameProblem,
  Unusable,
  wholeNumber,
} from '@skiffmq/protocol'
import type { ConfSettings } from './types.ts'

/** `pairs` has all the keys of the source. */
type Reader = (text: string, pairs: ReadonlyMap<string, string>) => ConfSettings

/** They are in the order of RocketMQ's numbers 0, 2, 4 and 6. */
const PERMISSIONS = ['none', 'w', 'r', 'rw'] as const

/** These apply to every broker of a cluster. */
export const SHARED_READERS = new Map<string, Reader>([
  ['brokerClusterName', (text) => ({ cluster: checkedText(text, serverNameProblem('cluster', text)) })],
  ['flushDiskType', (text) => ({ flush: oneOf({ ASYNC_FLUSH: 'async', SYNC_FLUSH: 'sync' } as const, text) })],
  ['brokerPermission', (text) => ({ permission: PERMISSIONS[(wholeNumber(text, 0, Perm.ALL) & Perm.READ_WRITE) / 2] })],
  ['fileReservedTime', (text) => ({ retentionHours: wholeNumber(text, 1, INT_MAX) })],
])

/** These belong to one broker. A whole cluster gives its brokers their own. */
export const OWN_READERS = new Map<string, Reader>([
  ['brokerName', (text) => ({ name: checkedText(text, serverNameProblem('broker', text)) })],
  ['brokerId', readId],
  ['brokerRole', readRole],
  ['namesrvAddr', readNameServers],
  ['listenPort', (text) => ({ port: wholeNumber(text, 0, 65_535) })],
  ['bindAddress', (text) => ({ host: hostIn(text) })],
  ['brokerIP1', (text) => ({ advertise: hostIn(text) })],
  ['storePathRootDir', (text) => ({ data: folderIn(text) })],
])

/** These are the addresses in an rmq-proxy.json. */
export const PROXY_READERS = new Map<string, Reader>([
  ['namesrvAddr', readNameServers],
  ['grpcServerPort', (text) => ({ grpcPort: wholeNumber(text, 0, 65_535) })],
  ['remotingListenPort', (text) => ({ remotingPort: wholeNumber(text, 0, 65_535) })],
])

/** As in RocketMQ, the role decides, and a master has the id 0 whatever the file says. */
function readId(text: string, pairs: ReadonlyMap<string, string>): ConfSettings {
  if (isSlave(pairs)) return { brokerId: slaveIdIn(pairs) }
  if (!(Number(text) > MASTER_ID)) return {}
  throw new Error('Only a slave has an id, and without brokerRole=SLAVE this broker is a master, as in RocketMQ.')
}

function readRole(text: string, pairs: ReadonlyMap<string, string>): ConfSettings {
  if (isSlave(pairs)) return { brokerId: slaveIdIn(pairs) }
  return oneOf<ConfSettings>(
    { ASYNC_MASTER: { replication: 'async' }, SYNC_MASTER: { replication: 'sync' }, SLAVE: {} },
    text,
  )
}

/** A slave that was taken for a master would take its master's place, so a comment behind the word does not hide it. */
function isSlave(pairs: ReadonlyMap<string, string>): boolean {
  return /^\s*slave\b/i.test(pairs.get('brokerRole') ?? '')
}

function slaveIdIn(pairs: ReadonlyMap<string, string>): number {
  try {
    return wholeNumber(pairs.get('brokerId')?.trim() ?? '', 1, BROKER_ID_MAX)
  } catch (cause) {
    throw new Unusable(`A slave needs a brokerId from 1 to ${BROKER_ID_MAX}, with nothing behind it.`, { cause })
  }
}

function readNameServers(text: string): ConfSettings {
  try {
    return { nameserver: parseAddressList(text) }
  } catch (cause) {
    throw new Unusable(messageOf(cause), { cause })
  }
}

function oneOf<Value>(choices: Record<string, Value>, text: string): Value {
  const found = Object.entries(choices).find(([name]) => name.toLowerCase() === text.toLowerCase())
  if (found) return found[1]
  throw new Error(`It must be ${Object.keys(choices).join(' or ')}, with nothing behind it.`)
}

function hostIn(text: string): string {
  if (/^[\w.-]+$|^[\da-f]*:[\da-f.]*:[\da-f:.]*$/i.test(text)) return text
  throw new Unusable('It must be a host name or an IP address.')
}

function folderIn(text: string): string {
  // A backslash is an escape in this kind of file, so `D:\store` has lost it by now.
  if (!/[\p{Cc}\ufffd]|^[a-z]:[^\\/]|^["']|\s#/iu.test(text)) return text
  throw new Unusable('It must be a path in UTF-8, with / between its folders, no quotes and no comment behind it.')
}
