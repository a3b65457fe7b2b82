import { responseName } from './wire/response-codes.ts'

/** A request that was understood and declined. Handlers throw it, and callers catch it: it crosses the wire. */
export class Refusal extends Error {
  override readonly name = 'Refusal'
  /** RocketMQ's response code. */
  readonly code: number

  constructor(code: number, remark: string) {
    super(remark)
    this.code = code
  }

  describe(): string {
    return `${responseName(this.code)} (${this.code}): ${this.message}`
  }
}

/** Bytes or text that do not have the layout that they should. */
export class Malformed extends Error {
  override readonly name = 'Malformed'
}

export function messageOf(error: unknown): string {
  if (error instanceof Refusal) return error.describe()
  // Node reports a failed connection to a name with several addresses this way, with no message of its own.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0])
  return error instanceof Error ? error.message : String(error)
}

/** The `ENOENT` of a system error. */
export function errnoOf(error: unknown): string | undefined {
  const code = typeof error === 'object' && error !== null && 'code' in error ? error.code : undefined
  return typeof code === 'string' ? code : undefined
}

const QUOTED_MAX = 160

/** Someone else's text, made safe to show in a message: short, in quotes, with control characters escaped. */
export function quote(text: string): string {
  const short = text.length > QUOTED_MAX ? `${text.slice(0, QUOTED_MAX)}...` : text
  return JSON.stringify(short).replace(/\p{Cc}/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}
