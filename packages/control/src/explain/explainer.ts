import { checkGroupName, checkTopicName, fewAtATime } from '@skiffmq/client/internal'
import type { ControlledNameServer, Extension } from '@skiffmq/nameserver'
import {
  ALL_TAGS,
  groupOwning,
  holdsCopies,
  messageOf,
  refusalCode,
  ResponseCode,
  RETRY_PREFIX,
  withoutProblems,
  withProblems,
  type Problem,
  type Subject,
  type TopicFacts,
  type TopicFilter,
} from '@skiffmq/protocol'
import { pause, settlesWithin, type Clock } from '@skiffmq/runtime'
import { join, subscribe, use, type Permit } from '@skiffmq/server'
import { checkRequest, type BrokerCalls } from '../broker-calls.ts'
import type { BrokerLinks } from '../broker-links.ts'
import type { ClusterControls } from '../cluster-controls.ts'
import { groupOnBrokers, isRead, type BrokerFacts, type Facts } from './facts.ts'
import { inOrder, judge } from './judge.ts'

/** How long a broker gets for each of the two rounds of questions, and for how long a doubt is looked into again. */
const PATIENCE = { asked: { roundMs: 2500, recheckMs: 1500 }, timedOut: { roundMs: 350, recheckMs: 150 } }
const RECHECK_PAUSE_MS = 50
const HIDDEN = 'only an admin may see this'
/** An official client may only be late with its commit, which a look prompts. Java's pull consumer joins after 1 s. */
const DOUBTFUL: Problem['problem'][] = ['queue-stuck', 'no-members']

interface Parts {
  nameServer: Pick<ControlledNameServer, 'state' | 'rules'>
  links: Pick<BrokerLinks, 'listNames' | 'getEntry'>
  controls: Pick<ClusterControls, 'getBrokerState'>
  brokers: Pick<BrokerCalls, 'at'>
  clock: Clock
}

interface Asker {
  permit: Permit | undefined
  isTimedOut: boolean
}

/** Gathers the facts about a group or a topic from every broker, and has them judged. */
export class Explainer {
  readonly #parts: Parts

  constructor(parts: Parts) {
    this.#parts = parts
  }

  handlers(): Extension['handlers'] {
    return {
      explainGroup: async ({ group, isTimedOut }, { permit }) => ({
        body: { problems: await this.explainGroup(group, { permit, isTimedOut }) },
      }),
      explainTopic: async ({ topic }, { permit }) => ({ body: { problems: await this.explainTopic(topic, permit) } }),
    }
  }

  async explainGroup(group: string, asker: Asker): Promise<Problem[]> {
    const { clock } = this.#parts
    checkRequest(() => checkGroupName(group))
    const deadlineMs = clock.nowMs() + PATIENCE[asker.isTimedOut ? 'timedOut' : 'asked'].recheckMs
    while (true) {
      const problems = judge(await this.#gather({ group }, asker))
      const isSure = !problems.some(({ problem }) => DOUBTFUL.includes(problem))
      if (isSure || clock.nowMs() + RECHECK_PAUSE_MS >= deadlineMs) return problems
      await pause(clock, RECHECK_PAUSE_MS)
    }
  }

  /** Says why a wait for a topic's messages has timed out. Retries and dead letters come from their group. */
  async explainTopic(topic: string, permit: Permit | undefined): Promise<Problem[]> {
    checkRequest(() => checkTopicName(topic))
    const asker = { permit, isTimedOut: true }
    const group = groupOwning(topic)
    const [facts, ofGroup] = await Promise.all([
      this.#gather({ topic }, asker),
      // The right to read the topic does not include the right to ask about the group.
      group && permit?.allows([join(group)]) !== false ? this.explainGroup(group, asker).catch(() => []) : [],
    ])
    return inOrder([...judge(facts), ...ofGroup])
  }

  /** Adds the explanation to the message of a wait that has timed out. It never rejects. */
  async explainTimeout(
    { group, topic }: Subject,
    message: string,
    permit: Permit | undefined,
  ): Promise<{ message: string; problems: Problem[] }> {
    try {
      const problems = await (group === undefined
        ? this.explainTopic(topic, permit)
        : this.explainGroup(group, { permit, isTimedOut: true }))
      return { message: withProblems(message, problems), problems }
    } catch (error) {
      return { message: withoutProblems(message, error), problems: [] }
    }
  }

  /** The first round finds the group's topics, since a broker may have one of them without knowing the group yet. */
  async #gather({ group, topic }: Subject, { permit, isTimedOut }: Asker): Promise<Facts> {
    const { nameServer, links, controls, brokers: calls } = this.#parts
    const brokers = links.listNames().map((name): BrokerFacts => ({ name, topics: [] }))
    const addressOf = (name: string): string => links.getEntry(name).address

    await this.#askEach(brokers, isTimedOut, async ({ name }) => {
      const state = await controls.getBrokerState(name)
      if (state.state !== 'up' || group === undefined) return { state }
      return { state, group: (await calls.at(addressOf(name), 'getGroupFacts', { group })).body }
    })
    const filters = group === undefined ? [everythingIn(topic)] : subscriptionsOf(group, brokers)
    permit?.check(filters.map((each) => subscribe(each.topic)))
    if (permit) for (const broker of brokers) hideFrom(permit, broker)

    await this.#askEach(brokers.filter(isRead), isTimedOut, async ({ name }) => ({
      topics: await fewAtATime(filters, async (filter) => {
        const { body } = await calls.at(addressOf(name), 'getTopicFacts', { group, body: filter })
        return permit ? visibleTo(permit, body) : body
      }),
    }))
    const areSlavesRead = !nameServer.rules.slaveRejectsRequests || nameServer.rules.slaveReadEnable
    return { group, filters, isTimedOut, areSlavesRead, nameServer: nameServer.state, brokers }
  }

  /** Adds each broker's answer to its facts. An answer that is late is left out, so that no broker holds up the rest. */
  async #askEach(
    brokers: BrokerFacts[],
    isTimedOut: boolean,
    ask: (broker: BrokerFacts) => Promise<Partial<BrokerFacts>>,
  ): Promise<void> {
    const { roundMs } = PATIENCE[isTimedOut ? 'timedOut' : 'asked']
    const askOne = async (broker: BrokerFacts): Promise<void> => {
      const asking = ask(broker).catch(factsOfFailure)
      const isInTime = await settlesWithin(this.#parts.clock, roundMs, asking)
      Object.assign(broker, isInTime ? await asking : { failure: `has not answered within ${roundMs} ms` })
    }
    await Promise.all(brokers.map(askOne))
  }
}

/** A broker on which the group has members knows its subscriptions best. The others may remember older ones. */
function subscriptionsOf(group: string, brokers: BrokerFacts[]): TopicFilter[] {
  const all = groupOnBrokers({ brokers })
  const live = all.filter(({ members }) => members.length > 0)
  const filters = (live.length > 0 ? live : all).flatMap(({ subscriptions }) => subscriptions)
  return [...new Map([everythingIn(RETRY_PREFIX + group), ...filters].map((each) => [each.topic, each])).values()]
}

function factsOfFailure(error: unknown): Partial<BrokerFacts> {
  const isUnsupported = refusalCode(error) === ResponseCode.REQUEST_CODE_NOT_SUPPORTED
  return { failure: `cannot be asked (${messageOf(error)})`, isUnsupported }
}

function everythingIn(topic: string): TopicFilter {
  return { topic, expressionType: 'TAG', subString: ALL_TAGS }
}

/** Takes out other accounts' groups, and the tags and keys of faults that may concern their topics. */
function hideFrom(permit: Permit, broker: BrokerFacts): void {
  // The control plane keeps some of these faults, and they must stay as they are.
  const { state, group } = Object.assign(broker, structuredClone(broker))
  if (group) group.similarGroups = group.similarGroups.filter((name) => permit.allows([join(name)]))
  for (const fault of [...(state?.faults ?? []), ...(state?.ended ?? []), ...(group?.faults ?? [])]) {
    if (fault.action === 'rebalance' || permit.allows(fault.topic ? [subscribe(fault.topic)] : 'admin')) continue
    fault.tag &&= HIDDEN
    fault.key &&= HIDDEN
  }
}

/** A topic that holds copies would show the tags and properties of topics that the caller may not read. */
function visibleTo(permit: Permit, facts: TopicFacts): TopicFacts {
  const similarTopics = facts.similarTopics.filter(({ topic }) => permit.allows([use(topic)]))
  const maySample = !holdsCopies(facts.topic) || permit.allows('admin')
  return { ...facts, similarTopics, sample: maySample ? facts.sample : undefined }
}
