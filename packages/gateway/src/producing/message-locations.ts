import type { SendContext, SendHooks } from '@skiffmq/client'
import { messageOf } from '@skiffmq/protocol'
import { BoundedMap } from '@skiffmq/runtime'
import { rulesOutEffect } from '@skiffmq/remoting'
import { StatusError } from '../status.ts'

const MESSAGES_MAX = 50_000
/** Clients make ids of 34 characters. Longer ones that begin alike share an entry, which costs an extra call. */
const ID_LENGTH_MAX = 128

/**
 * Records which brokers may hold a copy of each recent delayed or half message, since a recall or a rollback must reach
 * them all. A hedged or retried send can leave several copies, and so can a client that sends one message id twice.
 */
export class MessageLocations {
  /** For each message and broker, this counts the attempts that may have stored the message there. */
  readonly #attempts = new BoundedMap<string, Map<string, number>>(MESSAGES_MAX)
  readonly #rolledBack = new BoundedMap<string, true>(MESSAGES_MAX)

  /** The gateway's producer calls these. An attempt counts from its start, since it may outlast its send. */
  readonly hooks: SendHooks = {
    before: (attempt) => this.#count(attempt, 1),
    after: (attempt) => this.#count(attempt, rulesOutEffect(attempt.error) ? -1 : 0),
  }

  /** Returns broker names. There are none if the message did not go through this gateway, or did so long ago. */
  findBrokers(topic: string, messageId: string): string[] {
    const counts = this.#attempts.get(keyOf(topic, messageId)) ?? []
    return [...counts].filter(([, count]) => count > 0).map(([brokerName]) => brokerName)
  }

  /** A slow broker may store its copy after the rollback has reached it, so the gateway remembers the rollback. */
  markRolledBack(topic: string, messageId: string): void {
    // A long id may share its entry with another message, which must not be rolled back with it.
    if (messageId.length < ID_LENGTH_MAX) this.#rolledBack.set(keyOf(topic, messageId), true)
  }

  isRolledBack(topic: string, messageId: string): boolean {
    return this.#rolledBack.has(keyOf(topic, messageId))
  }

  #count({ type, queue: { topic, brokerName }, messageId }: SendContext, change: number): void {
    if (type === 'normal') return
    const key = keyOf(topic, messageId)
    // A message that is sent again after its rollback begins a new transaction.
    if (change > 0) this.#rolledBack.delete(key)
    const counts = this.#attempts.get(key) ?? new Map<string, number>()
    this.#attempts.set(key, counts.set(brokerName, Math.max(0, (counts.get(brokerName) ?? 0) + change)))
  }
}

function keyOf(topic: string, messageId: string): string {
  // The text is copied, because a slice would keep the whole id in memory.
  return Buffer.from(`${topic} ${messageId.slice(0, ID_LENGTH_MAX)}`).toString()
}

/** Use this when a broker that may hold a copy has not answered. Its code is one after which clients may retry. */
export function unconfirmedError(what: string, errors: readonly unknown[], remedy: string): StatusError {
  const problem = `A broker that may hold the message has not confirmed the ${what}.`
  return new StatusError('INTERNAL_SERVER_ERROR', `${problem} ${remedy} ${errors.map(messageOf).join(' ')}`)
}

export function rejectionReasons(results: readonly PromiseSettledResult<unknown>[]): unknown[] {
  return results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []))
}
