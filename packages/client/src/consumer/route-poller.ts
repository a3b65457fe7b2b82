import { messageOf, readableQueues, TEMPLATE_TOPIC, type Queue } from '@skiffmq/protocol'
import { Backoff, LogOnce, type Clock } from '@skiffmq/runtime'
import { ClusterCalls } from '../routes/cluster-calls.ts'
import { awaitsBroker, RouteCache, readReplicasOf, type ReadReplica } from '../routes/route-cache.ts'
import type { ConsumerSettings } from './options.ts'

/** While a topic or a broker is missing, the routes are fetched at least this often. */
const INCOMPLETE_POLL_MS = 500

/** Keeps the routes of a consumer's topics up to date. It polls often after a change, and less often as time passes. */
export class RoutePoller {
  readonly #settings: ConsumerSettings
  readonly #calls: ClusterCalls
  readonly #backoff: Backoff
  readonly #cache: RouteCache
  #isIncomplete = false
  #isClosed = false

  constructor(settings: ConsumerSettings, clock: Clock) {
    const { nameServers: nameServer, timeoutMs, credentials, tls } = settings
    this.#settings = settings
    this.#calls = new ClusterCalls({ nameServer, timeoutMs, credentials, tls }, clock)
    this.#backoff = new Backoff(clock)
    this.#cache = new RouteCache({
      lookUp: async (topic) => (await this.#calls.askNameServer('getRoute', { topic, askAwaited: true }))?.body,
      onChange: () => this.#backoff.reset(),
      clock,
    })
  }

  getQueues(topic: string): Queue[] {
    const cached = this.#cache.get(topic)
    return cached ? readableQueues(topic, cached.route) : []
  }

  /** Returns the servers on which the consumer should join its group, by broker name. */
  getReadReplicas(): Map<string, ReadReplica> {
    // The route of a deleted topic is never replaced, so the others overrule it.
    const routes = this.#cache.all().sort((a, b) => Number(b.isMissing) - Number(a.isMissing))
    return new Map(routes.flatMap(({ route }) => readReplicasOf(route)).map((replica) => [replica.brokerName, replica]))
  }

  /** Rejects if no name server answers. */
  async refresh(): Promise<void> {
    const { subscriptions, topics, broadcast, retryTopic } = this.#settings
    const cache = this.#cache
    const routes = await Promise.all(subscriptions.map(({ topic }) => cache.fetch(topic)))
    // The consumer joins the brokers that would create a missing topic, so that they count its first message as lag.
    if ([...topics.keys()].some((topic) => !cache.get(topic))) routes.push(await cache.fetch(TEMPLATE_TOPIC))
    else cache.delete(TEMPLATE_TOPIC)

    const present = this.getReadReplicas()
    const lacksTopic = routes.some((cached) => !cached || cached.isMissing)
    const lacksBroker = cache.all().some(({ brokers }) => brokers.some(({ brokerName }) => !present.has(brokerName)))
    const lacksRetryQueue = !broadcast && (cache.get(retryTopic)?.route.queueDatas.length ?? 0) < present.size
    const lacksMaster = [...present.values()].some(({ isSlave }) => isSlave)
    this.#isIncomplete = lacksTopic || lacksBroker || lacksMaster || lacksRetryQueue || cache.all().some(awaitsBroker)
  }

  async run(afterPoll: () => void): Promise<void> {
    const { routePollMs, logger } = this.#settings
    const log = new LogOnce(logger)
    const isOpen = (): boolean => !this.#isClosed
    while (isOpen()) {
      await this.#backoff.backOff(this.#isIncomplete ? Math.min(INCOMPLETE_POLL_MS, routePollMs) : routePollMs)
      await this.refresh().then(
        () => log.reset(),
        (error: unknown) => isOpen() && log.warn({}, `Kept the cached routes: ${messageOf(error)}`),
      )
      if (isOpen()) afterPoll()
    }
  }

  /** Polls now, and often for a while, since a change in the cluster may take a moment to show in the routes. */
  pollNow(): void {
    this.#backoff.reset()
    this.#backoff.wake()
  }

  close(): Promise<void> {
    this.#isClosed = true
    this.#backoff.wake()
    return this.#calls.close()
  }
}
