import type { ConnectOptions, Message, Producer, SendOptions, SendResult } from '@skiffmq/client'
import {
  byPresence,
  checkGroupName,
  checkTopicName,
  ClusterCalls,
  readGroupLag,
  readPage,
  SkiffError,
  type BrokerAddress,
  type KnownBrokers,
  type PageRequest,
} from '@skiffmq/client/internal'
import {
  Malformed,
  messageOf,
  Refusal,
  refusalCode,
  ResponseCode,
  type BrokerState,
  type GroupLag,
  type MessagePage,
} from '@skiffmq/protocol'

type Unreadable = MessagePage['unreadable']

interface BrokerStates {
  listBrokers(): Promise<BrokerState[]>
}

const NOT_FOUND_CODES: Partial<Record<SkiffError['code'], number>> = {
  NO_ROUTE: ResponseCode.TOPIC_NOT_EXIST,
  NO_GROUP: ResponseCode.QUERY_NOT_FOUND,
}

/** Calls the brokers that are up. A broker that is down is reported as unreadable, so that nobody takes it for empty. */
export class BrokerCalls extends ClusterCalls {
  readonly #cluster: ConnectOptions
  readonly #controls: BrokerStates
  #producer: Promise<Producer> | undefined

  constructor(cluster: ConnectOptions, controls: BrokerStates) {
    super(cluster)
    this.#cluster = cluster
    this.#controls = controls
    this.isSkiffmq = true
  }

  /**
   * A master that is up counts as present even if it is not routed, because the name server knows its address. But if its
   * slave is routed, the consumers have gone there.
   */
  override async knownBrokers(): Promise<KnownBrokers> {
    return byPresence(
      await this.#controls.listBrokers(),
      ({ state, routed, replicas }) => state === 'up' && (routed || !replicas.some((replica) => replica.routed)),
    )
  }

  listBrokers(): Promise<BrokerState[]> {
    return this.#controls.listBrokers()
  }

  async send(message: Message, options: SendOptions): Promise<SendResult> {
    // A name server starts without the producer's code. Any other import of that entry here would load it.
    this.#producer ??= import('@skiffmq/client').then(({ Producer }) =>
      Producer.connect({ ...this.#cluster, group: 'skiffmq-http' }),
    )
    return (await this.#producer).send(message, options).catch(rethrowAsRefusal)
  }

  readMessages(request: PageRequest): Promise<MessagePage> {
    return this.withUnreadable(async (brokers) => {
      checkTopicName(request.topic)
      return readPage(this, brokers, request)
    })
  }

  readLag(group: string): Promise<GroupLag> {
    return this.withUnreadable(async (brokers) => {
      checkGroupName(group)
      return readGroupLag(this, brokers, group, { partial: true })
    })
  }

  /** Gives `work` a server for each broker, and adds the brokers that have none to its result's `unreadable`. */
  async withUnreadable<Result extends object>(
    work: (brokers: BrokerAddress[]) => Promise<Result & { unreadable?: Unreadable }>,
  ): Promise<Result & { unreadable: Unreadable }> {
    const { present, absent } = await this.readableBrokers()
    const down = absent.map(({ brokerName, problem }) => ({ brokerName, problem }))
    const result = await work(present).catch((error: unknown) => {
      // The topic or group that was not found may be on a broker that is down.
      const isNotFound = error instanceof SkiffError && error.code in NOT_FOUND_CODES
      if (down.length === 0 || !isNotFound) rethrowAsRefusal(error)
      const rest = present.length > 0 ? `Of the others: ${messageOf(error)}` : 'No broker is up. Bring one back.'
      const remark = `${down.map(({ problem }) => problem).join(', ')}. ${rest}`
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
    })
    return { ...result, unreadable: [...(result.unreadable ?? []), ...down] }
  }

  /** Asks each broker for a list, and joins the lists. A broker that fails is reported as unreadable. */
  collect<Item>(ask: (broker: BrokerAddress) => Promise<Item[]>): Promise<{ items: Item[]; unreadable: Unreadable }> {
    return this.withUnreadable(async (brokers) => {
      const unreadable: Unreadable = []
      const lists = brokers.map((broker) =>
        ask(broker).catch((error: unknown): Item[] => {
          const { brokerName } = broker
          const isUnknown = refusalCode(error) === ResponseCode.REQUEST_CODE_NOT_SUPPORTED
          const problem = isUnknown ? `${brokerName} lacks skiffmq's own request for this` : messageOf(error)
          unreadable.push({ brokerName, problem })
          return []
        }),
      )
      return { items: (await Promise.all(lists)).flat(), unreadable }
    })
  }

  override async close(): Promise<void> {
    await Promise.all([super.close(), this.#producer?.then((producer) => producer.close())])
  }
}

/** Runs a client's check of arguments, and refuses the request if that fails. */
export function checkRequest<Result>(check: () => Result): Result {
  try {
    return check()
  } catch (error) {
    rethrowAsRefusal(error)
  }
}

/** Throws a client's error again as a refusal, from which the server takes its response code and HTTP status. */
export function rethrowAsRefusal(error: unknown): never {
  if (!(error instanceof SkiffError)) throw error
  if (error.code === 'INVALID_MESSAGE' || error.code === 'INVALID_OPTION') throw new Malformed(error.message)
  const fallback = NOT_FOUND_CODES[error.code] ?? ResponseCode.SERVICE_NOT_AVAILABLE
  throw new Refusal(error.cause instanceof Refusal ? error.cause.code : fallback, error.message)
}
