// Which messages a fault affects, and how its hits are counted.
import * as v from 'valibot'
import { topicNameProblem } from '../cluster/names.ts'
import { Malformed, quote } from '../errors.ts'
import { integerFrom, isObject } from '../wire/schema.ts'
import type { ParametersOf } from './rows.ts'

/** Limits a fault to the messages that match all that is given. By default it affects every message, until a heal. */
export interface FaultScope {
  topic?: string | undefined
  /** One tag, and not an expression. */
  tag?: string | undefined
  /** A message matches if this is one of its keys. */
  key?: string | undefined
  /** The fault ends after this many hits. */
  times?: number | undefined
}

/** A fault that has been set has these too, and its `times` is the number of hits that it has left. */
export interface Counted {
  id: string
  /** How many sends, verdicts or messages it has affected. */
  hits: number
}

/** How many faults that have ended are remembered for a broker, and for all groups together. */
export const ENDED_FAULTS_MAX = 256

/** The schemas of what a fault has in a state, in addition to its row's. */
export const COUNTED_FAULT: v.ObjectEntries = {
  id: v.string(),
  hits: integerFrom(0, Number.MAX_SAFE_INTEGER),
  times: v.optional(integerFrom(0, 2 ** 31 - 1)),
}

const topicSchema = v.pipe(
  v.string('a string'),
  v.check((name) => !topicNameProblem(name), "a topic's name"),
)
const labelSchema = v.pipe(v.string('a string'), v.maxLength(1024, 'at most 1024 characters long'))
export const oneTagSchema = v.pipe(
  labelSchema,
  v.check((tag) => tag.trim() !== '' && tag !== '*' && !tag.includes('||'), 'one tag, or left out for every tag'),
)
const keySchema = v.pipe(labelSchema, v.regex(/^[^ ]+$/, 'one key with no space, or left out for every key'))

/** `things` is what the fault counts. */
export function scopeOf(things: string): ParametersOf<FaultScope> {
  const timesSchema = v.optional(integerFrom(1, 2 ** 31 - 1))
  return {
    topic: { kind: 'text', help: 'only messages of this topic', schema: v.optional(topicSchema) },
    tag: { kind: 'text', help: 'only messages with this tag', schema: v.optional(oneTagSchema) },
    key: { kind: 'text', help: 'only messages with this key', schema: v.optional(keySchema) },
    times: { kind: 'number', help: `only this many ${things}`, placeholder: 'count', schema: timesSchema },
  }
}

/** Spreading a number would give no scope at all, so that `duplicate(1)` would hit every message. */
export function fromScope(scope: FaultScope = {}): FaultScope {
  if (isObject(scope)) return { ...scope }
  throw new Malformed("A fault's scope must be an object, as in { key: 'o-1', times: 1 }.")
}

/** A new fault replaces one of the same kind, topic, tag and key. */
export function isSameFault(a: { action: string } & FaultScope, b: { action: string } & FaultScope): boolean {
  return a.action === b.action && a.topic === b.topic && a.tag === b.tag && a.key === b.key
}

/** Gives text such as ` for orders with key "o-1"`, or nothing for a fault that is not limited to some messages. */
export function describeScope({ topic, tag, key }: FaultScope): string {
  const labels = [...(tag ? [`tag ${quote(tag)}`] : []), ...(key ? [`key ${quote(key)}`] : [])]
  return (topic ? ` for ${topic}` : '') + (labels.length > 0 ? ` with ${labels.join(' and ')}` : '')
}
