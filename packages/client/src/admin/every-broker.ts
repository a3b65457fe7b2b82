// A call that concerns several brokers succeeds on all of them, or fails and names the ones that it missed.
import { messageOf, quote, type Route } from '@skiffmq/protocol'
import * as v from 'valibot'
import { SkiffError } from '../errors.ts'
import { readReplicasOf } from '../routes/route-cache.ts'
import {
  isNamedAs,
  requireAny,
  type AbsentBroker,
  type BrokerAddress,
  type ClusterCalls,
  type KnownBrokers,
} from '../routes/cluster-calls.ts'

/** This limits the concurrent requests to one broker, since each reply may hold a 4 MiB message. */
const REQUESTS_AT_ONCE = 8

export const IF_GONE_FOR_GOOD = 'If it is gone for good, restart the name servers, which then forget it.'

export interface PartialOption {
  /** Leave out the brokers that are known to be down, in place of failing. */
  partial?: boolean | undefined
}

export const partialEntry = { partial: v.optional(v.boolean('true or false'), false) }
export const partialSchema = v.strictObject(partialEntry, 'an object')

/** Lists the servers to read. It rejects if a broker has none, unless `partial`. `outcome` says what that means for the call. */
export async function everyBroker(
  calls: ClusterCalls,
  { partial = false }: PartialOption = {},
  outcome = 'the answer would be incomplete',
): Promise<BrokerAddress[]> {
  return presentOf(await calls.readableBrokers(), partial, outcome)
}

/** This is `everyBroker` for a call that writes, and so has no use for a slave. */
export async function everyMaster(
  calls: ClusterCalls,
  { partial = false }: PartialOption,
  outcome: string,
): Promise<BrokerAddress[]> {
  const known = await calls.knownBrokers()
  // With only slaves left, "no broker is registered" would be untrue.
  const hasOnlySlaves = known.present.length === 0 && known.absent.some(hasSlave)
  return presentOf(known, partial && !hasOnlySlaves, outcome)
}

function presentOf({ present, absent }: KnownBrokers, partial: boolean, outcome: string): BrokerAddress[] {
  if (partial || absent.length === 0) return present
  const problems = absent.map(({ problem }) => problem).join(', ')
  const remedy = absent.some(hasSlave)
    ? 'Bring it back or promote a slave, and try again.'
    : `Bring it back and try again. ${IF_GONE_FOR_GOOD}`
  throw new SkiffError('UNREACHABLE', `${problems}, so ${outcome}. ${remedy}`)
}

function hasSlave({ slaveAddress }: AbsentBroker): boolean {
  return slaveAddress !== undefined
}

/**
 * Returns a topic's queues, and the server to read for each broker. A frozen master stays in the route for a while, so its
 * slave is read instead. With `partial`, one that has no slave is left out, so that no request waits for it.
 */
export async function routeToRead(
  calls: ClusterCalls,
  topic: string,
  { partial }: PartialOption,
): Promise<Pick<Route, 'queueDatas'> & { brokers: BrokerAddress[] }> {
  const { queueDatas, brokerDatas } = await calls.route(topic)
  const routed = readReplicasOf({ brokerDatas }).map(({ brokerName, address }) => ({ brokerName, address }))
  if (!partial && brokerDatas.every(({ brokerAddrs }) => brokerAddrs.size === 1)) return { queueDatas, brokers: routed }
  const { absent } = await calls.knownBrokers()
  const brokers = routed.flatMap((broker) => {
    const down = absent.find(isNamedAs(broker))
    if (down?.slaveAddress !== undefined) return { ...broker, address: down.slaveAddress }
    return down && partial ? [] : broker
  })
  if (brokers.length > 0) return { queueDatas, brokers }
  throw new SkiffError('UNREACHABLE', `Every broker that has ${quote(topic)} is down. Bring one back and try again.`)
}

/** A creation, update or deletion may skip an absent broker, which catches up when it returns. */
export async function brokersToChange(calls: ClusterCalls): Promise<BrokerAddress[]> {
  return requireAny(await everyMaster(calls, { partial: true }, 'nothing was changed'))
}

/** Waits for the change on every broker. If only some fail, the error starts with `done` and names both sets. */
export async function changeEach<Result>(
  brokers: BrokerAddress[],
  done: string,
  change: (broker: BrokerAddress) => Promise<Result>,
): Promise<Result[]> {
  const changes = brokers.map(change)
  const results = await Promise.allSettled(changes)
  const namesOf = (status: string): string[] =>
    brokers.filter((_, index) => results[index]?.status === status).map(({ brokerName }) => brokerName)
  return Promise.all(changes).catch((error: unknown) => {
    if (namesOf('fulfilled').length === 0) throw error
    throw withProgress(
      `${done} on ${namesOf('fulfilled').join(', ')}, but not on ${namesOf('rejected').join(', ')}.`,
      error,
    )
  })
}

/** Prefixes the error's message with a sentence that says what was done before it. */
export function withProgress(progress: string, error: unknown): unknown {
  if (!(error instanceof SkiffError)) return error
  return new SkiffError(error.code, `${progress} ${messageOf(error)}`, { cause: error.cause })
}

/** Works on a few items at a time. After a failure it starts no more, and rejects once the others have ended. */
export async function fewAtATime<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  const waiting = items.entries()
  const failures: unknown[] = []
  async function worker(): Promise<void> {
    for (const [index, item] of waiting) {
      if (failures.length > 0) return
      results[index] = await work(item)
    }
  }
  await Promise.all(
    Array.from({ length: REQUESTS_AT_ONCE }, () => worker().catch((error: unknown) => failures.push(error))),
  )
  if (failures.length > 0) throw failures[0]
  return results
}
