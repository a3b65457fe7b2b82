import { isDeepStrictEqual } from 'node:util'
import { byBrokerName, MASTER_ID, Perm, type Route } from '@skiffmq/protocol'
import { BoundedMap, type Cancel, type Clock } from '@skiffmq/runtime'

/** Past this many topics, the one that was first used longest ago is dropped. It is fetched again if it is needed. */
const TOPICS_MAX = 20_000
/** A broker that has left a route stays listed this long, because it is probably restarting. */
const ABSENCE_MS_MAX = 600_000

export interface RoutedBroker {
  brokerName: string
  address: string
  /** The count is 0 if the topic lacks the permission there. */
  readQueues: number
  writeQueues: number
  /** This is set once the broker has left the route. The other fields then keep their last values. */
  leftAtMs?: number
}

/** The cache has one of these for each topic. It updates it in place, so a holder always sees the latest route. */
export interface CachedRoute {
  readonly topic: string
  /** This is the last route that a name server gave. */
  route: Route
  /** The list is sorted by name, and includes the brokers that left lately. It is replaced, never changed. */
  brokers: readonly RoutedBroker[]
  /** The topic did not exist yet, so the route is that of the template topic. */
  isBorrowed: boolean
  /** The latest answer was that the topic does not exist. */
  isMissing: boolean
  /** This is when the latest look-up began, whatever came of it. */
  askedAtMs: number
}

interface RouteCacheOptions {
  /** Resolves with undefined if the name servers do not know the topic. `timeoutMs` is what `fetch` was given. */
  lookUp(topic: string, timeoutMs?: number): Promise<Route | undefined>
  clock: Clock
  /** If this is given, a topic that does not exist yet borrows this topic's route. */
  templateTopic?: string
  /** This is called for a topic's first route, and whenever its `route`, `brokers` or `isBorrowed` changes. */
  onChange?(cached: CachedRoute): void
  /** This is called when a look-up in the background fails. The cached route stays. */
  onRefreshError?(topic: string, error: unknown): void
}

/**
 * Caches the routes that a producer, a consumer or the gateway uses. A route is kept when the name servers fail
 * or no longer know the topic: one that has just restarted knows no topic, although the brokers are still there.
 */
export class RouteCache {
  readonly #options: RouteCacheOptions
  readonly #routes = new BoundedMap<string, CachedRoute>(TOPICS_MAX)
  readonly #lookUps = new Map<string, Promise<CachedRoute | undefined>>()
  readonly #timers: Cancel[] = []

  constructor(options: RouteCacheOptions) {
    this.#options = options
  }

  get(topic: string): CachedRoute | undefined {
    return this.#routes.get(topic)
  }

  all(): CachedRoute[] {
    return [...this.#routes.values()]
  }

  /**
   * Asks a name server, or joins a look-up that is under way. It resolves with undefined if the topic has never had a
   * route, and rejects if no name server answers.
   */
  fetch(topic: string, timeoutMs?: number): Promise<CachedRoute | undefined> {
    return this.#lookUps.get(topic) ?? this.fetchAgain(topic, timeoutMs)
  }

  /** Starts a new look-up. Use it after a change, such as creating the topic, which an earlier look-up may have missed. */
  fetchAgain(topic: string, timeoutMs?: number): Promise<CachedRoute | undefined> {
    const lookUp = this.#lookUp(topic, timeoutMs).finally(() => {
      if (this.#lookUps.get(topic) === lookUp) this.#lookUps.delete(topic)
    })
    this.#lookUps.set(topic, lookUp)
    return lookUp
  }

  pendingLookUp(topic: string): Promise<unknown> | undefined {
    return this.#lookUps.get(topic)
  }

  /** Fetches the route in the background. */
  refresh(topic: string): void {
    if (this.#lookUps.has(topic)) return
    this.fetch(topic).catch((error: unknown) => {
      if (this.#routes.has(topic)) this.#options.onRefreshError?.(topic, error)
    })
  }

  /** Refreshes the routes that `isDue` picks, once in each period, until the cache is closed. */
  poll(periodMs: number, isDue: (cached: CachedRoute) => boolean = () => true): void {
    const refreshDue = (): void => {
      for (const cached of this.#routes.values()) if (isDue(cached)) this.refresh(cached.topic)
    }
    this.#timers.push(this.#options.clock.every(periodMs, refreshDue))
  }

  /** Stops expecting a broker that has left the route. It does nothing if the broker is still in the route. */
  dropAbsentBroker(topic: string, brokerName: string): void {
    const cached = this.#routes.get(topic)
    const absent = cached?.brokers.find((broker) => broker.brokerName === brokerName && isAbsent(broker))
    if (!cached || !absent) return
    cached.brokers = cached.brokers.filter((broker) => broker !== absent)
    this.#options.onChange?.(cached)
  }

  delete(topic: string): void {
    this.#routes.delete(topic)
  }

  close(): void {
    for (const cancel of this.#timers) cancel()
    this.#routes.clear()
  }

  async #lookUp(topic: string, timeoutMs: number | undefined): Promise<CachedRoute | undefined> {
    const { clock, templateTopic } = this.#options
    const before = this.#routes.get(topic)
    if (before) before.askedAtMs = clock.nowMs()
    const own = await this.#options.lookUp(topic, timeoutMs)
    if (own) return this.#update(topic, own, false)

    const cached = this.#routes.get(topic)
    if (cached) cached.isMissing = true
    if (templateTopic === undefined || (cached && !cached.isBorrowed)) return cached
    const template = await this.#options.lookUp(templateTopic, timeoutMs)
    return template ? this.#update(topic, template, true) : cached
  }

  #update(topic: string, route: Route, isBorrowed: boolean): CachedRoute {
    const nowMs = this.#options.clock.nowMs()
    const known = this.#routes.get(topic)
    const brokers = listBrokers(route, known?.brokers ?? [], nowMs)
    const isSame =
      known && isDeepStrictEqual([known.route, known.brokers, known.isBorrowed], [route, brokers, isBorrowed])
    const cached = known ?? { topic, route, brokers, isBorrowed, isMissing: isBorrowed, askedAtMs: nowMs }
    cached.isMissing = isBorrowed
    if (!known) this.#routes.set(topic, cached)
    if (isSame) return cached
    Object.assign(cached, { route, brokers, isBorrowed })
    this.#options.onChange?.(cached)
    return cached
  }
}

export function isAbsent(broker: RoutedBroker): boolean {
  return broker.leftAtMs !== undefined
}

/** The name server knows of a broker that is away, which a client that started later has never seen. */
export function awaitsBroker({ route, isMissing, isBorrowed }: CachedRoute): boolean {
  // The route of a topic that has been deleted is never replaced, so its flag would stay for good.
  return route.awaitsBroker === true && (!isMissing || isBorrowed)
}

export function masterAddresses({ brokerDatas }: Pick<Route, 'brokerDatas'>): Map<string, string> {
  const masters = new Map<string, string>()
  for (const { brokerName, brokerAddrs } of brokerDatas) {
    const address = brokerAddrs.get(MASTER_ID)
    if (address !== undefined) masters.set(brokerName, address)
  }
  return masters
}

/** The replica from which a broker's queues are read. */
export interface ReadReplica {
  brokerName: string
  address: string
  isSlave: boolean
}

/** Lists each broker's master, or else its slave with the lowest id, which Java picks too. It is sorted by name. */
export function readReplicasOf({ brokerDatas }: Pick<Route, 'brokerDatas'>): ReadReplica[] {
  const replicas = brokerDatas.flatMap(({ brokerName, brokerAddrs }) => {
    const id = Math.min(...brokerAddrs.keys())
    const address = brokerAddrs.get(id)
    return address === undefined ? [] : [{ brokerName, address, isSlave: id !== MASTER_ID }]
  })
  return replicas.sort(byBrokerName)
}

function listBrokers(route: Route, previous: readonly RoutedBroker[], nowMs: number): RoutedBroker[] {
  const masters = masterAddresses(route)
  const present = [...masters].map(([brokerName, address]) => {
    const data = route.queueDatas.find((each) => each.brokerName === brokerName)
    const readQueues = data && data.perm & Perm.READ ? data.readQueueNums : 0
    const writeQueues = data && data.perm & Perm.WRITE ? data.writeQueueNums : 0
    return { brokerName, address, readQueues, writeQueues }
  })
  const absent = previous
    .filter(({ brokerName }) => !masters.has(brokerName))
    .map((broker) => ({ ...broker, leftAtMs: broker.leftAtMs ?? nowMs }))
    .filter(({ leftAtMs }) => nowMs - leftAtMs < ABSENCE_MS_MAX)
  return [...present, ...absent].sort(byBrokerName)
}
