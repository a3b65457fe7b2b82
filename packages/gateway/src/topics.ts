import {
  mastersOf,
  RouteCache,
  SkiffError,
  type CachedRoute,
  type ClusterCalls,
  type RoutedBroker,
} from '@skiffmq/client/internal'
import {
  isRetryOrDeadLetterTopic,
  MESSAGE_TYPE,
  quote,
  refusalCode,
  ResponseCode,
  TEMPLATE_TOPIC,
  type CommandName,
  type ReplyOf,
  type RequestOf,
  type Rules,
} from '@skiffmq/protocol'
import { rulesOutEffect } from '@skiffmq/remoting'
import { BoundedMap, settlesWithin, type Clock } from '@skiffmq/runtime'
import type { MessageType } from './schema.ts'
import { StatusError } from './status.ts'

/** RocketMQ's proxy keeps a route for this long. */
export const PROXY_ROUTE_MS = 20_000
/** Only a topic of the type `PRIORITY` is read in that order, so the route of a mixed one does not offer it. */
const MIXED_TYPES: MessageType[] = ['NORMAL', 'FIFO', 'DELAY', 'TRANSACTION']
const SERVED_TYPES: MessageType[] = [...MIXED_TYPES, 'PRIORITY']
const ROUTES_GIVEN_MAX = 100_000
/** An older route is still used, while it is fetched again in the background. */
const FRESH_MS = 1000
/** A frozen broker may hold up an answer for this long, if other brokers can give it. */
const BROKER_WAIT_MS = 500
const FIRST_TYPE_WAIT_MS = 10_000
/** After this long, the cached route is used in place of a fresh one. */
const FETCH_WAIT_MS = 1000

export interface Topic {
  /** Brokers that left the route lately stay listed, as a push consumer drops its messages when their queue goes. */
  brokers: readonly RoutedBroker[]
  /** This is the topic's `message.type`, if it has one. */
  messageType: string | undefined
}

/** The routes and message types of the topics that clients use. They outlast a name server that is down. */
export class Topics {
  readonly #calls: ClusterCalls
  readonly #rules: Rules
  readonly #clock: Clock
  readonly #routes: RouteCache
  /** A cached route gets its entry once a broker has been asked for the topic's message type. */
  readonly #topics = new WeakMap<CachedRoute, Topic>()
  /** The key is a topic and the id of a client that has been given its route. */
  readonly #routesGiven = new BoundedMap<string, true>(ROUTES_GIVEN_MAX)

  constructor({ calls, rules, clock }: { calls: ClusterCalls; rules: Rules; clock: Clock }) {
    this.#calls = calls
    this.#rules = rules
    this.#clock = clock
    this.#routes = new RouteCache({
      lookUp: async (topic) => (await calls.askNameServer('getRoute', { topic }))?.body,
      clock,
    })
  }

  /** Uses the cache if it can, and refuses a topic that does not exist. */
  async get(topic: string): Promise<Topic> {
    const found = this.#findCached(topic) ?? (await this.#fetch(topic))
    if (found) return found
    throw topicNotFound(topic)
  }

  async getOrCreate(topic: string): Promise<Topic> {
    return this.#findCached(topic) ?? (await this.#fetch(topic)) ?? this.#create(topic)
  }

  /**
   * Asks the name server, even if the topic is cached. Only a client's first request creates a missing topic: clients
   * repeat the request every few seconds, which would otherwise bring back a topic that has been deleted.
   */
  async getForRoute(topic: string, clientId: string, mayCreate: boolean): Promise<Topic> {
    const key = `${topic} ${clientId}`
    const existing = await this.#fetchOrCached(topic)
    if (!existing && (!mayCreate || this.#routesGiven.has(key))) throw topicNotFound(topic)
    const found = existing ?? (await this.#create(topic))
    this.#routesGiven.set(key, true)
    return found
  }

  /** Calls `use` with the topic. If that throws, the cache may be out of date, so it is called again after a fetch. */
  async withTopic<Result>(topic: string, use: (found: Topic) => Result): Promise<Result> {
    const found = await this.get(topic)
    try {
      return use(found)
    } catch {
      const fresh = await this.#fetchOrCached(topic)
      if (fresh) return use(fresh)
      throw topicNotFound(topic)
    }
  }

  /**
   * Calls the master of one of the topic's brokers. After a promotion the cached route names the old master, so a request
   * that it has turned away, or never got, is repeated at the new one.
   */
  async askBroker<Name extends CommandName>(
    topic: string,
    brokerName: string,
    name: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name>> {
    const broker = await this.#getBroker(topic, brokerName)
    try {
      return await this.#calls.askBroker(broker, name, request)
    } catch (error) {
      if (!mayBeOldMaster(error)) throw error
      await this.#fetchOrCached(topic).catch(() => undefined)
      const master = this.#findCached(topic)?.brokers.find((each) => each.brokerName === brokerName)
      if (!master || master.address === broker.address) throw error
      return this.#calls.askBroker(master, name, request)
    }
  }

  #getBroker(topic: string, name: string): Promise<RoutedBroker> {
    return this.withTopic(topic, ({ brokers }) => {
      const broker = brokers.find(({ brokerName }) => brokerName === name)
      if (broker) return broker
      const problem = `${quote(name)} is not in the route of ${quote(topic)}.`
      throw new StatusError('INTERNAL_SERVER_ERROR', `${problem} Bring it back.`)
    })
  }

  #findCached(topic: string): Topic | undefined {
    const cached = this.#routes.get(topic)
    if (!cached) return undefined
    // If this fails, the cached route stays.
    if (this.#clock.nowMs() - cached.askedAtMs > FRESH_MS) this.#fetch(topic).catch(() => undefined)
    return this.#topics.get(cached)
  }

  async #fetchOrCached(topic: string): Promise<Topic | undefined> {
    const cached = this.#routes.get(topic)
    const known = cached && this.#topics.get(cached)
    const fetching = this.#fetch(topic)
    return known && !(await settlesWithin(this.#clock, FETCH_WAIT_MS, fetching)) ? known : fetching
  }

  async #fetch(topic: string): Promise<Topic | undefined> {
    const fetched = await this.#routes.fetchAgain(topic).catch((error: unknown) => {
      if (!this.#routes.get(topic)) throw error
    })
    const cached = this.#routes.get(topic)
    if (!cached) return undefined
    const { brokers } = cached
    // An empty route would look like a fault of the client.
    if (brokers.length === 0) {
      const problem = `Every master that has ${quote(topic)} is down, and gRPC cannot use a slave.`
      throw new StatusError('INTERNAL_SERVER_ERROR', `${problem} Bring one back, or promote a slave.`)
    }
    const isRouted = fetched?.isMissing === false

    // Where a topic without a type takes only normal messages, a guess at the type would refuse good ones.
    const needsAnswer = this.#rules.grpcDefaultMessageType !== 'MIXED' && !this.#topics.has(cached)
    const waitMs = needsAnswer ? FIRST_TYPE_WAIT_MS : BROKER_WAIT_MS
    const requests = brokers.map(({ address }) => this.#calls.at(address, 'getTopic', { topic }, waitMs))
    const config = await Promise.any(requests).catch(() => undefined)
    // A name server that has just restarted knows no topic, so only a broker can confirm that one has been deleted.
    const codes = config || isRouted ? [] : await Promise.all(requests.map((request) => request.catch(refusalCode)))
    if (codes.includes(ResponseCode.TOPIC_NOT_EXIST)) {
      this.#routes.delete(topic)
      return undefined
    }
    if (!config && needsAnswer)
      throw new StatusError('INTERNAL_SERVER_ERROR', `No broker has told the type of ${quote(topic)}. Bring one back.`)
    const messageType = config ? config.body.attributes?.[MESSAGE_TYPE] : this.#topics.get(cached)?.messageType
    const found = { brokers, messageType }
    this.#topics.set(cached, found)
    return found
  }

  async #create(topic: string): Promise<Topic> {
    if (!this.#rules.grpcCreatesTopics) {
      const problem = `No broker has the topic ${quote(topic)}, and RocketMQ's proxy creates none.`
      throw new StatusError('TOPIC_NOT_FOUND', `${problem} Create it: skiffmq topic create ${topic}`)
    }
    const template = await this.#calls.askNameServer('getRoute', { topic: TEMPLATE_TOPIC })
    if (!template) {
      if ((await this.#calls.allBrokers()).length === 0)
        throw new StatusError('INTERNAL_SERVER_ERROR', 'No broker is registered. Start one, and try again.')
      const remedy = `Create it: skiffmq topic create ${topic}`
      throw new StatusError(
        'TOPIC_NOT_FOUND',
        `No broker has the topic ${quote(topic)}, and none creates it. ${remedy}`,
      )
    }
    // The other brokers would copy the topic from the first, but ordered messages would then change their queue.
    const creations = mastersOf(template.body).map((broker) => this.#calls.askBroker(broker, 'provideTopic', { topic }))
    await Promise.any(creations).catch(() => Promise.all(creations))
    await settlesWithin(this.#clock, BROKER_WAIT_MS, Promise.allSettled(creations))
    return this.get(topic)
  }
}

export function acceptedTypes({ messageType }: Topic, { grpcDefaultMessageType }: Rules): MessageType[] {
  // Where a topic without a type takes everything, so does one that is marked UNSPECIFIED. In RocketMQ that takes nothing.
  const isMixed = (messageType ?? 'UNSPECIFIED') === 'UNSPECIFIED' && grpcDefaultMessageType === 'MIXED'
  if (isMixed || messageType === 'MIXED') return MIXED_TYPES
  return SERVED_TYPES.filter((type) => type === (messageType ?? grpcDefaultMessageType))
}

/** Returns the topic if a client may send or recall messages of this type there. */
export function checkType(name: string, topic: Topic, type: MessageType, rules: Rules): Topic {
  if (!rules.enableTopicMessageTypeCheck || acceptedTypes(topic, rules).includes(type)) return topic
  if (topic.messageType === 'MIXED' || isRetryOrDeadLetterTopic(name)) return topic
  const problem = `The topic ${quote(name)} takes only ${acceptedTypes(topic, rules).join(', ') || 'UNSPECIFIED'} messages, and this is a ${type} one.`
  const remedy = `Use a topic of the type ${type}, or set enableTopicMessageTypeCheck=false in rmq-proxy.json.`
  throw new StatusError('MESSAGE_PROPERTY_CONFLICT_WITH_TYPE', `${problem} ${remedy}`)
}

export function readableBrokers(name: string, { brokers }: Topic): RoutedBroker[] {
  const readable = brokers.filter(({ readQueues }) => readQueues > 0)
  if (readable.length > 0) return readable
  throw new StatusError('FORBIDDEN', `The topic ${quote(name)} is not readable. Set its permission to rw.`)
}

/** A request that may have arrived is not repeated, since the new master may have copied its effect. */
function mayBeOldMaster(error: unknown): boolean {
  const code = refusalCode(error)
  if (code === undefined) return error instanceof SkiffError && rulesOutEffect(error.cause)
  return code === ResponseCode.SERVICE_NOT_AVAILABLE || code === ResponseCode.SLAVE_NOT_AVAILABLE
}

function topicNotFound(topic: string): StatusError {
  return new StatusError('TOPIC_NOT_FOUND', `No broker has the topic ${quote(topic)}. See skiffmq topic list.`)
}
