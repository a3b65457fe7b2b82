import { CheckConnections, type ClusterCalls } from '@skiffmq/client/internal'
import {
  decodeRecords,
  Property,
  propertyIn,
  quote,
  Refusal,
  refusalCode,
  ResponseCode,
  SysFlag,
  type Credentials,
  type ReplyOf,
  type RequestOf,
  type Rules,
} from '@skiffmq/protocol'
import type { Clock, Logger } from '@skiffmq/runtime'
import { toGrpcMessage } from '../messages.ts'
import { readTopic } from '../request.ts'
import type { StatusReply, EndTransactionRequestRead } from '../schema.ts'
import type { Sessions } from '../sessions.ts'
import { OK, StatusError } from '../status.ts'
import type { Topics } from '../topics.ts'
import { rejectionReasons, unconfirmedError, type MessageLocations } from './message-locations.ts'

const VERDICT_FLAGS = { COMMIT: SysFlag.TRANSACTION_COMMIT, ROLLBACK: SysFlag.TRANSACTION_ROLLBACK }

interface TransactionsOptions {
  nameServers: string[]
  credentials: Credentials | undefined
  topics: Pick<Topics, 'get' | 'askBroker'>
  locations: Pick<MessageLocations, 'findBrokers' | 'markRolledBack' | 'isRolledBack'>
  sessions: Pick<Sessions, 'findCheckers'>
  calls: ClusterCalls
  rules: Rules
  clock: Clock
  logger: Logger
}

/**
 * Passes commits and rollbacks to the brokers, and the brokers' transaction checks to the clients. gRPC producers have
 * no group, so the topic's name is used as one, as in RocketMQ.
 */
export class Transactions {
  readonly #options: TransactionsOptions
  #checkConnections: CheckConnections | undefined

  constructor(options: TransactionsOptions) {
    this.#options = options
  }

  /**
   * The request names no broker, so it goes to every broker of the topic. A commit is done once one copy is committed,
   * and a rollback only once every broker that may hold a copy has answered.
   */
  async end(request: EndTransactionRequestRead): Promise<StatusReply> {
    const { locations } = this.#options
    const topic = readTopic(request.topic)
    const { transactionId: msgId, verdict } = request
    if (msgId.trim() === '') throw new StatusError('INVALID_TRANSACTION_ID', 'The transaction id is blank.')
    if (verdict !== 'COMMIT' && verdict !== 'ROLLBACK') return { status: OK }

    // A rollback is final, even for a copy that a slow broker stored after it.
    const { isLost } = await this.#endOnBrokers(
      topic,
      msgId,
      locations.isRolledBack(topic, msgId) ? 'ROLLBACK' : verdict,
    )
    // If a fault has dropped the rollback, the client must be asked again.
    if (verdict === 'ROLLBACK' && !isLost) locations.markRolledBack(topic, msgId)
    return { status: OK }
  }

  async #endOnBrokers(
    topic: string,
    msgId: string,
    verdict: keyof typeof VERDICT_FLAGS,
  ): Promise<ReplyOf<'endTransaction'>> {
    const { topics, locations } = this.#options
    const half = { commitLogOffset: -1, tranStateTableOffset: 0, msgId, topic, producerGroup: topic }
    const request = { ...half, commitOrRollback: VERDICT_FLAGS[verdict], fromTransactionCheck: false }
    const endOn = (name: string): Promise<ReplyOf<'endTransaction'>> =>
      topics.askBroker(topic, name, 'endTransaction', request)
    const routed = (await topics.get(topic)).brokers.map(({ brokerName }) => brokerName)
    const known = locations.findBrokers(topic, msgId)
    const holders = known.length > 0 ? known : routed
    // A send through another gateway may have left a copy that this one does not know of.
    const endedElsewhere = anySucceeds(routed.filter((name) => !holders.includes(name)).map(endOn))

    const requests = holders.map(endOn)
    const answers = Promise.allSettled(requests)
    if (verdict === 'COMMIT' && (await anySucceeds(requests))) return {}
    const errors = rejectionReasons(await answers)
    const failures = errors.filter((error) => refusalCode(error) !== ResponseCode.QUERY_NOT_FOUND)
    if (failures.length > 0) throw unconfirmedError(verdict.toLowerCase(), failures, 'Give the verdict again.')
    const isLost = (await answers).some((answer) => answer.status === 'fulfilled' && answer.value.isLost)
    if (errors.length < requests.length || (await endedElsewhere)) return { isLost }
    const unknown = `No broker has the transaction ${quote(msgId)}. It may have been settled long ago, or reset.`
    throw new Refusal(ResponseCode.QUERY_NOT_FOUND, unknown)
  }

  /** Registers with the brokers as a producer of these topics, so that they send their transaction checks here. */
  setProducerTopics(groups: string[]): void {
    const { nameServers, credentials, calls, clock, logger } = this.#options
    if (this.#checkConnections) return this.#checkConnections.setGroups(groups)
    if (groups.length === 0) return
    this.#checkConnections = new CheckConnections(
      { nameServers, credentials, timeoutMs: calls.timeoutMs, logger },
      groups,
      clock,
      (check) => this.#onCheck(check),
    )
  }

  async close(): Promise<void> {
    await this.#checkConnections?.close()
  }

  #onCheck({ record: bytes, msgId: transactionId }: RequestOf<'checkTransaction'>): void {
    for (const record of decodeRecords(bytes)) {
      if (transactionId !== undefined && this.#options.locations.isRolledBack(record.topic, transactionId)) {
        // If this fails, the broker asks again.
        this.#endOnBrokers(record.topic, transactionId, 'ROLLBACK').catch(() => undefined)
        continue
      }
      const turn = Number(propertyIn(record.properties, Property.TRANSACTION_CHECKS)) || 0
      const check = { message: toGrpcMessage(record, record.topic, this.#options.rules), transactionId }
      for (const session of this.#options.sessions.findCheckers(record.topic, turn)) session.write({ check })
    }
  }
}

function anySucceeds(calls: Promise<unknown>[]): Promise<boolean> {
  return Promise.any(calls).then(
    () => true,
    () => false,
  )
}
