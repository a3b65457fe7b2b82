import {
  encodeRegistration,
  lastChangeAt,
  Perm,
  takePage,
  type Credentials,
  type GroupConfig,
  type Registration,
  type RequestOf,
  type Route,
  type TopicConfig,
} from '@skiffmq/protocol'
import { dispatcher, type Connection } from '@skiffmq/remoting'
import { settlesWithin, type Clock, type Logger } from '@skiffmq/runtime'
import type { Freezer } from '@skiffmq/server'
import type { Events } from '../events.ts'
import type { Identity } from '../identity.ts'
import type { Role } from '../role.ts'
import type { ConfigTable } from '../tables/config-table.ts'
import type { Topics } from '../topics/topics.ts'
import { newChallenge } from './challenge.ts'
import { NameServerLink } from './name-server-link.ts'

/** A name server drops a broker that misses three heartbeats. */
const HEARTBEAT_TIMEOUT_MS = 30_000
/** Joining waits this long for a first name server. A broker that reaches none starts anyway, and keeps trying. */
export const JOIN_WAIT_MS = 2000
/** Joining then waits only this long for the other name servers, since one of them may be frozen. */
const OTHERS_WAIT_MS = 250
const CALL_TIMEOUT_MS = 10_000
/** Java's client allows 3 s for the request that needs a route. */
const ROUTE_WAIT_MS = 2000
const UNREGISTER_TIMEOUT_MS = 1000

interface Parts {
  nameServers: readonly string[]
  identity: Identity
  brokerId: number
  role: Pick<Role, 'brokerId' | 'roles' | 'learn'>
  /** A route has only those of its topic's read and write bits that this has too. */
  permission: { perm: number }
  topics: Pick<Topics, 'all' | 'find' | 'table' | 'version'>
  groupTable: ConfigTable<GroupConfig>
  credentials: Credentials | undefined
  isGuarded: boolean
  events: Events
  freezer: Pick<Freezer, 'thawed'>
  clock: Clock
  logger: Logger
}

/** The topics and groups that have not been reported to one name server on this connection. */
interface Unreported {
  connection: Connection
  topic: Set<string>
  group: Set<string>
}

/** Registers the broker with every name server. Each has a link of its own, so a frozen one holds up no other. */
export class Registrar {
  readonly #parts: Parts
  readonly #unreported = new Map<NameServerLink, Unreported>()
  /** The log has said that these name servers are used only for routes. */
  readonly #unproved = new Set<string>()
  #links: NameServerLink[] = []
  #latest: Promise<NameServerLink>[] = []
  #masterAddress: string | undefined

  constructor(parts: Parts) {
    this.#parts = parts
  }

  get hasJoined(): boolean {
    return this.#links.length > 0
  }

  get isRegistered(): boolean {
    return this.#links.some((link) => link.isUp)
  }

  /** Where a slave was last told that its master is. That master may have gone since. */
  get masterAddress(): string | undefined {
    return this.#masterAddress
  }

  /** Registers now, and from then on at every heartbeat and reconnect. */
  join(): void {
    if (!this.hasJoined) this.#links = this.#parts.nameServers.map((address) => this.#linkTo(address))
    this.register()
  }

  /** Notes that the next registration with each name server must include this topic or group. */
  markChanged(kind: 'topic' | 'group', name: string): void {
    for (const unreported of this.#unreported.values()) unreported[kind].add(name)
  }

  register(): void {
    this.#latest = this.#links.map((link) => link.heartbeat().then(() => link))
  }

  /** Registers every topic again, and not only those that have changed. */
  registerAll(): void {
    this.#unreported.clear()
    this.register()
  }

  /** Waits until every name server that can be reached knows the present topics, but no longer than `limitMs`. */
  waitForAll(limitMs: number): Promise<unknown> {
    return settlesWithin(this.#parts.clock, limitMs, Promise.all(this.#latest))
  }

  /** Does the same if the topics have changed since that version. A client may look a new one up as soon as it has its reply. */
  waitIfChanged(topicsVersion: number, limitMs: number): Promise<unknown> | undefined {
    return this.#parts.topics.version === topicsVersion ? undefined : this.waitForAll(limitMs)
  }

  /** Waits for the latest registration to reach one name server, and briefly for the rest. */
  async waitForAny(): Promise<void> {
    const successes = this.#latest.map(async (link) => (await link).isUp || Promise.reject(new Error('down')))
    if (await settlesWithin(this.#parts.clock, JOIN_WAIT_MS, Promise.any(successes)))
      await this.waitForAll(OTHERS_WAIT_MS)
  }

  /** Resolves with the first route that a name server gives, or with undefined if none gives one soon. */
  async findRoute(topic: string): Promise<Route | undefined> {
    const links = this.#links.filter((link) => link.isUp)
    const asking = Promise.any(links.map((link) => link.connect().call('getRoute', { topic }, CALL_TIMEOUT_MS))).then(
      ({ body }) => body,
      () => undefined,
    )
    return (await settlesWithin(this.#parts.clock, ROUTE_WAIT_MS, asking)) ? asking : undefined
  }

  async leave({ unregister }: { unregister: boolean }): Promise<void> {
    const sendUnregister = (connection: Connection): Promise<unknown> =>
      connection.call('unregisterBroker', brokerFields(this.#parts), UNREGISTER_TIMEOUT_MS)
    this.#unreported.clear()
    await Promise.all(this.#links.splice(0).map((link) => link.close(unregister ? sendUnregister : undefined)))
  }

  #linkTo(address: string): NameServerLink {
    const { credentials, clock, logger } = this.#parts
    const link: NameServerLink = new NameServerLink(address, {
      clock,
      credentials,
      dispatch: dispatcher({ registerNow: () => link.heartbeat() }, logger),
      heartbeat: (connection) => this.#report(address, link, connection),
      onChange: (problem) => {
        if (problem) this.#unreported.delete(link)
        const remedy = 'Trying again; check that it runs, and that --nameserver names it.'
        const why = problem?.startsWith('NO_PERMISSION') ? problem : `${problem ?? ''}. ${remedy}`
        if (problem) logger.warn({}, `Cannot register with the name server at ${address}: ${why}`)
        else logger.info({}, `Registered with the name server at ${address}`)
      },
    })
    return link
  }

  /** Reports this broker's changes and applies those that it has missed, until neither side has more. */
  async #report(address: string, link: NameServerLink, connection: Connection): Promise<void> {
    const { identity, brokerId, role, topics, groupTable, credentials, isGuarded, freezer } = this.#parts
    try {
      for (let hasMore = true; hasMore;) {
        // A frozen broker sends no heartbeat, and no further page of one that it has begun.
        await freezer.thawed
        // A run whose id has changed is about to end.
        if (!this.#links.includes(link) || role.brokerId !== brokerId) return
        const registration = this.#nextRegistration(link, connection)
        const challenge = isGuarded ? newChallenge(credentials) : undefined
        const request = {
          ...brokerFields(this.#parts),
          externalAddr: identity.externalAddress,
          isGuarded: isGuarded || undefined,
          ...challenge?.fields,
          roles: role.roles,
          haServerAddr: identity.address,
          compressed: false,
          heartbeatTimeoutMillis: HEARTBEAT_TIMEOUT_MS,
          ...encodeRegistration(registration),
        }
        const { body, masterAddr, roles, proof } = await connection.call('registerBroker', request, CALL_TIMEOUT_MS)
        if (!this.#links.includes(link)) return
        const isTrusted = challenge?.isMetBy(proof) ?? true
        if (!isTrusted) this.#noteUnproved(address)
        if (isTrusted && roles && role.learn(roles)) this.register()
        // The address may be a stranger's, so a guarded slave has its master prove itself.
        if (masterAddr !== undefined && masterAddr !== this.#masterAddress)
          this.#parts.events.emit('masterMoved', (this.#masterAddress = masterAddr))
        const news = isTrusted ? body?.news : undefined
        // Apache's name server returns no changes, and needs every topic each time.
        if (!news) {
          this.#unreported.delete(link)
          hasMore = !isTrusted && registration.page?.isFirst === false
          continue
        }
        const wereNew = [topics.table.catchUp(news), groupTable.catchUp(news)]
        if (wereNew.includes(true)) this.register()
        hasMore = registration.page?.hasMore === true || news.length > 0
      }
    } catch (error) {
      // It is not known which reports arrived, so the next attempt sends them all.
      this.#unreported.delete(link)
      throw error
    }
  }

  #noteUnproved(address: string): void {
    if (this.#unproved.has(address)) return
    this.#unproved.add(address)
    const why = `The name server at ${address} does not share this broker's access control, so it is used only for routes`
    const remedy = 'For missed changes, promotions and controls, start it with the same -c or --acl.'
    this.#parts.logger.info({}, `${why}. ${remedy}`)
  }

  #nextRegistration(link: NameServerLink, connection: Connection): Registration {
    const { topics, groupTable, permission } = this.#parts
    let unreported = this.#unreported.get(link)
    const isFirst = unreported?.connection !== connection
    if (!unreported || isFirst) {
      unreported = { connection, topic: topics.table.names(), group: groupTable.names() }
      this.#unreported.set(link, unreported)
    }
    const topicReports = takePage(unreported.topic, (name) => topics.table.report(name))
    const groupReports = takePage(unreported.group, (name) => {
      const report = groupTable.report(name)
      // Groups have no routes, so a name server needs only those that were changed for the whole cluster.
      return lastChangeAt(report.changes) > 0 ? report : undefined
    })

    const { dataVersion, topicConfigTable: all } = topics.all()
    const configs = isFirst ? [...all.values()] : topicReports.flatMap(({ name }) => topics.find(name) ?? [])
    const routed = (config: TopicConfig): [string, TopicConfig] => [
      config.topicName,
      { ...config, perm: config.perm & (permission.perm | ~Perm.READ_WRITE), attributes: undefined },
    ]
    const hasMore = unreported.topic.size + unreported.group.size > 0
    return {
      topics: { dataVersion, topicConfigTable: new Map(configs.map(routed)) },
      page: { isFirst, hasMore, reports: [...topicReports, ...groupReports] },
    }
  }
}

function brokerFields({ identity, brokerId }: Parts): RequestOf<'unregisterBroker'> {
  return { clusterName: identity.cluster, brokerName: identity.name, brokerAddr: identity.address, brokerId }
}
