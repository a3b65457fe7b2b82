// Decides what one user's policies allow, in the order of RocketMQ's AclAuthorizationHandler.
import {
  groupOwning,
  POLICY_TYPES,
  RETRY_PREFIX,
  type Policy,
  type PolicyAction,
  type PolicyEntry,
} from '@skiffmq/protocol'
import type { Right } from './acl.ts'
import { networkPattern } from './address-pattern.ts'

/** No name has this character, so a name that ends in it matches only prefixes. */
const UNLISTED = '\0'

interface Entry {
  /** It is undefined for the resource `*`. */
  type: string | undefined
  name: string
  isPrefix: boolean
  actions: readonly PolicyAction[]
  isFrom: ((ip: string) => boolean) | undefined
  isAllowed: boolean
}

/** One policy's entries. Each list is in the order in which its entries win. */
interface Index {
  byName: Map<string, Entry[]>
  byPrefix: Entry[]
}

export class Policies {
  readonly #cluster: string
  readonly #indexes: Index[]
  /** If the user may read all of these, it may read every topic. */
  readonly #doubtfulTopics: string[]

  constructor(policies: readonly Policy[], cluster: string) {
    const byType = POLICY_TYPES.map((type) =>
      policies.flatMap(({ policyType, entries }) => (policyType === type ? entries.map(toEntry) : [])),
    )
    const denials = byType.flat().filter(({ type, isAllowed }) => type === 'Topic' && !isAllowed)
    this.#cluster = cluster
    this.#indexes = byType.map(toIndex)
    this.#doubtfulTopics = [UNLISTED, ...denials.map(({ name, isPrefix }) => (isPrefix ? name + UNLISTED : name))]
  }

  /** Returns what the user lacks for this right, or undefined if it has the right. */
  findMissing(right: Right, ip: string): Right | 'admin' | undefined {
    if ('everyTopic' in right) {
      const reading = (topic: string): Entry | undefined => this.#decide('Topic', topic, ['Sub'], ip)
      const named = right.orOn === undefined ? undefined : reading(right.orOn)
      if (named?.isAllowed && !named.isPrefix) return undefined
      return this.#doubtfulTopics.every((topic) => reading(topic)?.isAllowed) ? undefined : right
    }
    const { type, name, actions } = right
    if (type === 'Topic' && groupOwning(name) !== undefined) {
      const others = actions.filter((action) => action !== 'Pub')
      // A send to a retry or dead-letter topic is judged by its message, in `needToSend`. Pub is not enough.
      if (others.length === 0) return 'admin'
      if (name.startsWith(RETRY_PREFIX))
        return this.findMissing({ type: 'Group', name: name.slice(RETRY_PREFIX.length), actions: others }, ip)
    }
    return this.#decide(type, type === 'Cluster' ? this.#cluster : name, actions, ip)?.isAllowed ? undefined : right
  }

  #decide(type: string, name: string, actions: readonly PolicyAction[], ip: string): Entry | undefined {
    for (const { byName, byPrefix } of this.#indexes) {
      const named = byName.get(name)
      if (named) for (const entry of named) if (applies(entry, type, actions, ip)) return entry
      for (const entry of byPrefix) if (name.startsWith(entry.name) && applies(entry, type, actions, ip)) return entry
    }
    return undefined
  }
}

function applies(entry: Entry, type: string, wanted: readonly PolicyAction[], ip: string): boolean {
  if ((entry.type ?? type) !== type) return false
  for (const action of entry.actions) if (action === 'All' || wanted.includes(action)) return entry.isFrom?.(ip) ?? true
  return false
}

function toEntry({ resource, actions, sourceIps, decision }: PolicyEntry): Entry {
  const colon = resource.indexOf(':')
  const isPrefix = resource.endsWith('*')
  return {
    type: colon < 0 ? undefined : resource.slice(0, colon),
    name: resource.slice(colon + 1, isPrefix ? -1 : undefined),
    isPrefix,
    actions,
    isFrom: sourceIps && networkPattern(sourceIps),
    isAllowed: decision === 'Allow',
  }
}

/** A whole name beats the longest prefix, which beats `Topic:*`, which beats `*`. On a tie, Deny wins. */
function toIndex(entries: Entry[]): Index {
  const rank = ({ type, name }: Entry): number => (type === undefined ? -1 : name.length)
  const index: Index = { byName: new Map(), byPrefix: [] }
  for (const entry of entries.sort((a, b) => rank(b) - rank(a) || Number(a.isAllowed) - Number(b.isAllowed))) {
    if (entry.isPrefix) index.byPrefix.push(entry)
    else index.byName.set(entry.name, [...(index.byName.get(entry.name) ?? []), entry])
  }
  return index
}
