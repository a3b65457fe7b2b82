import type { BrokerCalls, ClusterControls } from '@skiffmq/control'
import {
  describeScope,
  findSendFault,
  refusalCode,
  ResponseCode,
  type BrokerState,
  type ReplicaState,
  type RulesSummary,
  type SendFault,
  type SendFaultState,
} from '@skiffmq/protocol'
import type { Clock } from '@skiffmq/runtime'
import type { Mark, MonitoredBroker } from '../replies.ts'
import { ratesOf, withReading, type Rates, type Reading } from './rates.ts'

const TIMEOUT_MS = 2000
/** A broker's figures are out of date once a poll has waited this long. */
const LATE_MS = 900
const IDLE: Rates = { perSecond: 0, refusedPerSecond: 0, latencyMs: null, producers: [], groups: [] }

type Change = Pick<Mark, 'text' | 'isRecovery'>

interface Parts {
  controls: Pick<ClusterControls, 'getBrokerState'>
  brokers: Pick<BrokerCalls, 'at'>
  clock: Clock
  onMark: (mark: Mark) => void
}

/** Polls one broker. Each broker has its own monitor, so that one which hangs does not delay the others' figures. */
export class BrokerMonitor {
  /** It is undefined until the first poll. */
  state: BrokerState | undefined
  /** They are kept while the broker is down. */
  rules: RulesSummary | null = null
  readonly #name: string
  readonly #parts: Parts
  #readings: Reading[] = []
  #poll: { sinceMs: number; done: Promise<void> } | undefined
  /** Apache's brokers do not know the request for traffic, so they are not asked again. */
  #isUnsupported = false

  constructor(name: string, parts: Parts) {
    this.#name = name
    this.#parts = parts
  }

  /** It is undefined if the rates are not known. */
  get rates(): Rates | undefined {
    if (!this.state || !addressToRead(this.state)) return IDLE
    const isLate = this.#poll !== undefined && this.#parts.clock.nowMs() - this.#poll.sinceMs >= LATE_MS
    return isLate ? undefined : ratesOf(this.#readings)
  }

  /** Joins the poll that is under way, if there is one. It never rejects. */
  poll(groupsMax: number): Promise<void> {
    this.#poll ??= {
      sinceMs: this.#parts.clock.nowMs(),
      done: this.#read(groupsMax)
        .catch((error: unknown) => {
          this.#isUnsupported =
            refusalCode(error) === ResponseCode.REQUEST_CODE_NOT_SUPPORTED && this.state?.state === 'up'
          this.#readings = []
          if (this.#isUnsupported) this.rules = null
        })
        .finally(() => (this.#poll = undefined)),
    }
    return this.#poll.done
  }

  async #read(groupsMax: number): Promise<void> {
    const { controls, brokers, clock } = this.#parts
    const state = await controls.getBrokerState(this.#name)
    const before = this.state ?? state
    this.state = state
    for (const change of describeChanges(before, state)) this.#mark(change)
    const address = addressToRead(state)
    const isSameServer = address === addressToRead(before) && state.address === before.address
    if (!isSameServer) [this.#readings, this.#isUnsupported] = [[], false]
    if (!address || this.#isUnsupported) return

    const { body: traffic } = await brokers.at(address, 'getTraffic', { groupsMax }, TIMEOUT_MS)
    const startedAtMs = this.#readings[0]?.traffic.startedAtMs ?? traffic.startedAtMs
    if (state.state === 'up') {
      this.rules = traffic.rules
      if (startedAtMs !== traffic.startedAtMs) this.#mark({ text: 'restarted', isRecovery: true })
    }
    this.#readings = withReading(this.#readings, { atMs: clock.nowMs(), groupsMax, traffic })
  }

  #mark(change: Change): void {
    this.#parts.onMark({ atMs: this.#parts.clock.wallMs(), brokerName: this.#name, ...change })
  }
}

/** While the master is down, the consumers are on a slave, so the figures come from there. */
export function addressToRead({ state, address, replicas }: BrokerState): string | undefined {
  return state === 'up' ? address : replicas.find((slave) => slave.state === 'up')?.address
}

export function listProblems({ state, partitioned, faults }: BrokerState): string[] {
  return [...(state === 'up' ? [] : [state]), ...(partitioned ? ['partitioned'] : []), ...faults.map(toLabel)]
}

export function summarizeFault(fault: SendFaultState): MonitoredBroker['faults'][number] {
  const { action, topic, hits, times } = fault
  const [label, phrase] = [toLabel(fault), findSendFault(fault)?.phrase?.(fault)]
  return { action, label, phrase: phrase ? phrase + describeScope(fault) : label, topic, hits, times }
}

function toLabel(fault: SendFault): string {
  return (findSendFault(fault)?.label?.(fault) ?? fault.action) + describeScope(fault)
}

function describeChanges(before: BrokerState, after: BrokerState): Change[] {
  const promoted = before.replicas.find(({ address }) => address === after.address)
  if (promoted) return [{ text: `slave ${promoted.id} promoted`, isRecovery: true }]

  // A slave stops copying for a moment whenever its master starts, which is not worth a mark.
  const faultsOf = ({ state, stalled }: ReplicaState): string[] =>
    state !== 'up' ? [state] : stalled ? ['stalled'] : []
  const ofSlaves = after.replicas.flatMap((slave) => {
    const earlier = before.replicas.find(({ id }) => id === slave.id) ?? slave
    return describeChange(`slave ${slave.id} `, faultsOf(earlier), faultsOf(slave))
  })
  const subject = after.replicas.length > 0 ? 'master ' : ''
  return [...describeChange(subject, listProblems(before), listProblems(after)), ...ofSlaves]
}

function describeChange(subject: string, had: string[], has: string[]): Change[] {
  const added = has.filter((problem) => !had.includes(problem))
  if (added.length > 0) return [{ text: subject + added.join(', '), isRecovery: false }]
  if (has.length === had.length) return []
  if (had.includes('killed') || had.includes('unreachable')) return [{ text: `${subject}back`, isRecovery: true }]
  return [{ text: subject + (has.length === 0 ? 'healed' : 'partly healed'), isRecovery: true }]
}
