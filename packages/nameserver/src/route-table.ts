import {
  byBrokerName,
  MASTER_ID,
  Perm,
  RETRY_PREFIX,
  TOPIC_LENGTH_MAX,
  type BrokerData,
  type ClusterInfo,
  type DataVersion,
  type QueueData,
  type Route,
  type TopicConfig,
  type TopicTable,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { BoundedMap } from '@skiffmq/runtime'

/** A client's first heartbeats reach the brokers one by one, and it may ask for the route again between them. */
const RETRY_TOPIC_SPREAD_MS = 10_000
const PREDICTED_RETRY_TOPICS_MAX = 1000

/** One broker process. A master and its slaves share a name, and differ in id and address. */
export interface RegisteredBroker {
  cluster: string
  brokerName: string
  brokerId: number
  address: string
  /** The address for clients outside its network. */
  externalAddress: string | undefined
  haServerAddr: string
  /** It expires after this long without a heartbeat. */
  timeoutMs: number
  connection: Connection
  /** A skiffmq broker's registration gives all its topics. Apache's may give only one that has changed. */
  isSkiffmq: boolean
}

interface LiveBroker extends RegisteredBroker {
  /** The topics in its latest registration. */
  topics: TopicTable
  heartbeatAtMs: number
}

interface RoutedTopics {
  configs: ReadonlyMap<string, TopicConfig>
  /** Topics whose routes were deleted. They return if the broker registers them again. */
  hidden: Set<string>
  /** Whether `wipeWritePerm` has made the broker's routes read-only. */
  isWiped: boolean
  /** A slave's topics are routed only until a master registers, since they may be behind. */
  isFromMaster: boolean
}

/** A request that came in on the external port is answered with the brokers' external addresses. */
export interface Requester {
  isExternal: boolean
}

export function getAddressFor(
  broker: { address: string; externalAddress?: string | undefined },
  { isExternal }: Requester,
): string {
  return (isExternal ? broker.externalAddress : undefined) ?? broker.address
}

/** Records which brokers are alive, and which queues each has. It is RocketMQ's `RouteInfoManager`. */
export class RouteTable {
  readonly #clock: { nowMs(): number }
  /** The key is the broker's address. */
  readonly #brokers = new Map<string, LiveBroker>()
  /** The key is the broker's name. An entry lasts as long as a master or slave of that name is registered. */
  readonly #topicsByBroker = new Map<string, RoutedTopics>()
  /** When each retry topic was last asked for before any broker had it. */
  readonly #retryTopicAskedAtMs = new BoundedMap<string, number>(PREDICTED_RETRY_TOPICS_MAX)

  constructor(clock: { nowMs(): number }) {
    this.#clock = clock
  }

  /** Returns the broker whose name and id this one has taken over, if there is one. */
  register(broker: RegisteredBroker, topics: TopicTable): RegisteredBroker | undefined {
    const { address, brokerName, brokerId } = broker
    const before = this.#brokers.get(address)
    const replaced = this.findNamesake(broker)
    this.#brokers.set(address, { ...broker, topics, heartbeatAtMs: this.#clock.nowMs() })
    this.remove((other) => other === replaced)
    const known = this.#topicsByBroker.get(brokerName)
    const isFromMaster = brokerId === MASTER_ID
    if (known?.isFromMaster && !isFromMaster) return replaced

    const kept =
      known && !broker.isSkiffmq ? [...known.configs].filter(([topic]) => !known.hidden.has(topic)) : undefined
    // Creating a topic on our brokers must not undo a wipe. On Apache's it does, as it would in RocketMQ.
    const staysWiped =
      before?.connection === broker.connection &&
      (broker.isSkiffmq || isSameVersion(before.topics.dataVersion, topics.dataVersion))
    this.#topicsByBroker.set(brokerName, {
      configs: kept ? new Map([...kept, ...topics.topicConfigTable]) : topics.topicConfigTable,
      hidden: new Set(),
      isWiped: staysWiped && known?.isWiped === true,
      isFromMaster,
    })
    return replaced
  }

  /** Finds a broker with the same name and id at another address. */
  findNamesake({ address, brokerName, brokerId }: RegisteredBroker): RegisteredBroker | undefined {
    return this.listBrokers().find(
      (other) => other.brokerName === brokerName && other.brokerId === brokerId && other.address !== address,
    )
  }

  findMaster(name: string): RegisteredBroker | undefined {
    return this.#listMasters().find(({ brokerName }) => brokerName === name)
  }

  /** Returns the version of the topics that the broker last registered, or undefined if it is not registered. */
  recordHeartbeat(address: string): DataVersion | undefined {
    const broker = this.#brokers.get(address)
    if (broker) broker.heartbeatAtMs = this.#clock.nowMs()
    return broker?.topics.dataVersion
  }

  remove(matches: (broker: LiveBroker) => boolean): RegisteredBroker[] {
    const removed = this.listBrokers().filter(matches)
    for (const { address } of removed) this.#brokers.delete(address)
    const names = new Set(this.listBrokers().map(({ brokerName }) => brokerName))
    for (const name of this.#topicsByBroker.keys()) if (!names.has(name)) this.#topicsByBroker.delete(name)
    return removed
  }

  removeExpired(): RegisteredBroker[] {
    const nowMs = this.#clock.nowMs()
    return this.remove(({ heartbeatAtMs, timeoutMs }) => nowMs - heartbeatAtMs >= timeoutMs)
  }

  listBrokers(): LiveBroker[] {
    return [...this.#brokers.values()]
  }

  getHeartbeatAges(): Map<string, number> {
    const masters = this.#listMasters()
    return new Map(masters.map(({ brokerName, heartbeatAtMs }) => [brokerName, this.#clock.nowMs() - heartbeatAtMs]))
  }

  findRoute(topic: string, requester: Requester): Route | undefined {
    const brokerDatas = this.#getBrokerDatas(requester).filter(({ brokerName }) =>
      this.#findQueueData(brokerName, topic),
    )
    const queueDatas = brokerDatas.flatMap(({ brokerName }) => this.#findQueueData(brokerName, topic) ?? [])
    return queueDatas.length > 0 ? { brokerDatas, filterServerTable: {}, queueDatas } : undefined
  }

  /** Returns the route that a retry topic will have once every broker has created it. It needs all to be skiffmq's. */
  predictRetryRoute(topic: string, requester: Requester): Route | undefined {
    if (!topic.startsWith(RETRY_PREFIX)) return undefined
    if (this.#brokers.size === 0 || this.listBrokers().some(({ isSkiffmq }) => !isSkiffmq)) return undefined
    const nowMs = this.#clock.nowMs()
    if (!this.findRoute(topic, requester)) this.#retryTopicAskedAtMs.set(topic.slice(0, TOPIC_LENGTH_MAX), nowMs)
    else if (nowMs - (this.#retryTopicAskedAtMs.get(topic) ?? -Infinity) >= RETRY_TOPIC_SPREAD_MS) return undefined
    const brokerDatas = this.#getBrokerDatas(requester)
    const queues = { readQueueNums: 1, writeQueueNums: 1, perm: Perm.READ_WRITE, topicSysFlag: 0 }
    return {
      brokerDatas,
      filterServerTable: {},
      queueDatas: brokerDatas.map(
        ({ brokerName }) => this.#findQueueData(brokerName, topic) ?? { brokerName, ...queues },
      ),
    }
  }

  getClusterInfo(requester: Requester): ClusterInfo {
    const brokers = this.#getBrokerDatas(requester)
    const clusterAddrTable = new Map<string, string[]>()
    for (const { cluster, brokerName } of brokers) {
      clusterAddrTable.set(cluster, [...(clusterAddrTable.get(cluster) ?? []), brokerName])
    }
    return { brokerAddrTable: new Map(brokers.map((broker) => [broker.brokerName, broker])), clusterAddrTable }
  }

  listTopics(cluster?: string): string[] {
    const lists = this.#listRoutedTopics(cluster).map(({ configs, hidden }) =>
      [...configs.keys()].filter((topic) => !hidden.has(topic)),
    )
    return [...new Set(lists.flat())].sort()
  }

  /** Whether a live master has registered the topic, even if its route has been deleted. */
  hasTopic(topic: string, cluster: string): boolean {
    return this.#listMasters().some((each) => each.cluster === cluster && each.topics.topicConfigTable.has(topic))
  }

  hasWritableQueue(): boolean {
    for (const { brokerName } of this.#listMasters()) {
      const routed = this.#topicsByBroker.get(brokerName)
      for (const { perm } of !routed || routed.isWiped ? [] : routed.configs.values())
        if (perm & Perm.WRITE) return true
    }
    return false
  }

  deleteTopic(topic: string, cluster?: string): void {
    for (const { configs, hidden } of this.#listRoutedTopics(cluster)) if (configs.has(topic)) hidden.add(topic)
  }

  /** Removes the write permission from a broker's routes, or restores it. Returns the number of its topics. */
  setWiped(brokerName: string, isWiped: boolean): number {
    const routed = this.#topicsByBroker.get(brokerName)
    if (!routed) return 0
    routed.isWiped = isWiped
    return routed.configs.size - routed.hidden.size
  }

  #listMasters(): LiveBroker[] {
    return this.listBrokers().filter(({ brokerId }) => brokerId === MASTER_ID)
  }

  #findQueueData(brokerName: string, topic: string): QueueData | undefined {
    const routed = this.#topicsByBroker.get(brokerName)
    const config = routed?.configs.get(topic)
    if (!routed || !config || routed.hidden.has(topic)) return undefined
    const { readQueueNums, writeQueueNums, perm, topicSysFlag } = config
    return { brokerName, readQueueNums, writeQueueNums, perm: routed.isWiped ? perm & ~Perm.WRITE : perm, topicSysFlag }
  }

  #listRoutedTopics(cluster?: string): RoutedTopics[] {
    const brokers = this.#getBrokerDatas().filter((broker) => cluster === undefined || broker.cluster === cluster)
    return brokers.flatMap(({ brokerName }) => this.#topicsByBroker.get(brokerName) ?? [])
  }

  /** The list is sorted by name. */
  #getBrokerDatas(requester: Requester = { isExternal: false }): BrokerData[] {
    const brokers = new Map<string, BrokerData>()
    for (const broker of this.#brokers.values()) {
      const { cluster, brokerName, brokerId } = broker
      const brokerAddrs = brokers.get(brokerName)?.brokerAddrs ?? new Map<number, string>()
      brokers.set(brokerName, {
        brokerAddrs: brokerAddrs.set(brokerId, getAddressFor(broker, requester)),
        brokerName,
        cluster,
      })
    }
    return [...brokers.values()].sort(byBrokerName)
  }
}

export function isSameVersion(a: DataVersion, b: DataVersion): boolean {
  return a.counter === b.counter && a.timestamp === b.timestamp
}
