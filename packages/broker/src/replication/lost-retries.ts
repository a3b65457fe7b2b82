import { integer, messageOf, Refusal } from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { oneAtATime, settlesWithin, type Clock, type Logger } from '@skiffmq/runtime'
import { listSetAside, StateFile, type SetAsideRecord } from '@skiffmq/store'
import * as v from 'valibot'
import { requestsFor, type Sources } from './retry-requests.ts'

const REPEAT_MS = 1000

interface Parts extends Sources {
  clock: Clock
  logger: Logger
}

/**
 * Makes up for the retries and dead letters that this slave has set aside. Their consumers may since have committed past
 * the messages, so the slave sends those back once more, or repeats the send that a consumer made itself.
 */
export class LostRetries {
  readonly #parts: Parts
  readonly #file: StateFile<{ sentBackTo: number }>
  readonly #inTurn = oneAtATime()
  /** These retries of the oldest owed set-aside have been made up for. */
  readonly #sent = new Set<number>()
  #isPending: boolean

  constructor(parts: Parts) {
    this.#parts = parts
    this.#file = new StateFile(parts.disk, 'config/lost-retries.json', v.object({ sentBackTo: integer }))
    this.#isPending = listSetAside(parts.disk).length > 0
  }

  /** This holds until the first attempt has ended. A reset waits for that, or a retry could outlive it. */
  get isPending(): boolean {
    return this.#isPending
  }

  /** Call this when the slave has caught up. It never rejects, and repeats what fails for as long as the link is open. */
  async sendBack(master: Connection): Promise<void> {
    const { clock, logger } = this.#parts
    for (let isFirst = true; master.isOpen; isFirst = false) {
      try {
        await this.#inTurn(() => this.#sendOwed(master))
        return
      } catch (error) {
        if (isFirst) logger.warn({}, `Cannot make up for the retries that were set aside yet: ${messageOf(error)}`)
      } finally {
        this.#isPending = false
      }
      await settlesWithin(clock, REPEAT_MS, master.closed)
    }
  }

  /** After a reset, the retries belong to no message. */
  giveUp(): void {
    const last = this.#listOwed().at(-1)
    if (last) this.#file.saveNow({ sentBackTo: last.number })
  }

  #listOwed(): SetAsideRecord[] {
    const sentBackTo = this.#file.load(this.#parts.logger)?.sentBackTo ?? 0
    return listSetAside(this.#parts.disk).filter(({ number }) => number > sentBackTo)
  }

  async #sendOwed(master: Connection): Promise<void> {
    for (const setAside of this.#listOwed()) {
      let refusal: Refusal | undefined
      for (const [commitLogOffset, call] of requestsFor(this.#parts, setAside)) {
        if (this.#sent.has(commitLogOffset)) continue
        try {
          await call(master)
          this.#sent.add(commitLogOffset)
        } catch (error) {
          if (!(error instanceof Refusal)) throw error
          // A refusal may concern only one group, so the others go on.
          refusal = error
        }
      }
      if (refusal) throw refusal
      this.#file.saveNow({ sentBackTo: setAside.number })
      const count = this.#sent.size
      if (count > 0) this.#parts.logger.info({}, `Sent back ${count} messages whose retries were set aside`)
      this.#sent.clear()
    }
  }
}
