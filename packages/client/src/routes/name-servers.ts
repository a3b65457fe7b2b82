import { messageOf, Refusal, ResponseCode, type Cancel, type Clock } from '@skiffmq/protocol'
import { CallFailure } from '@skiffmq/remoting'
import { SkiffError } from '../errors.ts'

/** How long a name server may think before the next is asked as well. */
const PATIENCE_MS = 300

/** Several name servers used as one. Whichever answered last is asked first. */
export class NameServers {
  readonly addresses: readonly string[]
  readonly #clock: Clock
  #preferred = 0

  constructor(addresses: readonly string[], clock: Clock) {
    this.addresses = addresses
    this.#clock = clock
  }

  /** The first answer wins; "no such topic" is one, and gives undefined. A slow server is joined, not abandoned. */
  ask<Answer>(question: (address: string) => Promise<Answer>): Promise<Answer | undefined> {
    const waiting = [...this.addresses.slice(this.#preferred), ...this.addresses.slice(0, this.#preferred)]
    const failures = new Map<string, unknown>()
    let cancelPatience: Cancel | undefined
    let answered = false

    return new Promise((resolve, reject) => {
      const askNext = (): void => {
        cancelPatience?.()
        const address = waiting.shift()
        if (address === undefined) return
        if (waiting.length > 0) cancelPatience = this.#clock.after(PATIENCE_MS, askNext)

        void unlessMissing(question(address)).then(
          (answer) => {
            if (!answered) this.#preferred = this.addresses.indexOf(address)
            answered = true
            cancelPatience?.()
            resolve(answer)
          },
          (error: unknown) => {
            if (failures.set(address, error).size === this.addresses.length) reject(noNameServer(failures))
            else if (!answered) askNext()
          },
        )
      }
      askNext()
    })
  }
}

export async function unlessMissing<Answer>(answer: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await answer
  } catch (error) {
    if (error instanceof Refusal && error.code === ResponseCode.TOPIC_NOT_EXIST) return undefined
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
