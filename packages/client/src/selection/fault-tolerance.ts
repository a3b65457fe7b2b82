import { byBrokerName } from '@skiffmq/protocol'
import { BoundedMap, type Clock } from '@skiffmq/runtime'

/** A producer remembers this many brokers. Past that, it forgets the one that it met first. */
export const BROKERS_MAX = 1024
/** A broker that answers probes but not sends gets at most one trial send in this time. */
const TRIAL_GAP_MS = 3000
const FAILURE_LATENCY_MS = 30_000
// A broker is silent once another has answered a send that began much later than the one that it has left unanswered.
// The gap must exceed this multiple of the time that the answer took, and also the length of a short garbage collection.
const SILENCE_FACTOR = 4
const SILENCE_MS_MIN = 20
/** Replies on several sockets come a little out of order. This share of a wait allows for that. */
const REORDERING_SHARE = 1 / 4

/** Says how long a broker is avoided after an attempt. */
export interface FaultTable {
  /** The row with the highest `fromMs` that the attempt's latency reaches gives the time. */
  penalties: readonly { fromMs: number; avoidMs: number }[]
  /** A failure or a refusal is penalised as this latency would be. The default is 30000. */
  failureLatencyMs?: number | undefined
}

/** These are `latencyMax` and `notAvailableDuration` of RocketMQ's MQFaultStrategy. */
export const FAULT_TABLES = {
  '4.x': {
    penalties: toPenalties([50, 100, 550, 1000, 2000, 3000, 15_000], [0, 0, 30_000, 60_000, 120_000, 180_000, 600_000]),
  },
  '5.x': {
    penalties: toPenalties([50, 100, 550, 1800, 3000, 5000, 15_000], [0, 0, 2000, 5000, 6000, 10_000, 30_000]),
    failureLatencyMs: 10_000,
  },
} satisfies Record<string, FaultTable>

export interface Fault {
  brokerName: string
  /** The latest attempt took this long. */
  latencyMs: number
  avoided: boolean
  reason: 'slow' | 'failed' | null
  /** The avoidance ends at this time, in ms since the epoch, or sooner after a probe. It is 0 if no end is set. */
  untilMs: number
}

/**
 * A one-way attempt is `sent` where another would be `ok`. An attempt is `abandoned` if it ended through no fault of the
 * broker, and only its latency so far then counts.
 */
export type AttemptEnd = 'ok' | 'sent' | 'refused' | 'failed' | 'abandoned'

/** A broker is isolated after an attempt has failed or been refused. */
interface Isolation {
  untilMs: number
  /** An answered probe is not enough to end the isolation. A trial send must succeed too. */
  needsTrial: boolean
  refused: boolean
  /** This is when a probe was first answered after the latest failure. */
  probeAnsweredAtMs?: number | undefined
  nextTrialAtMs: number
}

/** This is what a producer knows of one broker's health. */
interface FaultItem {
  latencyMs: number
  /** The start of an attempt sets this unless it is set already, and the end of any attempt resets it to Infinity. */
  waitingSinceMs: number
  /** This is when the latest reply came, and when the attempt that it answered had begun. */
  repliedAtMs: number
  repliedToMs: number
  slowUntilMs: number
  /** Adaptive selection sets and clears this, with no fixed end. */
  isMarkedSlow: boolean
  isolation: Isolation | undefined
  /** This is when an isolation last ended early. An attempt that began before then cannot isolate the broker again. */
  recoveredAtMs: number
  /** A probe ended the isolation, and no send has succeeded since. */
  isUnconfirmed: boolean
  /** This is the reason that `onChange` was last called with. */
  reportedReason: Fault['reason']
}

/**
 * Records which brokers to avoid and for how long, like RocketMQ's LatencyFaultTolerance. Slowness and failure are kept
 * apart, because a probe can only show that a failure is over.
 */
export class FaultTolerance {
  readonly #table: FaultTable
  readonly #clock: Pick<Clock, 'nowMs' | 'wallMs'>
  readonly #onChange: (fault: Fault) => void
  readonly #items = new BoundedMap<string, FaultItem>(BROKERS_MAX, (name, item) => this.#reportForgotten(name, item))
  /** A broker that has kept a send waiting since before this time is silent. Only replies move it, so a stall cannot. */
  #silentBeforeMs = -Infinity

  constructor(table: FaultTable, clock: Pick<Clock, 'nowMs' | 'wallMs'>, onChange: (fault: Fault) => void) {
    this.#table = table
    this.#clock = clock
    this.#onChange = onChange
  }

  /** Notes the start of an attempt that expects a reply. */
  onRequest(brokerName: string, nowMs: number): void {
    const item = this.#items.get(brokerName) ?? this.#add(brokerName)
    if (nowMs < item.waitingSinceMs) item.waitingSinceMs = nowMs
  }

  /** Records an attempt that began at `startedAtMs` and ends now. */
  record(brokerName: string, startedAtMs: number, end: AttemptEnd, nowMs = this.#clock.nowMs()): void {
    const item = this.#items.get(brokerName) ?? this.#add(brokerName)
    const isolation = this.#isolationOf(item, nowMs)
    const isFresh = startedAtMs >= item.recoveredAtMs
    item.latencyMs = nowMs - startedAtMs
    if (end !== 'sent') item.waitingSinceMs = Infinity
    if (end === 'ok') this.#recordReply(item, startedAtMs, nowMs)

    if (end !== 'failed' && end !== 'refused') {
      // A fast reply never shortens a penalty: it may have been on its way before the slow one.
      const penaltyMs = latencyPenaltyMs(this.#table, item.latencyMs)
      if (penaltyMs > 0) item.slowUntilMs = Math.max(item.slowUntilMs, nowMs + penaltyMs)
    } else if (isFresh) {
      const refused = end === 'refused'
      const needsTrial = refused || item.isUnconfirmed || isolation?.needsTrial === true
      const untilMs = nowMs + latencyPenaltyMs(this.#table, this.#table.failureLatencyMs ?? FAILURE_LATENCY_MS)
      const nextTrialAtMs = Math.max(startedAtMs + TRIAL_GAP_MS, isolation?.nextTrialAtMs ?? -Infinity)
      item.isolation = { untilMs, needsTrial, refused, nextTrialAtMs }
    }
    if ((end === 'ok' || end === 'sent') && isFresh) {
      item.isUnconfirmed = false
      if (startedAtMs >= (isolation?.probeAnsweredAtMs ?? Infinity)) this.#endIsolation(item, startedAtMs)
    }
    this.#reportChange(brokerName, item, nowMs)
  }

  isAvoided(brokerName: string): boolean {
    const item = this.#items.get(brokerName)
    // The start of every avoidance is reported, so a healthy broker needs no look at the clock.
    return item !== undefined && item.reportedReason !== null && this.#reasonOf(item, this.#clock.nowMs()) !== null
  }

  /** Says whether the broker has left sends unanswered far longer than others take. The table cannot know that yet. */
  isSilent(brokerName: string): boolean {
    return (this.#items.get(brokerName)?.waitingSinceMs ?? Infinity) < this.#silentBeforeMs
  }

  /**
   * Returns the time until an attempt has waited for `waitMs`. The wait starts again whenever the broker replies to an
   * attempt that was ahead of it, which tells a backlog from a hang.
   */
  overdueInMs(brokerName: string, startedAtMs: number, waitMs: number): number {
    const item = this.#items.get(brokerName)
    const wasAhead = item !== undefined && item.repliedToMs < startedAtMs + waitMs * REORDERING_SHARE
    return Math.max(startedAtMs, wasAhead ? item.repliedAtMs : -Infinity) + waitMs - this.#clock.nowMs()
  }

  isIsolated(brokerName: string): boolean {
    const item = this.#items.get(brokerName)
    return item?.isolation !== undefined && this.#isolationOf(item, this.#clock.nowMs()) !== undefined
  }

  setSlow(brokerName: string, isSlow: boolean): void {
    const item = this.#items.get(brokerName) ?? this.#add(brokerName)
    item.isMarkedSlow = isSlow
    this.#reportChange(brokerName, item, this.#clock.nowMs())
  }

  needsProbe(brokerName: string): boolean {
    const isolation = this.#isolationOf(this.#items.get(brokerName), this.#clock.nowMs())
    return isolation !== undefined && isolation.probeAnsweredAtMs === undefined
  }

  onProbeAnswered(brokerName: string): void {
    const nowMs = this.#clock.nowMs()
    const item = this.#items.get(brokerName)
    const isolation = this.#isolationOf(item, nowMs)
    if (!item || !isolation) return
    if (isolation.needsTrial) {
      isolation.probeAnsweredAtMs ??= nowMs
      return
    }
    this.#endIsolation(item, nowMs)
    item.isUnconfirmed = true
    this.#reportChange(brokerName, item, nowMs)
  }

  /** Lets one send through to an isolated broker if a trial is due. A one-way send could not detect a refusal. */
  takeTrial(brokerName: string, isOneway: boolean): boolean {
    const nowMs = this.#clock.nowMs()
    const item = this.#items.get(brokerName)
    const isolation = this.#isolationOf(item, nowMs)
    if (!item || isolation?.probeAnsweredAtMs === undefined || (isOneway && isolation.refused)) return false
    if (nowMs < isolation.nextTrialAtMs || nowMs < item.slowUntilMs) return false
    isolation.nextTrialAtMs = nowMs + TRIAL_GAP_MS
    return true
  }

  /** Lists the avoided brokers, best first: slow before failed, then by latency, then by the end of the penalty. */
  ranking(): string[] {
    const failed = (fault: Fault): number => Number(fault.reason === 'failed')
    return this.list()
      .filter(({ avoided }) => avoided)
      .sort((a, b) => failed(a) - failed(b) || a.latencyMs - b.latencyMs || a.untilMs - b.untilMs)
      .map(({ brokerName }) => brokerName)
  }

  forget(brokerName: string): void {
    const item = this.#items.get(brokerName)
    this.#items.delete(brokerName)
    if (item) this.#reportForgotten(brokerName, item)
  }

  list(): Fault[] {
    const nowMs = this.#clock.nowMs()
    const faults = [...this.#items].map(([brokerName, item]) => this.#toFault(brokerName, item, nowMs))
    return faults.sort(byBrokerName)
  }

  /** No timer marks the end of a penalty, so the owner calls this periodically to have such ends reported. */
  reportExpired(): void {
    for (const [brokerName, item] of this.#items) this.#reportChange(brokerName, item, this.#clock.nowMs())
  }

  #add(brokerName: string): FaultItem {
    const item = {
      latencyMs: 0,
      waitingSinceMs: Infinity,
      repliedAtMs: -Infinity,
      repliedToMs: -Infinity,
      slowUntilMs: -Infinity,
      isMarkedSlow: false,
      isolation: undefined,
      recoveredAtMs: -Infinity,
      isUnconfirmed: false,
      reportedReason: null,
    }
    this.#items.set(brokerName, item)
    return item
  }

  #recordReply(item: FaultItem, startedAtMs: number, nowMs: number): void {
    item.repliedAtMs = nowMs
    item.repliedToMs = startedAtMs
    const toleratedMs = Math.max(SILENCE_MS_MIN, SILENCE_FACTOR * (nowMs - startedAtMs))
    this.#silentBeforeMs = Math.max(this.#silentBeforeMs, startedAtMs - toleratedMs)
  }

  #endIsolation(item: FaultItem, asOfMs: number): void {
    item.isolation = undefined
    item.recoveredAtMs = asOfMs
  }

  #isolationOf(item: FaultItem | undefined, nowMs: number): Isolation | undefined {
    return item?.isolation && nowMs < item.isolation.untilMs ? item.isolation : undefined
  }

  #reasonOf(item: FaultItem, nowMs: number): Fault['reason'] {
    if (this.#isolationOf(item, nowMs)) return 'failed'
    return item.isMarkedSlow || nowMs < item.slowUntilMs ? 'slow' : null
  }

  #toFault(brokerName: string, item: FaultItem, nowMs: number): Fault {
    const reason = this.#reasonOf(item, nowMs)
    const remainingMs = Math.max(item.slowUntilMs, item.isolation?.untilMs ?? -Infinity) - nowMs
    const untilMs = remainingMs > 0 ? Math.round(this.#clock.wallMs() + remainingMs) : 0
    return { brokerName, latencyMs: item.latencyMs, avoided: reason !== null, reason, untilMs }
  }

  #reportForgotten(brokerName: string, item: FaultItem): void {
    this.#reportChange(brokerName, { ...item, slowUntilMs: -Infinity, isolation: undefined }, 0)
  }

  #reportChange(brokerName: string, item: FaultItem, nowMs: number): void {
    const reason = this.#reasonOf(item, nowMs)
    if (reason === item.reportedReason) return
    item.reportedReason = reason
    this.#onChange(this.#toFault(brokerName, item, nowMs))
  }
}

function toPenalties(fromMs: number[], avoidMs: number[]): FaultTable['penalties'] {
  return fromMs.map((from, row) => ({ fromMs: from, avoidMs: avoidMs[row] ?? 0 }))
}

function latencyPenaltyMs({ penalties }: FaultTable, latencyMs: number): number {
  let reached: FaultTable['penalties'][number] | undefined
  for (const row of penalties) if (latencyMs >= row.fromMs && row.fromMs >= (reached?.fromMs ?? 0)) reached = row
  return reached?.avoidMs ?? 0
}
