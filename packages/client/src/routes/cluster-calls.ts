import {
  byBrokerName,
  messageOf,
  quote,
  ResponseCode,
  unlessRefused,
  type BrokerState,
  type CommandName,
  type ReplyOf,
  type RequestOf,
  type Route,
} from '@skiffmq/protocol'
import { systemClock, type Clock } from '@skiffmq/runtime'
import { ConnectionPool, type CallFailure, type Connection } from '@skiffmq/remoting'
import * as v from 'valibot'
import { connectEntries, nameServerAddresses, type ConnectOptions } from '../connect-options.ts'
import { checked, SkiffError } from '../errors.ts'
import { errorCodeOf, NameServers, noNameServer } from './name-servers.ts'
import { masterAddresses, readReplicasOf } from './route-cache.ts'

export interface BrokerAddress {
  brokerName: string
  address: string
  /** If the address is a slave's, this says what is wrong with the master. */
  masterProblem?: string | undefined
}

export interface AbsentBroker extends BrokerAddress {
  /** It is a phrase such as `broker-a is killed`. */
  problem: string
  /** The address of a slave that is up, and so can be read. */
  slaveAddress?: string | undefined
}

/** Every broker that has registered with a name server. A broker is present if its master is up and in the routes. */
export interface KnownBrokers {
  present: BrokerAddress[]
  absent: AbsentBroker[]
}

/** A name server waits this long for a broker that hangs before it calls it unreachable. */
export const REPORT_WAIT_MS = 2000

/** Makes single Remoting calls to a cluster's servers, and turns failures into `SkiffError`s. */
export class ClusterCalls {
  readonly nameServers: NameServers
  readonly timeoutMs: number
  readonly clock: Clock
  /** The user has named these addresses, so they need not be the ones that their servers advertise. */
  readonly givenAddresses: Set<string>
  readonly #pool: ConnectionPool
  /** A name server has said that it is skiffmq's. This matters because early 4.x servers may ignore unknown requests. */
  protected isSkiffmq = false
  #closed = false

  constructor(options: ConnectOptions, clock: Clock = systemClock) {
    const { nameServer, timeoutMs, credentials, tls } = checked(
      v.strictObject(connectEntries, 'an object'),
      options,
      'INVALID_OPTION',
    )
    this.nameServers = new NameServers(nameServerAddresses(nameServer), clock)
    this.timeoutMs = timeoutMs
    this.clock = clock
    this.givenAddresses = new Set(this.nameServers.addresses)
    this.#pool = new ConnectionPool({ clock, credentials, tls, givenAddresses: this.givenAddresses })
  }

  /** Rejects with a `Refusal` or a `CallFailure`, for callers that handle those themselves. */
  at<Name extends CommandName>(
    address: string,
    name: Name,
    request: RequestOf<Name>,
    timeoutMs = this.timeoutMs,
  ): Promise<ReplyOf<Name>> {
    return this.#pool.call(address, name, request, timeoutMs)
  }

  /** Returns the connection that `at` uses, and dials it if need be. */
  connectionTo(address: string): Connection | CallFailure {
    return this.#pool.connectionTo(address)
  }

  knowsKey({ address }: BrokerAddress): Promise<boolean> {
    return this.#pool.knowsKey(address, this.timeoutMs)
  }

  /** Resolves with undefined if the topic does not exist. */
  async askNameServer<Name extends CommandName>(
    name: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name> | undefined> {
    this.checkOpen()
    return this.nameServers.ask((address) => this.at(address, name, request))
  }

  async askBroker<Name extends CommandName>(
    broker: BrokerAddress,
    name: Name,
    request: RequestOf<Name>,
    timeoutMs = this.timeoutMs,
  ): Promise<ReplyOf<Name>> {
    try {
      return await this.at(broker.address, name, request, timeoutMs)
    } catch (cause) {
      const code = errorCodeOf(cause)
      const remedy = code === 'REFUSED' ? '' : '. Check that it is up (skiffmq status), and try again.'
      throw new SkiffError(code, `${broker.brokerName} at ${broker.address}: ${messageOf(cause)}${remedy}`, { cause })
    }
  }

  /** Resolves with undefined if the broker does not support the request, so that the caller can use an older one. */
  async askIfSupported<Name extends CommandName>(
    broker: BrokerAddress,
    name: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name> | undefined> {
    if (!this.isSkiffmq) return undefined
    return unlessRefused(ResponseCode.REQUEST_CODE_NOT_SUPPORTED, this.askBroker(broker, name, request))
  }

  async route(topic: string): Promise<Route> {
    const reply = await this.askNameServer('getRoute', { topic })
    if (reply) return reply.body
    throw new SkiffError('NO_ROUTE', `No registered broker has the topic ${quote(topic)}. See skiffmq topic list.`)
  }

  /** Lists the masters that one name server knows. It rejects as `at` does. */
  async brokersAt(nameServer: string): Promise<BrokerAddress[]> {
    return mastersOf(await this.#routedAt(nameServer))
  }

  /** A broker is present if any name server finds it so, since one that has just restarted may know only some. */
  async knownBrokers(): Promise<KnownBrokers> {
    const views = await this.onEveryNameServer((address) => this.#knownAt(address))
    const present = distinct(views.flatMap((view) => view.present))
    const absences = views.flatMap((view) => view.absent)
    const absent = distinct([...absences, ...absences.filter(({ slaveAddress }) => slaveAddress)])
    return { present, absent: absent.filter((broker) => !present.some(isNamedAs(broker))) }
  }

  /** For reads, a slave stands in for an absent master. So each broker is listed once, and no message is read twice. */
  async readableBrokers(): Promise<KnownBrokers> {
    const { present, absent } = await this.knownBrokers()
    const slaves = absent.flatMap(({ brokerName, problem, slaveAddress: address }) =>
      address === undefined ? [] : [{ brokerName, address, masterProblem: problem }],
    )
    return { present: [...present, ...slaves], absent: absent.filter((broker) => !slaves.some(isNamedAs(broker))) }
  }

  /** Lists the masters that any name server knows, since one that has just restarted may know only some. */
  async allBrokers(): Promise<BrokerAddress[]> {
    const known = await this.onEveryNameServer((address) => this.brokersAt(address))
    return distinct(known.flat())
  }

  async requireBrokers(): Promise<BrokerAddress[]> {
    return requireAny(await this.allBrokers())
  }

  /** A name server that is down is skipped, since brokers register everything again when it returns. */
  async onEveryNameServer<Result>(work: (address: string) => Promise<Result>): Promise<Result[]> {
    this.checkOpen()
    const failures = new Map<string, unknown>()
    const results: Result[] = []
    const on = (address: string): Promise<unknown> =>
      work(address).then(
        (result) => results.push(result),
        (error: unknown) => failures.set(address, error),
      )
    await Promise.all(this.nameServers.addresses.map(on))
    if (results.length === 0) throw noNameServer(failures)
    return results
  }

  checkOpen(): void {
    if (this.#closed) throw new SkiffError('CLOSED', 'This client is closed. Connect a new one.')
  }

  close(): Promise<void> {
    this.#closed = true
    return this.#pool.close()
  }

  /** Returns who is registered with one name server. Only skiffmq's also gives the state of every broker. */
  protected async viewAt(
    nameServer: string,
  ): Promise<Pick<Route, 'brokerDatas'> & { states: BrokerState[] | undefined }> {
    const { brokerDatas, isSkiffmq } = await this.#routedAt(nameServer)
    if (!isSkiffmq) return { brokerDatas, states: undefined }
    const asking = this.at(nameServer, 'getClusterState', {}, this.timeoutMs + REPORT_WAIT_MS)
    const reply = await unlessRefused(ResponseCode.REQUEST_CODE_NOT_SUPPORTED, asking)
    return { brokerDatas, states: reply?.body.brokers }
  }

  async #routedAt(nameServer: string): Promise<Pick<Route, 'brokerDatas'> & { isSkiffmq: boolean }> {
    const { body, isSkiffmq = false } = await this.at(nameServer, 'getClusterInfo', {})
    this.isSkiffmq ||= isSkiffmq
    return { brokerDatas: [...body.brokerAddrTable.values()], isSkiffmq }
  }

  async #knownAt(nameServer: string): Promise<KnownBrokers> {
    const { states, ...routed } = await this.viewAt(nameServer)
    if (states) return byPresence(states, ({ state, routed }) => state === 'up' && routed)
    // Apache's name server forgets a broker that is down, unless a slave of it is still there.
    const present = mastersOf(routed)
    const absent = readReplicasOf(routed)
      .filter(({ isSlave }) => isSlave)
      .map(({ brokerName, address }) => ({
        brokerName,
        address: '',
        problem: `${brokerName} has no master`,
        slaveAddress: address,
      }))
    return { present, absent }
  }
}

export function byPresence(states: BrokerState[], isPresent: (broker: BrokerState) => boolean): KnownBrokers {
  const known: KnownBrokers = { present: [], absent: [] }
  for (const broker of states) {
    const { name: brokerName, address, state, replicas } = broker
    const problem = `${brokerName}${replicas.length > 0 ? "'s master" : ''} is ${state === 'up' ? 'not in the routes' : state}`
    const slave = replicas.find((replica) => replica.state === 'up' && replica.routed)
    if (isPresent(broker)) known.present.push({ brokerName, address })
    else known.absent.push({ brokerName, address, problem, ...(slave && { slaveAddress: slave.address }) })
  }
  return known
}

export function requireAny(brokers: BrokerAddress[]): BrokerAddress[] {
  if (brokers.length > 0) return brokers
  throw new SkiffError('NO_ROUTE', 'No broker is registered. Start one, and try again.')
}

export function isNamedAs({ brokerName }: { brokerName: string }): (broker: BrokerAddress) => boolean {
  return (broker) => broker.brokerName === brokerName
}

function distinct<Broker extends BrokerAddress>(brokers: Broker[]): Broker[] {
  return [...new Map(brokers.map((broker) => [broker.brokerName, broker])).values()]
}

export function mastersOf(route: Pick<Route, 'brokerDatas'>): BrokerAddress[] {
  const masters = [...masterAddresses(route)].map(([brokerName, address]) => ({ brokerName, address }))
  return masters.sort(byBrokerName)
}
