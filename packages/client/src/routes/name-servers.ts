import { messageOf, Refusal, ResponseCode, type Cancel, type Clock } from '@skiffmq/protocol'
import { CallFailure } from '@skiffmq/remoting'
import { SkiffError } from '../errors.ts'

/** How long a name server may think before the next is asked as well. */
const PATIENCE_MS = 300

/** Several name servers used as one. One is asked first for as long as it answers promptly. */
export class NameServers {
  readonly addresses: readonly string[]
  readonly #clock: Clock
  /** Those that failed, or were slow, when they were last asked. */
  readonly #troubled = new Set<string>()
  #preferred = 0

  constructor(addresses: readonly string[], clock: Clock) {
    this.addresses = addresses
    this.#clock = clock
  }

  /**
   * The first answer wins, and a slow server is joined by the next, not abandoned. "No such topic" gives undefined, but
   * only after those that seem well have been asked too: one that has just restarted knows nothing yet.
   */
  ask<Answer>(question: (address: string) => Promise<Answer>): Promise<Answer | undefined> {
    let waiting = [...this.addresses.slice(this.#preferred), ...this.addresses.slice(0, this.#preferred)]
    const failures = new Map<string, unknown>()
    let cancelPatience: Cancel | undefined
    let saidMissing = false

    return new Promise((resolve, reject) => {
      const finish = (answer: Answer | undefined): void => {
        waiting = []
        cancelPatience?.()
        resolve(answer)
      }
      const askNext = (): void => {
        cancelPatience?.()
        const address = waiting.shift()
        if (address === undefined) return saidMissing ? finish(undefined) : undefined
        if (waiting.length > 0 || saidMissing) {
          cancelPatience = this.#clock.after(PATIENCE_MS, () => {
            this.#troubled.add(address)
            askNext()
          })
        }
        void unlessMissing(question(address)).then(
          (answer) => {
            this.#troubled.delete(address)
            if (this.#troubled.has(this.addresses[this.#preferred] ?? ''))
              this.#preferred = this.addresses.indexOf(address)
            if (answer !== undefined) return finish(answer)
            saidMissing = true
            waiting = waiting.filter((other) => !this.#troubled.has(other))
            askNext()
          },
          (error: unknown) => {
            this.#troubled.add(address)
            if (failures.set(address, error).size === this.addresses.length) reject(noNameServer(failures))
            else askNext()
          },
        )
      }
      askNext()
    })
  }
}

export function isMissingTopic(error: unknown): boolean {
  return error instanceof Refusal && error.code === ResponseCode.TOPIC_NOT_EXIST
}

export async function unlessMissing<Answer>(answer: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await answer
  } catch (error) {
    if (isMissingTopic(error)) return undefined
    throw error
  }
}

export function noNameServer(failures: Map<string, unknown>): SkiffError {
  const [cause] = failures.values()
  const each = [...failures].map(([address, error]) => `${address}: ${messageOf(error)}`).join('; ')
  const remedy = 'Check that the cluster is up (skiffmq up), and that this is the address of its name server.'
  return new SkiffError(errorCodeOf(cause), `No name server answered (${each}). ${remedy}`, { cause })
}

export function errorCodeOf(cause: unknown): 'REFUSED' | 'TIMEOUT' | 'UNREACHABLE' {
  if (cause instanceof Refusal) return 'REFUSED'
  return cause instanceof CallFailure && cause.reason === 'timeout' ? 'TIMEOUT' : 'UNREACHABLE'
}
