import { Producer, type Message, type SendOptions, type SendResult } from '@skiffmq/client'
import { ClusterCalls, readBacklog, readPage, type BrokerAddress, type PageRequest } from '@skiffmq/client/internal'
import { groupNameProblem, Malformed, topicNameProblem, type Backlog, type MessagePage } from '@skiffmq/protocol'
import type { ClusterControls } from './cluster-controls.ts'

/** Sends and reads across all brokers, for callers who have only the name server's address. */
export class ClusterMessages {
  readonly #nameServer: string
  readonly #controls: Pick<ClusterControls, 'state'>
  readonly #calls: ClusterCalls
  #producer: Promise<Producer> | undefined

  constructor(nameServer: string, controls: Pick<ClusterControls, 'state'>) {
    this.#nameServer = nameServer
    this.#controls = controls
    this.#calls = new ClusterCalls({ nameServer })
  }

  async send(message: Message, options: SendOptions): Promise<SendResult> {
    this.#producer ??= Producer.connect({ nameServer: this.#nameServer, group: 'skiffmq-http' })
    return (await this.#producer).send(message, options)
  }

  async read(request: PageRequest): Promise<MessagePage> {
    const badName = topicNameProblem(request.topic)
    if (badName) throw new Malformed(badName)
    return this.#fromEveryBroker((brokers) => readPage(this.#calls, brokers, request))
  }

  async backlog(group: string): Promise<Backlog> {
    const badName = groupNameProblem(group)
    if (badName) throw new Malformed(badName)
    return this.#fromEveryBroker((brokers) => readBacklog(this.#calls, brokers, group, { partial: true }))
  }

  async close(): Promise<void> {
    await Promise.all([this.#calls.close(), this.#producer?.then((producer) => producer.close())])
  }

  /** Counts every broker that was ever heard of, so that one which is down shows as unreadable and not as empty. */
  async #fromEveryBroker<Result extends Pick<MessagePage, 'unreadable'>>(
    read: (brokers: BrokerAddress[]) => Promise<Result>,
  ): Promise<Result> {
    const { brokers } = await this.#controls.state()
    const up = brokers.filter(({ state }) => state === 'up').map(({ name, address }) => ({ brokerName: name, address }))
    const down = brokers.filter(({ state }) => state !== 'up')

    const result = await read(up)
    result.unreadable.push(...down.map(({ name, state }) => ({ brokerName: name, problem: `${name} is ${state}` })))
    return result
  }
}
