// The servers that are down, and the faults that keep messages away.
import {
  describeScope,
  findSendFault,
  responseName,
  SEND_STATUSES,
  type BrokerState,
  type GroupFault,
  type Problem,
} from '@skiffmq/protocol'
import { counted } from '@skiffmq/runtime'
import { groupOnBrokers, isRead, sum, type BrokerFacts, type Facts } from './facts.ts'
import { brokerNames } from './wording.ts'
import { describeSlaveReads } from './replica-problems.ts'

type BrokerFault = BrokerState['faults'][number]

const REMEDIES = {
  killed: 'Restart it.',
  frozen: 'Heal it.',
  unreachable: 'If its process or container was stopped or paused, bring that back.',
}

const GROUP_FAULT_EFFECTS: Record<GroupFault['action'], string> = {
  stall: 'holds back its messages',
  'drop-acks': 'loses its commits and acknowledgements',
  duplicate: 'delivers its messages twice',
  reorder: 'delivers its messages out of order',
}

export function* serverProblems(facts: Facts): Generator<Problem> {
  const { nameServer, brokers, group } = facts
  if (nameServer !== 'up') {
    const message = `The name server is ${nameServer}, so clients cannot look up brokers. ${REMEDIES[nameServer]}`
    yield { problem: 'name-server-down', message }
  }
  if (brokers.length === 0) yield { problem: 'broker-down', message: 'No broker has registered. Start one.' }
  for (const broker of brokers) if (!isRead(broker)) yield whyUnread(facts, broker)

  for (const { name, state } of brokers) {
    if (state?.state !== 'up' || !state.partitioned) continue
    const message = `${name} is partitioned from the name servers, so clients stop using its queues. Heal it.`
    yield { problem: 'fault', message }
  }
  const chaos = brokers.find(({ state }) => state?.chaos)?.state?.chaos
  if (chaos && facts.isTimedOut) {
    const message = `Chaos is injecting faults with the seed ${chaos.seed}. A message's history shows those that hit it.`
    yield { problem: 'fault', message }
  }
  yield* brokerFaults(facts)
  for (const fault of groupOnBrokers(facts).flatMap(({ faults }) => faults)) {
    if (fault.action === 'rebalance') continue
    const effect = `${GROUP_FAULT_EFFECTS[fault.action]}${describeScope(fault)}`
    yield { problem: 'fault', message: `${group} has the fault ${fault.action}, which ${effect}. Heal the group.` }
  }
}

function whyUnread(facts: Facts, broker: BrokerFacts): Problem {
  if (!broker.isUnsupported) return { problem: 'broker-down', message: describeDown(facts, broker) }
  const message = `${broker.name} is up, but lacks skiffmq's own request for this, so a cause there would not be found.`
  return { problem: 'not-examined', message }
}

function describeDown(facts: Facts, broker: BrokerFacts): string {
  const { name, state, failure } = broker
  const withSlave = describeSlaveReads(facts, broker)
  if (state && state.state !== 'up' && withSlave)
    return `The master of ${name} is ${state.state}. ${withSlave.effect} ${REMEDIES[state.state]} ${withSlave.remedy}`
  const effect = 'so its messages are out of reach'
  if (state && state.state !== 'up') return `${name} is ${state.state}, ${effect}. ${REMEDIES[state.state]}`
  return `${name} ${failure ?? 'has not answered in time'}, so nothing is known of its messages. See skiffmq status.`
}

/** A fault that is set on several brokers is one problem. */
function* brokerFaults({ brokers, filters, isTimedOut }: Facts): Generator<Problem> {
  const byDescription = new Map<string, { brokerName: string; hits: number; isSet: boolean }[]>()
  for (const { name: brokerName, state } of brokers) {
    const ended = isTimedOut ? (state?.ended ?? []).filter(({ hits }) => hits > 0) : []
    for (const fault of [...(state?.faults ?? []), ...ended]) {
      const isInScope = filters.some(({ topic }) => topic === (fault.topic ?? topic))
      if (!isInScope || !(isTimedOut || keepsMessagesAway(fault))) continue
      const isSet = !ended.includes(fault)
      // The label of a fault that takes no value only repeats its name.
      const label = 'ms' in fault || 'code' in fault ? findSendFault(fault)?.label?.(fault) : undefined
      const description = `The fault ${fault.action}${label ? ` (${label})` : ''}${describeScope(fault)} ${isSet ? 'is' : 'was'} set`
      byDescription.set(description, [...(byDescription.get(description) ?? []), { brokerName, ...fault, isSet }])
    }
  }
  for (const [description, uses] of byDescription) {
    const count = sum(uses, ({ hits }) => hits)
    const hits = count === 0 ? 'has not hit yet' : `has hit ${counted(count, 'time')}`
    const remedy = uses.some(({ isSet }) => isSet)
      ? 'Heal the broker to end it.'
      : 'Check that the producer tried again.'
    yield { problem: 'fault', message: `${description} on ${brokerNames(uses)}, and ${hits}. ${remedy}` }
  }
}

/** A send whose reply is dropped, or which only gets a status, is stored all the same. */
function keepsMessagesAway(fault: BrokerFault): boolean {
  if (fault.action !== 'reject') return fault.action !== 'drop-replies'
  const name = typeof fault.code === 'number' ? responseName(fault.code) : fault.code
  return !SEND_STATUSES.some((status) => status === name)
}
