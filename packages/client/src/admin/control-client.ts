import {
  brokerControlSchema,
  clusterControlSchema,
  consumerGroupProblem,
  groupControlSchema,
  messageOf,
  Refusal,
  slaveControlSchema,
  ResponseCode,
  TIMEOUT_EXPLANATION_MS,
  withoutProblems,
  withProblems,
  type GroupLag,
  type BrokerControl,
  type ClusterControl,
  type ClusterState,
  type CommandName,
  type ControlledBroker,
  type ControlledGroup,
  type ControlledSlave,
  type GroupControl,
  type HistoryEvent,
  type MessagePage,
  type MessageSelector,
  type NameServerAction,
  type Problem,
  type SlaveControl,
  type ReplyOf,
  type RequestOf,
  type Requirement,
  type Subject,
  type WaitingCount,
  type WaitingMessage,
  type StoredMessage,
} from '@skiffmq/protocol'
import { CallFailure } from '@skiffmq/remoting'
import { settlesWithin } from '@skiffmq/runtime'
import type { ConnectOptions } from '../connect-options.ts'
import { checked, SkiffError } from '../errors.ts'
import { noNameServer } from '../routes/name-servers.ts'
import { ClusterCalls } from '../routes/cluster-calls.ts'
import { partialSchema, type PartialOption } from './every-broker.ts'
import { checkGroupName } from './group-admin.ts'
import { limitReads, type InTime } from './read-limit.ts'
import { countWaiting, eachWaiting, listWaiting, type CountWaitingOptions, type WaitingOptions } from './waiting.ts'
import { checkHistoryRequest, waitForHandled, type HandledOptions } from './history.ts'

/** This is long because a restart has to start a process and recover its log. */
export const CONTROL_TIMEOUT_MS = 30_000

/** Sends controls and questions to a skiffmq cluster's name servers. A control resolves once it is in effect. */
export class ControlClient {
  readonly #calls: ClusterCalls

  constructor({ timeoutMs = CONTROL_TIMEOUT_MS, ...rest }: ConnectOptions) {
    this.#calls = new ClusterCalls({ ...rest, timeoutMs })
  }

  get nameServers(): readonly string[] {
    return this.#calls.nameServers.addresses
  }

  /** Prefers a name server that is up, because one that is killed or frozen has no current routes. */
  async state(): Promise<ClusterState> {
    const { body: first } = await this.#ask(this.nameServers, 'getClusterState', {})
    for (const address of first.nameServer === 'up' ? [] : this.nameServers.slice(1)) {
      const other = await this.#ask([address], 'getClusterState', {}).catch(() => undefined)
      if (other?.body.nameServer === 'up') return other.body
    }
    return first
  }

  async controlBroker(brokerName: string, control: BrokerControl): Promise<ControlledBroker> {
    const body = checked(brokerControlSchema, control, 'INVALID_OPTION')
    return (await this.#ask(this.nameServers, 'controlBroker', { brokerName, body })).body
  }

  async controlSlave(brokerName: string, brokerId: number, control: SlaveControl): Promise<ControlledSlave> {
    const body = checked(slaveControlSchema, control, 'INVALID_OPTION')
    return (await this.#ask(this.nameServers, 'controlSlave', { brokerName, brokerId, body })).body
  }

  async controlGroup(group: string, control: GroupControl): Promise<ControlledGroup> {
    checkGroupName(group, consumerGroupProblem)
    const body = checked(groupControlSchema, control, 'INVALID_OPTION')
    return (await this.#ask(this.nameServers, 'controlGroup', { group, body })).body
  }

  async controlNameServer(address: string, action: NameServerAction | 'revive'): Promise<void> {
    await this.#ask([address], 'controlNameServer', { action })
  }

  async controlCluster(control: ClusterControl): Promise<void> {
    const { action, ...body } = checked(clusterControlSchema, control, 'INVALID_OPTION')
    // One name server resets the brokers. All are revived first, or a frozen one would keep the brokers waiting.
    const toRevive = action === 'reset' && this.nameServers.length > 1 ? this.nameServers : []
    await Promise.allSettled(toRevive.map((address) => this.controlNameServer(address, 'revive')))
    await this.#ask(this.nameServers, action, { body })
    // A heal resolves once that name server routes the brokers again.
    await Promise.all(toRevive.map((address) => this.controlNameServer(address, 'heal')))
  }

  async readMessages(topic: string, cursor: string | undefined): Promise<MessagePage> {
    return (await this.#ask(this.nameServers, 'readMessages', { topic, cursor })).body
  }

  async readGroupLag(group: string): Promise<GroupLag> {
    checkGroupName(group)
    return (await this.#ask(this.nameServers, 'readLag', { group })).body
  }

  async history(topic: string, selector: MessageSelector): Promise<HistoryEvent[]> {
    const { body } = await this.#ask(this.nameServers, 'getHistory', { topic, ...checkHistoryRequest(topic, selector) })
    return body.events.map((event) => ({ ...event, at: new Date(event.at) }))
  }

  async waitForHandled(group: string, options: HandledOptions): Promise<StoredMessage[]> {
    checkGroupName(group)
    const inTime = this.limitReads({ group }, options.timeoutMs)
    const { messages, problem } = await waitForHandled(
      async (cursor) => (await inTime(this.#ask(this.nameServers, 'readHandled', { group, cursor }))).body,
      { ...options, group, clock: this.#calls.clock },
    )
    if (problem?.kind === 'unanswerable') throw new SkiffError('INVALID_OPTION', problem.message)
    if (problem) throw new SkiffError('TIMEOUT', await this.explainTimeout({ group }, problem.message))
    return messages
  }

  async requirements(options: PartialOption = {}): Promise<Requirement[]> {
    const { partial } = checked(partialSchema, options, 'INVALID_OPTION')
    return (await this.#ask(this.nameServers, 'getRequirements', { partial })).body.requirements
  }

  waiting(topic: string, options: WaitingOptions = {}): Promise<WaitingMessage[]> {
    return listWaiting((name, request) => askInTurn(this.#calls, name, request), topic, options)
  }

  eachWaiting(topic: string, options: WaitingOptions): AsyncGenerator<WaitingMessage> {
    return eachWaiting((name, request) => askInTurn(this.#calls, name, request), topic, options)
  }

  countWaiting(topic: string, options: CountWaitingOptions = {}): Promise<WaitingCount> {
    return countWaiting((name, request) => askInTurn(this.#calls, name, request), topic, options)
  }

  async explain(group: string): Promise<Problem[]> {
    checkGroupName(group)
    return this.#explainAtAny((addresses) => this.#ask(addresses, 'explainGroup', { group, isTimedOut: false }))
  }

  /** Says why an answer about a topic is empty, if the reason is that no broker has the topic. It never rejects. */
  async describeIfMissing(topic: string): Promise<string | undefined> {
    const reply = await this.#ask(this.nameServers, 'explainTopic', { topic }).catch(() => undefined)
    return reply?.body.problems.find(({ problem }) => problem === 'no-such-topic')?.message
  }

  /** Call this as a wait begins, and pass each of its reads to the result. One that takes too long ends the wait. */
  limitReads(subject: Subject, timeoutMs: number): InTime {
    return limitReads(
      { name: subject.group ?? subject.topic, timeoutMs, clock: this.#calls.clock },
      async (message) => {
        throw new SkiffError('TIMEOUT', await this.explainTimeout(subject, message))
      },
    )
  }

  /** Adds the explanation to the message of a wait that has timed out. It is quick, and never rejects. */
  async explainTimeout({ group, topic }: Subject, message: string): Promise<string> {
    const explaining = this.#explainAtAny((addresses) =>
      group === undefined
        ? this.#ask(addresses, 'explainTopic', { topic })
        : this.#ask(addresses, 'explainGroup', { group, isTimedOut: true }),
    )
    if (!(await settlesWithin(this.#calls.clock, TIMEOUT_EXPLANATION_MS, explaining)))
      return withoutProblems(message, `no answer came within ${TIMEOUT_EXPLANATION_MS} ms.`)
    return explaining.then(
      (problems) => withProblems(message, problems),
      (error: unknown) => withoutProblems(message, error),
    )
  }

  close(): Promise<void> {
    return this.#calls.close()
  }

  /** A name server that is down says so, which matters only if the others are down too. */
  async #explainAtAny(ask: (addresses: readonly string[]) => Promise<ReplyOf<'explainGroup'>>): Promise<Problem[]> {
    const isDown = (problems: Problem[]): boolean => problems.some(({ problem }) => problem === 'name-server-down')
    const { problems } = (await ask(this.nameServers)).body
    for (const address of isDown(problems) ? this.nameServers.slice(1) : []) {
      const other = await ask([address]).catch(() => undefined)
      if (other && !isDown(other.body.problems)) return other.body.problems
    }
    return problems
  }

  #ask<Name extends CommandName>(
    addresses: readonly string[],
    name: Name,
    request: RequestOf<Name>,
  ): Promise<ReplyOf<Name>> {
    return askInTurn(this.#calls, name, request, addresses)
  }
}

/** Tries the next name server only if the request cannot have arrived, because a control must not run twice. */
export async function askInTurn<Name extends CommandName>(
  calls: ClusterCalls,
  name: Name,
  request: RequestOf<Name>,
  addresses = calls.nameServers.addresses,
): Promise<ReplyOf<Name>> {
  calls.checkOpen()
  const failures = new Map<string, unknown>()
  for (const address of addresses) {
    try {
      return await calls.at(address, name, request)
    } catch (cause) {
      if (cause instanceof Refusal) throw toRefusedError(address, cause)
      failures.set(address, cause)
      if (!(cause instanceof CallFailure) || cause.mayHaveArrived) break
    }
  }
  throw noNameServer(failures)
}

function toRefusedError(address: string, cause: Refusal): SkiffError {
  const isApache = cause.code === ResponseCode.REQUEST_CODE_NOT_SUPPORTED
  const message = isApache ? `${address} is not a skiffmq name server: ${messageOf(cause)}` : cause.message
  return new SkiffError('REFUSED', message, { cause })
}
