/** A call that got no usable answer. An answer that says no is a `Refusal` instead. */
export class CallFailure extends Error {
  override readonly name = 'CallFailure'
  readonly reason: 'unreachable' | 'timeout'
  /** False when the request certainly never left this process. */
  readonly mayHaveArrived: boolean

  constructor(reason: CallFailure['reason'], message: string, details: { mayHaveArrived: boolean; cause?: unknown }) {
    super(message, details.cause === undefined ? {} : { cause: details.cause })
    this.reason = reason
    this.mayHaveArrived = details.mayHaveArrived
  }

  static timeout(timeoutMs: number, mayHaveArrived: boolean): CallFailure {
    const awaited = mayHaveArrived ? 'answer' : 'connection'
    return new CallFailure('timeout', `no ${awaited} within ${Math.round(timeoutMs)} ms`, { mayHaveArrived })
  }
}
