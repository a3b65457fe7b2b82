import { Producer, type Message, type SendOptions, type SendResult } from '@skiffmq/client'
import { ClusterCalls, readPage, type PageRequest } from '@skiffmq/client/internal'
import { Malformed, topicNameProblem, type MessagePage } from '@skiffmq/protocol'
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

  /** Asks every broker that was ever heard of, so that one which is down shows as unreadable and not as empty. */
  async read(request: PageRequest): Promise<MessagePage> {
    const badName = topicNameProblem(request.topic)
    if (badName) throw new Malformed(badName)
    const { brokers } = await this.#controls.state()
    const up = brokers.filter(({ state }) => state === 'up').map(({ name, address }) => ({ brokerName: name, address }))
    const down = brokers.filter(({ state }) => state !== 'up')

    const page = await readPage(this.#calls, up, request)
    page.unreadable.push(...down.map(({ name, state }) => ({ brokerName: name, problem: `${name} is ${state}` })))
    return page
  }

  async close(): Promise<void> {
    await Promise.all([this.#calls.close(), this.#producer?.then((producer) => producer.close())])
  }
}
