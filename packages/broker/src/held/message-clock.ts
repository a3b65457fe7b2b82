import { integerFrom, messageOf, Refusal, ResponseCode, type Logger } from '@skiffmq/protocol'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'

/** About 30,000 years, which keeps due times exact. */
const AHEAD_MS_MAX = 1e15

interface Options {
  name: string
  disk: Disk
  clock: { wallMs(): number }
  logger: Logger
}

/** The time by which held messages fall due: the wall clock, plus what tests have added. Nothing else goes by it. */
export class MessageClock {
  readonly #options: Options
  readonly #file: StateFile<{ aheadMs: number }>
  #aheadMs: number

  constructor(options: Options) {
    this.#options = options
    this.#file = new StateFile(options.disk, 'config/clock.json', v.object({ aheadMs: integerFrom(0, AHEAD_MS_MAX) }))
    this.#aheadMs = this.#file.load(options.logger)?.aheadMs ?? 0
  }

  nowMs(): number {
    return this.#options.clock.wallMs() + this.#aheadMs
  }

  advance(ms: number): void {
    const aheadMs = this.#aheadMs + ms
    try {
      if (aheadMs > AHEAD_MS_MAX) throw new Error('it is as far ahead as it goes. Start with an empty data folder.')
      this.#file.save({ aheadMs })
    } catch (error) {
      const remark = `${this.#options.name} cannot move its clock: ${messageOf(error)}`
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
    }
    this.#aheadMs = aheadMs
  }
}
