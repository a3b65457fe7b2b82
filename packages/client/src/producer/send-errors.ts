import { messageOf, quote, type Queue } from '@skiffmq/protocol'
import { SkiffError, type SkiffErrorCode } from '../errors.ts'
import { errorCodeOf } from '../routes/name-servers.ts'
import type { SendAttempt } from './attempt.ts'

const REMEDIES = {
  REFUSED: '',
  TIMEOUT: ' Check the brokers with skiffmq status, or raise timeoutMs.',
  UNREACHABLE: ' Check that the brokers are up (skiffmq status), and that this machine can reach those addresses.',
}

/** For a send whose attempts have all ended without success. */
export function attemptsFailed(topic: string, attempts: readonly SendAttempt[], cause: unknown): SkiffError {
  const code = errorCodeOf(cause)
  return withAttempts(code, `Sending to ${quote(topic)} failed.`, REMEDIES[code], attempts, cause)
}

export function aborted(topic: string, attempts: readonly SendAttempt[], cause: unknown): SkiffError {
  return withAttempts('ABORTED', `Sending to ${quote(topic)} was aborted.`, '', attempts, cause)
}

export function neverAttempted(topic: string, timeoutMs: number, nameServers: readonly string[]): SkiffError {
  const remedy = `Check the name server (${nameServers.join(', ')}), or raise timeoutMs.`
  return new SkiffError(
    'TIMEOUT',
    `No attempt to send to ${quote(topic)} could start within ${timeoutMs} ms. ${remedy}`,
  )
}

/** `pinned` is the queue that the send had to go to, if any. */
export function nowhereToSend(topic: string, pinned: Queue | undefined): SkiffError {
  const problem = pinned
    ? `The route of ${quote(topic)} has no broker ${quote(pinned.brokerName)}. Check the name, and that it is up`
    : `The topic ${quote(topic)} has no writable queue. Check its permission, and that its brokers are not read-only`
  return new SkiffError('NO_ROUTE', `${problem} (skiffmq topic show ${topic}).`)
}

function withAttempts(
  code: SkiffErrorCode,
  lead: string,
  remedy: string,
  attempts: readonly SendAttempt[],
  cause: unknown,
): SkiffError {
  const mayBeStored = attempts.some((attempt) => attempt.mayBeStored)
  const story = attempts.map(({ queue, address, error }, index) => {
    const what = error ? messageOf(error).replace(/\.$/, '') : 'no answer yet'
    return ` Attempt ${index + 1}, ${queue.brokerName} at ${address}: ${what}.`
  })
  const message = lead + story.join('') + (mayBeStored ? ' The message may have been stored.' : '') + remedy
  return new SkiffError(code, message, { attempts: attempts.map((attempt) => attempt.summary()), mayBeStored, cause })
}
