import {
  byBrokerName,
  MASTER_ID,
  MESSAGE_TYPE,
  messageOf,
  Perm,
  ResponseCode,
  unlessRefused,
  type ReplicaState,
  type StoredMessage,
} from '@skiffmq/protocol'
import { ClusterCalls, type AbsentBroker, type BrokerAddress } from '../routes/cluster-calls.ts'
import { everyBroker, routeToRead, type PartialOption } from './every-broker.ts'
import { findTopicConfig } from './topic-admin.ts'
import { readTopic, type ReadOptions } from './topic-reader.ts'

export interface ServerStatus {
  address: string
  /** If the server did not answer, this says why. */
  problem?: string | undefined
}

export interface BrokerStatus extends ServerStatus, BrokerAddress {
  /** Whether the route lets producers send to it. */
  writable: boolean
}

export interface ClusterStatus {
  nameServers: ServerStatus[]
  /** These are the brokers in any name server's routes. `absentBrokers` lists the others. */
  brokers: BrokerStatus[]
}

export interface SlaveStatus extends ReplicaState {
  brokerName: string
  masterState: ReplicaState['state']
}

export interface TopicOnBroker extends BrokerAddress {
  readQueues: number
  writeQueues: number
  /** It comes from the route, so a read-only broker has no `w`. */
  permission: 'rw' | 'r' | 'w' | ''
  ordered: boolean
  messageType: string | undefined
  queues: { queueId: number; minOffset: number; maxOffset: number }[]
}

/** Adds the read-only questions that the CLI asks, and that `Admin` does not publish. */
export class Inspector extends ClusterCalls {
  /** A server that is down is reported in the result, and does not make this reject. */
  async status(): Promise<ClusterStatus> {
    const known = new Map<string, BrokerAddress & { nameServer: string }>()
    const askNameServer = async (address: string): Promise<void> => {
      for (const broker of await this.brokersAt(address)) {
        known.set(broker.brokerName, { ...broker, nameServer: address })
      }
    }
    const nameServers = await Promise.all(
      this.nameServers.addresses.map(async (address) => ({
        address,
        problem: await problemOf(askNameServer(address)),
      })),
    )
    const brokers = await Promise.all(
      [...known.values()].map(({ nameServer, ...broker }) => this.#brokerStatus(broker, nameServer)),
    )
    return { nameServers, brokers: brokers.sort(byBrokerName) }
  }

  /** Lists the brokers that are down or not routed, which the other calls do not show. */
  async absentBrokers(): Promise<AbsentBroker[]> {
    return (await this.knownBrokers()).absent
  }

  /** Lists the slaves that the name servers know. A name server that routes a slave knows best how that is. */
  async slaves(): Promise<SlaveStatus[]> {
    const views = await this.onEveryNameServer((address) => this.#slavesAt(address))
    const routedLast = views.flat().sort((a, b) => Number(a.routed) - Number(b.routed))
    const distinct = new Map(routedLast.map((slave) => [`${slave.brokerName} ${slave.id}`, slave]))
    return [...distinct.values()].sort((a, b) => a.id - b.id)
  }

  /** Rejects if any broker has neither its master nor a slave up, with its name and the remedy. */
  async requireAll(): Promise<void> {
    await everyBroker(this, {}, 'this is incomplete')
  }

  async describeTopic(topic: string, options: PartialOption = {}): Promise<TopicOnBroker[]> {
    // The list of brokers says whether they are skiffmq's, which can be asked for one topic.
    const [route] = await Promise.all([
      routeToRead(this, topic, options),
      this.nameServers.ask((address) => this.brokersAt(address)),
    ])
    const describe = async (broker: BrokerAddress): Promise<TopicOnBroker> => {
      const data = route.queueDatas.find(({ brokerName }) => brokerName === broker.brokerName)
      const { readQueueNums: readQueues = 0, writeQueueNums: writeQueues = 0, perm = 0 } = data ?? {}
      const offsetsOf = async (_: unknown, queueId: number): Promise<TopicOnBroker['queues'][number]> => ({
        queueId,
        minOffset: (await this.askBroker(broker, 'getMinOffset', { topic, queueId })).offset,
        maxOffset: (await this.askBroker(broker, 'getMaxOffset', { topic, queueId })).offset,
      })
      const config = await findTopicConfig(this, broker, topic)
      return {
        ...broker,
        readQueues,
        writeQueues,
        permission: `${perm & Perm.READ ? 'r' : ''}${perm & Perm.WRITE ? 'w' : ''}`,
        ordered: config?.order ?? false,
        messageType: config?.attributes?.[MESSAGE_TYPE],
        queues: await Promise.all(Array.from({ length: Math.max(readQueues, writeQueues) }, offsetsOf)),
      }
    }
    return Promise.all(route.brokers.map(describe))
  }

  read(topic: string, options: ReadOptions = {}): AsyncGenerator<StoredMessage> {
    return readTopic(this, topic, options)
  }

  async #slavesAt(nameServer: string): Promise<SlaveStatus[]> {
    const { brokerDatas, states } = await this.viewAt(nameServer)
    if (states) {
      return states.flatMap(({ name, state, replicas }) =>
        replicas.map((slave) => ({ brokerName: name, masterState: state, ...slave })),
      )
    }
    // Apache's name server knows only who is registered.
    const registered = { state: 'up', routed: true, stalled: false, copying: false } as const
    return brokerDatas.flatMap(({ brokerName, brokerAddrs }) => {
      const masterState = brokerAddrs.has(MASTER_ID) ? 'up' : 'unreachable'
      const slaves = [...brokerAddrs].filter(([id]) => id !== MASTER_ID)
      return slaves.map(([id, address]): SlaveStatus => ({ brokerName, masterState, id, address, ...registered }))
    })
  }

  async #brokerStatus(broker: BrokerAddress, nameServer: string): Promise<BrokerStatus> {
    // Every broker has a topic of its own name, whose route shows whether it takes writes.
    const topic = broker.brokerName
    const [problem, route] = await Promise.all([
      // Any account may ask this. A broker that denies permission has answered too, so it is up.
      problemOf(unlessRefused(ResponseCode.NO_PERMISSION, this.at(broker.address, 'listBrokerSystemTopics', {}))),
      this.at(nameServer, 'getRoute', { topic }).catch(() => undefined),
    ])
    return { ...broker, problem, writable: route?.body.queueDatas.some(({ perm }) => perm & Perm.WRITE) ?? true }
  }
}

function problemOf(call: Promise<unknown>): Promise<string | undefined> {
  return call.then(() => undefined, messageOf)
}
