import {
  coalesced,
  messageOf,
  type Cancel,
  type Clock,
  type Logger,
  type RequestOf,
  type TopicNews,
} from '@skiffmq/protocol'
import { dial, dispatcher, type Connection } from '@skiffmq/remoting'

const CALL_TIMEOUT_MS = 10_000
const GOODBYE_TIMEOUT_MS = 1000
const FIRST_REDIAL_MS = 50
const REDIAL_MS_MAX = 1000

export interface LinkOptions {
  /** The broker as it is now. */
  describe(): RequestOf<'registerBroker'>
  /** Says whether the news changed anything. */
  learn(news: TopicNews): boolean
  clock: Clock
  logger: Logger
}

/** A broker's connection to one name server. Whenever it closes, it is dialled again and the broker registers anew. */
export class NameServerLink {
  readonly #address: string
  readonly #options: LinkOptions
  #connection: Connection | undefined
  #state: 'new' | 'registered' | 'failing' | 'closed' = 'new'
  #redialMs = FIRST_REDIAL_MS
  #cancelRedial: Cancel | undefined

  constructor(address: string, options: LinkOptions) {
    this.#address = address
    this.#options = options
  }

  get isRegistered(): boolean {
    return this.#state === 'registered'
  }

  /** Resolves when the name server has the broker's present topics, or the attempt has failed. */
  readonly register = coalesced(async () => {
    try {
      for (let changed = true; changed && this.#state !== 'closed';) {
        const reply = await this.#connect().call('registerBroker', this.#options.describe(), CALL_TIMEOUT_MS)
        if (!this.#registered()) return
        changed = reply.body?.topicNews !== undefined && this.#options.learn(reply.body.topicNews)
      }
    } catch (error) {
      this.#failed(messageOf(error))
    }
  })

  async close(): Promise<void> {
    const sayGoodbye = this.isRegistered
    this.#state = 'closed'
    this.#cancelRedial?.()
    try {
      if (sayGoodbye) await this.#connection?.call('unregisterBroker', this.#options.describe(), GOODBYE_TIMEOUT_MS)
    } catch {
      // Closing the connection tells it the same.
    }
    this.#connection?.close()
  }

  #connect(): Connection {
    if (this.#connection?.isOpen) return this.#connection
    const { clock, logger } = this.#options
    const connection = dial(this.#address, { clock, dispatch: dispatcher({ registerNow: this.register }, logger) })
    void connection.closed.then((error) => {
      if (this.#state === 'closed' || this.#connection !== connection) return
      this.#failed(error === undefined ? 'the connection was closed' : messageOf(error))
      this.#cancelRedial?.()
      this.#cancelRedial = clock.after(this.#redialMs, () => void this.register())
      this.#redialMs = Math.min(this.#redialMs * 2, REDIAL_MS_MAX)
    })
    return (this.#connection = connection)
  }

  /** False if the link was closed while the reply was on its way. */
  #registered(): boolean {
    if (this.#state === 'closed') return false
    if (this.#state !== 'registered')
      this.#options.logger.info({}, `Registered with the name server at ${this.#address}`)
    this.#state = 'registered'
    this.#redialMs = FIRST_REDIAL_MS
    return true
  }

  #failed(why: string): void {
    if (this.#state === 'closed' || this.#state === 'failing') return
    this.#state = 'failing'
    const remedy = 'Trying again; check that it runs, and that --nameserver names it.'
    this.#options.logger.warn({}, `Cannot register with the name server at ${this.#address}: ${why}. ${remedy}`)
  }
}
