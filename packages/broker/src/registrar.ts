import {
  encodeRegistration,
  MASTER_ID,
  Perm,
  settlesWithin,
  type Cancel,
  type Clock,
  type Logger,
  type RequestOf,
} from '@skiffmq/protocol'
import type { Identity } from './identity.ts'
import { NameServerLink } from './name-server-link.ts'
import type { Topics } from './topics.ts'

const HEARTBEAT_PERIOD_MS = 10_000
/** A name server drops a broker that misses three heartbeats. */
const HEARTBEAT_TIMEOUT_MS = 30_000

interface Parts extends Identity {
  writable: boolean
  topics: Pick<Topics, 'all' | 'learn'>
  clock: Clock
  logger: Logger
}

/** Keeps every name server told about this broker. Each has a link of its own, so a frozen one holds up no other. */
export class Registrar {
  readonly #links: NameServerLink[]
  readonly #clock: Clock
  readonly #stopHeartbeat: Cancel
  #latest: Promise<unknown> = Promise.resolve()

  constructor(nameServers: readonly string[], broker: Parts) {
    const { topics, clock, logger } = broker
    const options = { describe: () => describe(broker), learn: topics.learn.bind(topics), clock, logger }
    this.#links = nameServers.map((address) => new NameServerLink(address, options))
    this.#clock = clock
    this.#stopHeartbeat = clock.every(HEARTBEAT_PERIOD_MS, () => this.register())
  }

  get isRegistered(): boolean {
    return this.#links.some((link) => link.isRegistered)
  }

  register(): void {
    this.#latest = Promise.all(this.#links.map((link) => link.register()))
  }

  /** Waits until every name server that can be reached knows the present topics, but no longer than `limitMs`. */
  caughtUp(limitMs: number): Promise<unknown> {
    return settlesWithin(this.#clock, limitMs, this.#latest)
  }

  async close(): Promise<void> {
    this.#stopHeartbeat()
    await Promise.all(this.#links.map((link) => link.close()))
  }
}

function describe({ cluster, name, address, writable, topics }: Parts): RequestOf<'registerBroker'> {
  const { dataVersion, topicConfigTable: configs, topicEvents } = topics.all()
  const allowed = writable ? Perm.ALL : ~Perm.WRITE
  const topicConfigTable = new Map(
    [...configs].map(([topic, config]) => [topic, { ...config, perm: config.perm & allowed }]),
  )
  return {
    clusterName: cluster,
    brokerName: name,
    brokerAddr: address,
    brokerId: MASTER_ID,
    haServerAddr: address,
    compressed: false,
    heartbeatTimeoutMillis: HEARTBEAT_TIMEOUT_MS,
    ...encodeRegistration({ topics: { dataVersion, topicConfigTable }, topicEvents }),
  }
}
