// Turns what the log and the two lists of events say about some messages into the entries of their history.
import {
  DEAD_LETTER_PREFIX,
  groupOwning,
  Property,
  propertyIn,
  quote,
  RETRY_PREFIX,
  UNDECIDED_TOPIC,
  type BrokerHistory,
} from '@skiffmq/protocol'
import type { Cause } from '../events.ts'
import type { Copy } from './copies.ts'
import { filteredBy } from './group-recorder.ts'
import type { MessageEvent } from './message-events.ts'
import { inCausalOrder, type Moment } from './moments.ts'
import type { QueueEvent } from './queue-events.ts'

type Entry = BrokerHistory['events'][number]
type EventName = Entry['event']
type FaultKind = 'send-fault' | 'verdict-fault' | 'delivery-fault' | 'ack-fault'

interface Wording {
  next: Partial<Record<EventName, string>>
  meanwhile?: string
}

/** For each kind of fault, these are the events that it explains, and how. */
const FAULT_WORDING: Record<FaultKind, Wording> = {
  'send-fault': { next: { refused: 'hit this send', stored: 'hit this send', waiting: 'hit this send' } },
  'verdict-fault': {
    next: { checked: 'lost its commit or rollback' },
    meanwhile: 'has lost its commit or rollback since',
  },
  'delivery-fault': { next: { delivered: 'made it come again' }, meanwhile: 'has hit it since' },
  'ack-fault': {
    next: { handled: 'lost the commit or acknowledgement', delivered: 'made it come again' },
  },
}

export const DOUBT =
  'may have dropped it: it was at its last retry and over four hours old, or the consumer did not tell its maxReconsumeTimes.'

/** These delivery faults make a message late. The others repeat it. */
const DELAYING_FAULTS = ['reorder', 'stall']
const DELAY_WORDING: Wording = { next: { delivered: 'made it come late' }, meanwhile: 'has held it back since' }

/** One fact, before the facts are put in order. */
export type Fact = Moment & { messageId: string | undefined; group?: string | undefined } & (
    | { event: EventName; detail: string; clientId?: string | undefined; place?: number }
    | { fault: FaultKind; cause: Cause; place?: number }
  )

/** Tells how a copy came into the log. `replaced` is the waiting copy that it took the place of. */
export function factsOfCopy(copy: Copy, replaced: Copy | undefined, toWallMs: (messageMs: number) => number): Fact[] {
  const { record, messageId, marks } = copy
  const { topic, queueId, queueOffset, commitLogOffset, storeTimestamp: atMs, reconsumeTimes } = record
  const group = groupOwning(topic)
  const fact = (event: EventName, detail: string): Fact => {
    return { atMs, logOffset: commitLogOffset, sequence: Infinity, messageId, group, event, detail }
  }
  const until = marks.wait && new Date(toWallMs(marks.wait.dueAtMs)).toJSON()
  const isCopy = group !== undefined && propertyIn(record.properties, Property.RETRY_TOPIC) !== undefined
  // Retention moves a waiting message to the end of the log, which changes nothing for its user.
  if (marks.wait && marks.wait.kind === replaced?.marks.wait?.kind) return []

  if (topic === UNDECIDED_TOPIC)
    return [fact('rolled-back', `No check decided its transaction, so it was moved to ${UNDECIDED_TOPIC}.`)]
  if (isCopy && topic.startsWith(DEAD_LETTER_PREFIX))
    return [fact('dead-lettered', `The group has given it up, and it is now in ${topic}.`)]
  if (isCopy && topic.startsWith(RETRY_PREFIX) && reconsumeTimes > 0) {
    if (marks.replaces !== undefined && !marks.wait) return []
    const waits = until ? [fact('waiting', `It waits for retry ${reconsumeTimes} until ${until}.`)] : []
    return [fact('sent-back', `The consumer failed on it, and asked for retry ${reconsumeTimes}.`), ...waits]
  }

  const facts = replaced?.marks.wait?.kind === 'transaction' ? [fact('committed', 'Its producer committed it.')] : []
  if (marks.wait?.kind === 'transaction') return [fact('waiting', 'It waits for its transaction to be decided.')]
  if (until) return [...facts, fact('waiting', `It is delayed until ${until}.`)]
  const how = isCopy ? 'was put back for the group, in' : 'is in'
  return [...facts, fact('stored', `It ${how} queue ${queueId} of ${topic}, at offset ${queueOffset}.`)]
}

export function factsOfMessageEvent(event: MessageEvent): Fact[] {
  const { atMs, logOffset, sequence, messageId } = event
  const common = { atMs, logOffset, sequence, messageId }
  switch (event.kind) {
    case 'refused':
      return [{ ...common, event: 'refused', detail: event.reason }]
    case 'send-fault':
    case 'verdict-fault':
      return [{ ...common, fault: event.kind, cause: event.cause }]
    case 'checked': {
      const detail = `The broker asked a producer about its transaction, in check ${event.checks}.`
      return [{ ...common, event: 'checked', clientId: event.clientId, detail }]
    }
    case 'rolled-back':
      return [{ ...common, event: 'rolled-back', detail: 'Its producer rolled it back.' }]
    case 'recalled':
      return [{ ...common, event: 'recalled', detail: 'Its producer recalled it before it was due.' }]
    case 'resent':
      return []
  }
}

/** Tells what an event that covers the copy's offset means for that copy. */
export function factsOfQueueEvent(queueEvent: QueueEvent, { record, messageId, bytes }: Copy): Fact[] {
  const { kind, atMs, logOffset, sequence, track, reading, cause, value } = queueEvent
  const common = { atMs, logOffset, sequence, messageId, group: track.group, place: record.commitLogOffset }
  const fact = (event: EventName, detail: string): Fact => {
    return { ...common, clientId: reading?.reader.clientId, event, detail }
  }
  const filterer = reading && filteredBy(reading, bytes)
  switch (kind) {
    case 'fetched':
    case 'scanned': {
      const tag = propertyIn(record.properties, Property.TAGS)
      const itsTag = tag === undefined ? 'It has no tag' : `Its tag is ${quote(tag)}`
      if (filterer === 'broker')
        return [fact('filtered', `${itsTag}, and it does not match ${quote(reading?.expression ?? '')}.`)]
      if (kind === 'scanned') return []
      if (filterer === 'client')
        return [fact('filtered', `${itsTag}, so the client dropped it: it wants ${quote(reading?.ownTags ?? '')}.`)]
      const retry = track.topic.startsWith(RETRY_PREFIX) && record.reconsumeTimes > 0
      return [fact('delivered', `A consumer fetched it${retry ? `, for retry ${record.reconsumeTimes}` : ''}.`)]
    }
    case 'committed':
      return filterer ? [] : [fact('handled', 'The consumer finished with it, and did not send it back.')]
    case 'acknowledged':
      return [fact('handled', 'The consumer acknowledged it.')]
    case 'retried': {
      const waits = value > 0 ? [fact('waiting', `It waits ${value} ms for a retry.`)] : []
      return [fact('sent-back', 'The consumer failed on it, and asked for a retry.'), ...waits]
    }
    case 'not-retried':
      return [fact('sent-back', 'The consumer failed on it. The group has no retry queue, so it does not come again.')]
    case 'discarded':
      return [
        fact('filtered', 'It was past maxReconsumeTimes, so the client dropped it. Pop mode has no dead letters.'),
      ]
    case 'doubted':
      return [fact('incomplete', `${quote(track.group)} has acknowledged it, and ${DOUBT}`)]
    case 'delivery-fault':
    case 'ack-fault':
      return cause ? [{ ...common, fault: kind, cause }] : []
  }
}

/** Puts the facts in order, names each fault in the events that it explains, and adds the client to each result. */
export function toEntries(facts: readonly Fact[], brokerName: string): Entry[] {
  const told: { fact: Fact; entry: Entry }[] = []
  const faults: { fact: Extract<Fact, { fault: FaultKind }>; toldBefore: number }[] = []
  const clients = new Map<string, string | undefined>()
  let atMs = 0
  for (const fact of facts.toSorted(inCausalOrder)) {
    if ('fault' in fact) {
      faults.push({ fact, toldBefore: told.length })
      continue
    }
    const { event, messageId, group, detail } = fact
    if (event === 'delivered') clients.set(`${group} ${messageId}`, fact.clientId)
    const isResult = event === 'handled' || event === 'sent-back' || event === 'dead-lettered'
    const clientId = fact.clientId ?? (isResult ? clients.get(`${group} ${messageId}`) : undefined)
    // A message gets its store time a moment before it is written, and the wall clock may step back.
    atMs = Math.max(atMs, fact.atMs)
    told.push({ fact, entry: { atMs, event, messageId, brokerName, group, clientId, detail } })
  }

  for (const { fact: hit, toldBefore } of faults) {
    const { fault, seed } = hit.cause
    const { next, meanwhile } = DELAYING_FAULTS.includes(fault) ? DELAY_WORDING : FAULT_WORDING[hit.fault]
    const name = `The fault ${fault}${seed === undefined ? '' : ` (chaos seed ${seed})`}`
    // A message that is sent over HTTP has no id until it is stored.
    const isAbout = ({ fact }: { fact: Fact }): boolean =>
      fact.messageId === (hit.messageId ?? fact.messageId) &&
      (hit.place === undefined || fact.group === undefined || (fact.group === hit.group && fact.place === hit.place))
    const isUnnamed = ({ entry }: { entry: Entry }): boolean =>
      hit.fault !== 'send-fault' || !entry.detail.includes(name)
    const later = told.slice(toldBefore).filter((each) => isAbout(each) && each.entry.event in next && isUnnamed(each))
    const [first] = later
    // A lost commit explains two events: its own, and the delivery that follows.
    const second = first?.entry.event === 'handled' ? later.find(({ entry }) => entry.event === 'delivered') : undefined
    for (const each of [first, second]) if (each) addCause(each.entry, name, next[each.entry.event])
    const latest = first ? undefined : told.slice(0, toldBefore).findLast(isAbout)
    if (latest && meanwhile)
      addCause(latest.entry, name, meanwhile + (hit.group === undefined ? '' : `, in ${hit.group}`))
  }
  return told.map(({ entry }) => entry)
}

function addCause(entry: Entry, name: string, what = ''): void {
  if (!entry.detail.includes(`${name} ${what}.`)) entry.detail += ` ${name} ${what}.`
}
