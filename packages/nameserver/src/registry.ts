import {
  quote,
  Refusal,
  ResponseCode,
  settlesWithin,
  type Clock,
  type Logger,
  type Registration,
  type Route,
  type TopicNews,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { Asker, Member, RouteTable } from './route-table.ts'
import { TopicLedger } from './topic-ledger.ts'

/** How long a route query waits for prompted brokers to take a new topic. A healthy one needs a few ms. */
const SPREAD_WAIT_MS = 250

type Broker = Member<Connection>

/** Keeps the route table in step with the brokers' connections, and the brokers in step with each other. */
export class Registry {
  readonly #table: RouteTable<Connection>
  readonly #clock: Clock
  readonly #logger: Logger
  /** By cluster. */
  readonly #ledgers = new Map<string, TopicLedger>()
  /** By topic. */
  readonly #spreading = new Map<string, Promise<unknown>>()
  readonly #watched = new WeakSet<Connection>()

  constructor(table: RouteTable<Connection>, clock: Clock, logger: Logger) {
    this.#table = table
    this.#clock = clock
    this.#logger = logger
  }

  register(broker: Broker, registration: Registration): TopicNews | undefined {
    const ledger = this.#ledgers.get(broker.cluster) ?? new TopicLedger()
    this.#ledgers.set(broker.cluster, ledger)
    const changed = ledger.absorb(registration)
    const news = broker.isSkiffmq ? ledger.newsFor(registration) : undefined
    // A copy that was deleted while its broker was away must not be routed, even for a moment.
    for (const { topic } of news?.deleted ?? []) registration.topics.topicConfigTable.delete(topic)

    const isNew = !this.#table.heardFrom(broker.address)
    const displaced = this.#table.register(broker, registration.topics)
    if (isNew) this.#logger.info({ address: broker.address }, `${quote(broker.brokerName)} registered`)
    if (displaced) {
      const move = `${quote(broker.brokerName)} moved from ${displaced.address} to ${broker.address}`
      this.#logger.warn({}, `${move}. If both are running, give each its own --name.`)
    }
    this.#watch(broker.link)

    if (changed.length > 0) this.#holdRoutes(changed, this.#prompt(broker.cluster, broker.link))
    return news
  }

  unregister(brokerName: string, address: string): void {
    this.#left(
      this.#table.remove((each) => each.brokerName === brokerName && each.address === address),
      'it said goodbye',
    )
  }

  expireSilent(): void {
    const silent = this.#table.removeSilent()
    this.#left(silent, 'it sent no heartbeat')
    // If it wakes, the closed connection makes it register at once.
    for (const { link } of silent) link.close()
  }

  /** Waits while the topic spreads, or a producer could cache a route with nowhere to fail over to. */
  async route(topic: string, asker: Asker): Promise<Route> {
    await this.#spreading.get(topic)
    const route = this.#table.route(topic, asker)
    if (route) return route
    throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `No registered broker has the topic ${quote(topic)}.`)
  }

  async deleteTopic(topic: string, onlyIn: string | undefined): Promise<void> {
    const ledgers = [...this.#ledgers].filter(([cluster]) => onlyIn === undefined || cluster === onlyIn)
    // While a live broker still has the topic, this request only hides the route, as in RocketMQ: no data may go.
    const gone = ledgers.filter(([cluster]) => !this.#table.holds(topic, cluster))
    for (const [, ledger] of gone) ledger.delete(topic, this.#clock.wallMs())
    this.#table.deleteTopic(topic, onlyIn)
    await Promise.all(gone.map(([cluster]) => this.#prompt(cluster)))
  }

  #prompt(cluster: string, except?: Connection): Promise<unknown> {
    const brokers = this.#table
      .members()
      .filter((each) => each.cluster === cluster && each.isSkiffmq && each.link !== except)
    const answers = brokers.map(({ link, timeoutMs }) => link.call('registerNow', {}, timeoutMs))
    return settlesWithin(this.#clock, SPREAD_WAIT_MS, Promise.allSettled(answers))
  }

  #holdRoutes(topics: string[], until: Promise<unknown>): void {
    for (const topic of topics) this.#spreading.set(topic, until)
    void until.then(() => {
      for (const topic of topics) if (this.#spreading.get(topic) === until) this.#spreading.delete(topic)
    })
  }

  #watch(connection: Connection): void {
    if (this.#watched.has(connection)) return
    this.#watched.add(connection)
    void connection.closed.then(() =>
      this.#left(
        this.#table.remove(({ link }) => link === connection),
        'its connection closed',
      ),
    )
  }

  #left(brokers: Broker[], why: string): void {
    for (const { brokerName, address } of brokers) this.#logger.info({ address }, `${quote(brokerName)} left: ${why}`)
  }
}
