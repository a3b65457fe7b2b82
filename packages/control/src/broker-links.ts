import { IF_GONE_FOR_GOOD, REPORT_WAIT_MS } from '@skiffmq/client/internal'
import type { ControlledNameServer, DirectoryEntry } from '@skiffmq/nameserver'
import {
  ENDED_FAULTS_MAX,
  errnoOf,
  messageOf,
  quote,
  Refusal,
  replicaName,
  ResponseCode,
  type BrokerAction,
  type BrokerCondition,
  type BrokerControl,
  type BrokerNotes,
  type KeptFault,
  type OwnSetAside,
  type RebalanceResult,
  type RebalanceStep,
  type ReplyOf,
  type RequestOf,
  type SendFaultState,
} from '@skiffmq/protocol'
import { CallFailure, dial, type Connection } from '@skiffmq/remoting'
import { BoundedMap, pause, settlesWithin, type Clock } from '@skiffmq/runtime'

const ACTION_TIMEOUT_MS = 20_000
/** This is long because a call that times out closes its connection, and a paused broker should find it still open. */
const REPORT_TIMEOUT_MS = 120_000
const LINK_WAIT_MS = 5000
const LINK_POLL_MS = 10
const PROBE_TIMEOUT_MS = 1000
const REPLICAS_MAX = 1024

export const WILL_CATCH_UP =
  'The other brokers have applied it, and this one catches up when it can, so do not repeat the call.'

/** A broker that is a child of this process, so that a kill and a restart act on its process. */
export interface SupervisedBroker {
  /** It is undefined while the broker is down. */
  pid: number | undefined
  kill(): Promise<void>
  restart(): Promise<void>
  /** Sets the external address for the broker's next start. */
  advertiseExternal(address: string): void
  /** Reads them from the broker's folder, so it works while the broker is down. */
  readNotes(): Promise<BrokerNotes>
}

interface Parts {
  nameServer: Pick<ControlledNameServer, 'directory' | 'isRouted'>
  findSupervised: (address: string) => SupervisedBroker | undefined
  /** Asks on the replica's own port. */
  askCondition: (address: string) => Promise<BrokerCondition>
  clock: Clock
}

/**
 * Acts on one master or slave at a time: over the control link that it has opened, or on its child process. Each `name` is
 * a `replicaName`.
 */
export class BrokerLinks {
  readonly #parts: Parts
  readonly #overdueReports = new WeakMap<Connection, Promise<BrokerCondition | undefined>>()
  /** A kill takes a broker's faults and their hits with it, so they are kept here. */
  readonly #endedByKills = new Map<string, SendFaultState[]>()
  /** What each replica last said that it had set aside, by address, for the time when it is down. */
  readonly #setAside = new BoundedMap<string, OwnSetAside[]>(REPLICAS_MAX)

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Lists the masters. */
  listNames(): string[] {
    return this.#parts.nameServer.directory.list().map(({ name }) => name)
  }

  listSlaves(name: string): string[] {
    return this.#parts.nameServer.directory.listSlaves(name).map(({ brokerId }) => replicaName(name, brokerId))
  }

  /** Lists every master and slave. */
  listReplicas(): string[] {
    return this.listNames().flatMap((name) => [name, ...this.listSlaves(name)])
  }

  getEntry(name: string): DirectoryEntry {
    const entry = this.#parts.nameServer.directory.get(name)
    if (entry) return entry
    const known = this.listNames().join(', ') || 'none yet'
    throw new Refusal(ResponseCode.QUERY_NOT_FOUND, `There is no broker ${quote(name)}. The brokers are: ${known}.`)
  }

  findPid(name: string): number | undefined {
    return this.#findChild(name)?.pid
  }

  canControl(name: string): boolean {
    return (this.#findChild(name) ?? this.#parts.nameServer.directory.get(name)?.controlLink) !== undefined
  }

  isKilledChild(name: string): boolean {
    const child = this.#findChild(name)
    return child !== undefined && child.pid === undefined
  }

  /** It is false only for a broker whose process is known to have ended. */
  mayAnswer(name: string): boolean {
    if (this.#findChild(name)) return !this.isKilledChild(name)
    return this.getEntry(name).controlLink?.isOpen === true || this.#parts.nameServer.isRouted(name)
  }

  /** Whether its link is open, and it has not left a request unanswered. */
  isAnswering(name: string): boolean {
    const { controlLink } = this.getEntry(name)
    return controlLink?.isOpen === true && !this.#overdueReports.has(controlLink)
  }

  /**
   * Whether a process that is not a child is known to have ended: its side has closed the link, and nothing listens at its
   * address. One that is paused or cut off closes nothing, and its link can only time out.
   */
  async hasEnded(name: string): Promise<boolean> {
    const { controlLink, address } = this.getEntry(name)
    if (!controlLink || controlLink.isOpen) return false
    const error = await controlLink.closed
    if (error !== undefined && !['ECONNRESET', 'EPIPE'].includes(errnoOf(error) ?? '')) return false
    const probe = dial(address, { clock: this.#parts.clock })
    const failure = await probe.call('getNotes', {}, PROBE_TIMEOUT_MS).catch((cause: unknown) => cause)
    probe.close()
    return failure instanceof CallFailure && !failure.mayHaveArrived
  }

  /** A child keeps its address for life, while a promotion changes its name. */
  #findChild(name: string): SupervisedBroker | undefined {
    const entry = this.#parts.nameServer.directory.get(name)
    return entry && this.#parts.findSupervised(entry.address)
  }

  /** Waits only a short time, and then calls a broker that hangs unreachable. */
  async getCondition(name: string): Promise<BrokerCondition> {
    const entry = this.getEntry(name)
    const condition = await this.#readCondition(name)
    this.#rememberLosses(entry, condition)
    const ended = [...(this.#endedByKills.get(name) ?? []), ...condition.ended]
    return { ...condition, ended: ended.slice(-ENDED_FAULTS_MAX), setAside: this.#setAside.get(entry.address) }
  }

  /** What a replica has lost stays known while it is down. An old master has reported all of that once it copies. */
  #rememberLosses(entry: DirectoryEntry, { setAside, slave }: BrokerCondition): void {
    if (setAside) this.#setAside.set(entry.address, setAside)
    if (slave?.copying) entry.wasMaster = undefined
  }

  async #readCondition(name: string): Promise<BrokerCondition> {
    const noFaults = { partitioned: false, faults: [], ended: [] }
    if (this.isKilledChild(name)) return { state: 'killed', ...noFaults }
    const { nameServer, askCondition, clock } = this.#parts
    const { controlLink, name: brokerName, address, isSkiffmq } = this.getEntry(name)
    if (controlLink) return (await this.#awaitReport(controlLink)) ?? { state: 'unreachable', ...noFaults }
    if (!nameServer.isRouted(name)) return { state: 'unreachable', ...noFaults }
    // Without faults, only a broker that has slaves has more to say. Apache's would not understand the question.
    const isAsked = this.listSlaves(brokerName).length > 0 && isSkiffmq
    const asking = isAsked ? askCondition(address).catch(() => undefined) : undefined
    const answer = asking && (await settlesWithin(clock, REPORT_WAIT_MS, asking)) ? await asking : undefined
    return answer ?? { state: 'up', ...noFaults }
  }

  forgetPast(): void {
    this.#setAside.clear()
    this.#endedByKills.clear()
  }

  /** Resolves with the id of the fault, if the control sets one. */
  async applyControl(
    name: string,
    control: BrokerControl | { action: 'stall' | 'step-down' },
  ): Promise<string | undefined> {
    const { action } = control
    if (action !== 'kill' && action !== 'restart' && action !== 'step-down') return this.#sendControl(name, control)
    // The peek has the broker report its latest hits of group faults.
    const [{ faults, ended }] = await Promise.all([this.getCondition(name), this.peekGroupFaults(name)])
    const child = this.#findChild(name)
    await (child && action !== 'step-down' ? child[action]() : this.#sendControl(name, control))
    this.#endedByKills.set(name, [...ended, ...faults])
    return undefined
  }

  async #sendControl(name: string, control: BrokerAction): Promise<string | undefined> {
    let faultId: string | undefined
    if (!this.isKilledChild(name)) {
      // A paused broker would apply the control when it resumes, although the call had failed. So it must answer first.
      await this.send(name, { action: 'report' })
      faultId = (await this.#apply(name, control)).faultId
    } else if (control.action !== 'heal' && control.action !== 'advertise') {
      throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${name} is killed. Restart it first.`)
    }
    if (control.action === 'advertise') this.#findChild(name)?.advertiseExternal(control.external)
    return faultId
  }

  /** Works in spite of every fault. Resolves with undefined for a broker that takes no controls. */
  async readNotes(name: string): Promise<BrokerNotes | undefined> {
    const child = this.#findChild(name)
    if (child) return child.readNotes()
    const { controlLink } = this.getEntry(name)
    if (!controlLink) return undefined
    // A call that times out would close the link of a paused broker.
    if (!(await this.#awaitReport(controlLink))) throw new Error(`${name} does not answer`)
    return (await controlLink.call('getNotes', {}, ACTION_TIMEOUT_MS)).body
  }

  /** Resolves with the broker's condition once the action is in effect. */
  async send(name: string, action: BrokerAction): Promise<BrokerCondition> {
    return (await this.#apply(name, action)).body
  }

  #apply(name: string, action: BrokerAction): Promise<ReplyOf<'applyAction'>> {
    return this.#onLink(name, (link) => link.call('applyAction', { body: action }, ACTION_TIMEOUT_MS))
  }

  syncGroupFaults(name: string, request: RequestOf<'syncGroupFaults'>): Promise<ReplyOf<'syncGroupFaults'>> {
    return this.#onLink(name, (link) => link.call('syncGroupFaults', request, ACTION_TIMEOUT_MS))
  }

  async rebalanceStep(name: string, body: RebalanceStep): Promise<RebalanceResult> {
    return (await this.#onLink(name, (link) => link.call('rebalanceStep', { body }, ACTION_TIMEOUT_MS))).body
  }

  /** Has the broker renew its copy of the group faults, and returns that. It gives none if the broker does not answer soon. */
  async peekGroupFaults(name: string): Promise<KeptFault[]> {
    const link = this.#parts.nameServer.directory.get(name)?.controlLink
    if (!link?.isOpen || this.#overdueReports.has(link)) return []
    const request = { group: undefined, body: { heal: [], forget: [] } }
    const kept = link.call('syncGroupFaults', request, REPORT_TIMEOUT_MS).then(
      ({ body }) => body,
      () => [],
    )
    return (await settlesWithin(this.#parts.clock, REPORT_WAIT_MS, kept)) ? kept : []
  }

  async #onLink<Reply>(name: string, call: (link: Connection) => Promise<Reply>): Promise<Reply> {
    try {
      return await call(await this.#awaitLink(name))
    } catch (error) {
      if (error instanceof Refusal) throw error
      const remedy = `If its process or container was stopped or paused, bring that back. ${IF_GONE_FOR_GOOD}`
      throw new Refusal(
        ResponseCode.SERVICE_NOT_AVAILABLE,
        `${name} cannot be reached (${messageOf(error)}). ${remedy}`,
      )
    }
  }

  /** A child process that has just started or resumed may not have opened its link yet. */
  async #awaitLink(name: string): Promise<Connection> {
    const { clock } = this.#parts
    const deadlineMs = clock.nowMs() + LINK_WAIT_MS
    while (this.findPid(name) !== undefined && !this.getEntry(name).controlLink?.isOpen) {
      if (clock.nowMs() >= deadlineMs) throw new Error('it has not connected to the name server')
      await pause(clock, LINK_POLL_MS)
    }
    const { controlLink, address, isGuarded } = this.getEntry(name)
    if (controlLink) return controlLink
    if (address === '') throw new Error('only its slaves have registered')
    const also = isGuarded ? ', and this name server with the same -c or --acl' : ''
    throw new Refusal(ResponseCode.NO_PERMISSION, `${name} takes no controls. Start it with --allow-faults${also}.`)
  }

  /** A broker that has not answered the last request is not asked again, so that requests do not pile up. */
  async #awaitReport(link: Connection): Promise<BrokerCondition | undefined> {
    const report = this.#overdueReports.get(link) ?? this.#requestReport(link)
    if (await settlesWithin(this.#parts.clock, REPORT_WAIT_MS, report)) return report
    this.#overdueReports.set(link, report)
    return undefined
  }

  async #requestReport(link: Connection): Promise<BrokerCondition | undefined> {
    const call = link.call('applyAction', { body: { action: 'report' } }, REPORT_TIMEOUT_MS)
    const reply = await call.catch(() => undefined)
    this.#overdueReports.delete(link)
    return reply?.body
  }
}

/** Runs the step for all brokers at once, and lets every one end. If any failed, the error gives all their reasons. */
export async function onEachBroker<Result>(
  names: string[],
  step: (name: string) => Promise<Result>,
): Promise<Result[]> {
  const steps = names.map(step)
  const results = await Promise.allSettled(steps)
  const [failure, ...others] = results.filter((result) => result.status === 'rejected')
  const reasons = others.map(({ reason }) => (reason instanceof Refusal ? reason.message : messageOf(reason)))
  if (failure) rethrowWith(...reasons)(failure.reason)
  return Promise.all(steps)
}

/** Returns a handler that throws an error again, and adds these sentences if it is a refusal. */
export function rethrowWith(...sentences: string[]): (error: unknown) => never {
  return (error) => {
    throw error instanceof Refusal ? new Refusal(error.code, [error.message, ...sentences].join(' ')) : error
  }
}
