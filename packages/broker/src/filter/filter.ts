import {
  decodeProperties,
  holdsCopies,
  javaHash,
  KiB,
  Malformed,
  Property,
  propertyIn,
  quote,
  Refusal,
  ResponseCode,
  tagsIn,
  type Rules,
} from '@skiffmq/protocol'
import { rightsToReadCopy, type Permit } from '@skiffmq/server'
import { decodeRecord, type Filter } from '@skiffmq/store'
import { parseSql } from './sql.ts'

/** The cache is emptied once it holds this many characters of expressions. */
const CACHE_LENGTH_MAX = 1024 * KiB
const ENTRY_OVERHEAD = 256

export interface FilterExpression {
  expressionType: string
  subString: string
  /** These are the hashes of the tags, as a heartbeat gave them. */
  codeSet?: number[]
}

/** Parses filter expressions, and caches the results because every pull names its filter again. */
export class Filters {
  readonly #cache = new Map<string, Filter | undefined>()
  readonly #hasSearches: boolean
  #length = 0

  /** `hasSearches` says whether SQL has CONTAINS, STARTSWITH and ENDSWITH. */
  constructor({ hasSearches }: { hasSearches: boolean }) {
    this.#hasSearches = hasSearches
  }

  /** Returns undefined for an expression that lets everything through. */
  get({ expressionType, subString }: FilterExpression): Filter | undefined {
    const key = `${expressionType}\n${subString}`
    if (this.#cache.has(key)) return this.#cache.get(key)
    const filter = parse(expressionType, subString, this.#hasSearches)
    if ((this.#length += key.length + ENTRY_OVERHEAD) > CACHE_LENGTH_MAX) {
      this.#cache.clear()
      this.#length = 0
    } else this.#cache.set(key, filter)
    return filter
  }

  /** Compares the tags themselves as well as their hashes, for gRPC clients, which do not compare them again. */
  getExact(expression: FilterExpression): Filter | undefined {
    const filter = this.get(expression)
    if (!filter || expression.expressionType !== 'TAG') return filter
    const tags = tagsIn(expression.subString)
    return { ...filter, acceptsRecord: (bytes) => tags.includes(tagOf(decodeRecord(bytes))) }
  }
}

export function checkMayFilter({ enablePropertyFilter }: Rules, { expressionType }: FilterExpression): void {
  if (enablePropertyFilter || expressionType === 'TAG') return
  const remark = `This broker cannot filter by ${quote(expressionType)}. Set enablePropertyFilter=true, or filter by tag.`
  throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
}

/**
 * Makes a filter throw a refusal at the first retry or dead letter that the caller may not read. Unwanted ones are
 * checked too, since skipping one would lose it for its group, and reveal something of its properties.
 */
export function withRightsCheck(permit: Permit | undefined, topic: string, filter?: Filter): Filter | undefined {
  if (!permit || permit.allows('admin') || !holdsCopies(topic)) return filter
  return {
    acceptsRecord(bytes) {
      const record = decodeRecord(bytes)
      permit.check(rightsToReadCopy(record))
      const tagHash = javaHash(tagOf(record))
      return (filter?.acceptsTagHash?.(tagHash) ?? true) && (filter?.acceptsRecord?.(bytes) ?? true)
    },
  }
}

function parse(expressionType: string, expression: string, hasSearches: boolean): Filter | undefined {
  if (expressionType === 'TAG') return byTags(expression)
  if (expressionType === 'SQL92') return bySql(expression, hasSearches)
  throw unparsable(`${quote(expressionType)} is not a kind of filter. Use TAG or SQL92.`)
}

/** Two tags may share a hash. As with RocketMQ, clients compare the tags again. */
function byTags(expression: string): Filter | undefined {
  const hashes = new Set(tagsIn(expression).map(javaHash))
  return hashes.size === 0 ? undefined : { acceptsTagHash: (hash) => hashes.has(hash) }
}

function bySql(expression: string, hasSearches: boolean): Filter {
  try {
    const matches = parseSql(expression, hasSearches)
    return {
      acceptsRecord: (bytes) => matches(decodeProperties(decodeRecord(bytes).properties)),
    }
  } catch (error) {
    throw error instanceof Malformed ? unparsable(error.message) : error
  }
}

function tagOf({ properties }: { properties: string }): string {
  return propertyIn(properties, Property.TAGS) ?? ''
}

function unparsable(remark: string): Refusal {
  return new Refusal(ResponseCode.SUBSCRIPTION_PARSE_FAILED, remark)
}
