import { randomBytes } from 'node:crypto'
import { messageOf, type Credentials, type RequestOf } from '@skiffmq/protocol'
import type { Cancel, Clock, Logger } from '@skiffmq/runtime'
import { dial, dispatcher, outwardHost, type Connection, type TlsOptions } from '@skiffmq/remoting'
import { ClusterCalls, mastersOf, type BrokerAddress } from '../routes/cluster-calls.ts'

const HEARTBEAT_MS = 30_000
/** A broker whose connection has closed is looked for this often. */
const RECONNECT_MS = 1000
/** After this long, such a broker is only looked for with each heartbeat. */
const RECONNECT_FOR_MS = 600_000

interface CheckConnectionsOptions {
  nameServers: string[]
  credentials?: Credentials | undefined
  tls?: TlsOptions | undefined
  timeoutMs: number
  logger: Logger
}

type OnCheck = (
  check: RequestOf<'checkTransaction'>,
  brokerName: string,
  connection: Connection,
) => Promise<void> | void

interface BrokerConnection {
  connection: Connection
  /** This resolves once the broker has answered the first heartbeat. */
  registered: Promise<unknown>
}

/**
 * Registers producer groups with every broker, and keeps the connections on which brokers check their transactions.
 * It covers brokers that this producer has not sent to, because it may have to answer for a producer that crashed.
 */
export class CheckConnections {
  readonly #options: CheckConnectionsOptions
  readonly #clock: Clock
  readonly #onCheck: OnCheck
  readonly #calls: ClusterCalls
  readonly #clientId = `${outwardHost()}@${process.pid}#${randomBytes(6).toString('hex')}`
  readonly #byAddress = new Map<string, BrokerConnection>()
  /** This says when each broker's connection closed, by broker name. */
  readonly #closedAtMs = new Map<string, number>()
  readonly #timers: Cancel[]
  #groups: readonly string[]
  #closed = false

  constructor(options: CheckConnectionsOptions, groups: readonly string[], clock: Clock, onCheck: OnCheck) {
    this.#groups = groups
    this.#options = options
    this.#clock = clock
    this.#onCheck = onCheck
    const { nameServers: nameServer, timeoutMs, credentials, tls } = options
    this.#calls = new ClusterCalls({ nameServer, timeoutMs, credentials, tls }, clock)
    this.#timers = [
      clock.every(HEARTBEAT_MS, () => this.#heartbeatAll()),
      clock.every(RECONNECT_MS, () => this.#reconnect()),
    ]
    void this.#connectToAll()
  }

  /** Resolves once the producer groups are registered on the connection. */
  async connectionTo({ brokerName, address }: BrokerAddress): Promise<Connection> {
    this.#calls.checkOpen()
    const known = this.#byAddress.get(address)
    const { connection, registered } = known?.connection.isOpen ? known : this.#open(brokerName, address)
    await registered
    return connection
  }

  setGroups(groups: readonly string[]): void {
    const [before, now] = [new Set(this.#groups), new Set(groups)]
    const removed = this.#groups.filter((group) => !now.has(group))
    this.#groups = groups
    for (const { connection } of this.#byAddress.values()) {
      const unregister = (producerGroup: string): Promise<unknown> =>
        connection.call('unregisterClient', { clientID: this.#clientId, producerGroup }, this.#options.timeoutMs)
      void Promise.allSettled(removed.map(unregister))
    }
    if (groups.some((group) => !before.has(group))) this.#heartbeatAll()
  }

  async close(): Promise<void> {
    this.#closed = true
    for (const cancel of this.#timers) cancel()
    for (const { connection } of this.#byAddress.values()) connection.close()
    await this.#calls.close()
  }

  #open(brokerName: string, address: string): BrokerConnection {
    const checkTransaction = (check: RequestOf<'checkTransaction'>): ReturnType<OnCheck> =>
      this.#onCheck(check, brokerName, connection)
    const { credentials, tls, logger } = this.#options
    const dispatch = dispatcher({ checkTransaction }, logger)
    const connection = dial(address, { credentials, tls, clock: this.#clock, dispatch })
    const entry = {
      connection,
      registered: this.#sendHeartbeat(connection).then(() => this.#closedAtMs.delete(brokerName)),
    }
    this.#byAddress.set(address, entry)
    void connection.closed.then(() => {
      if (this.#byAddress.get(address) !== entry) return
      this.#byAddress.delete(address)
      if (!this.#closedAtMs.has(brokerName)) this.#closedAtMs.set(brokerName, this.#clock.nowMs())
    })
    return entry
  }

  async #sendHeartbeat(connection: Connection): Promise<void> {
    const producerDataSet = this.#groups.map((groupName) => ({ groupName }))
    const body = { clientID: this.#clientId, producerDataSet, consumerDataSet: [] }
    await connection.call('heartbeat', { body }, this.#options.timeoutMs).catch((error: unknown) => {
      connection.close()
      throw error
    })
  }

  #heartbeatAll(): void {
    void Promise.allSettled([...this.#byAddress.values()].map(({ connection }) => this.#sendHeartbeat(connection)))
    void this.#connectToAll()
  }

  #reconnect(): void {
    for (const [name, atMs] of this.#closedAtMs)
      if (this.#clock.nowMs() - atMs > RECONNECT_FOR_MS) this.#closedAtMs.delete(name)
    if (this.#closedAtMs.size > 0 || this.#byAddress.size === 0) void this.#connectToAll()
  }

  async #connectToAll(): Promise<void> {
    try {
      const cluster = await this.#calls.askNameServer('getClusterInfo', {})
      const brokers = mastersOf({ brokerDatas: [...(cluster?.body.brokerAddrTable.values() ?? [])] })
      await Promise.all(brokers.map((broker) => this.connectionTo(broker)))
    } catch (error) {
      if (!this.#closed)
        this.#options.logger.info({}, `Not every broker can check transactions yet: ${messageOf(error)}`)
    }
  }
}
