// The sentences of the cluster view. They have no running figures, because screen readers read out each change.
import { listed } from '@skiffmq/runtime/words'
import type { Demo, MonitoredBroker, Snapshot } from '../../replies.ts'

type Situation = Pick<Snapshot, 'nameServer' | 'brokers' | 'demo' | 'chaos'>
type Avoidance = Demo['faults'][number]

/** These explain failures for which no server's state or fault accounts. */
const FAILURES: Record<string, string> = {
  NO_ROUTE: "No broker has a writable queue of the demo's topic.",
  REFUSED: 'They are refused.',
  TIMEOUT: 'They get no answer in time.',
  UNREACHABLE: 'The producer cannot connect.',
}

/** A broker without a control link is known only from the routes, and a killed name server has none. */
export function stateOf(
  { state, takesControls }: Pick<MonitoredBroker, 'state' | 'takesControls'>,
  nameServer: Situation['nameServer'],
): MonitoredBroker['state'] | 'unknown' {
  return state === 'unreachable' && !takesControls && nameServer === 'killed' ? 'unknown' : state
}

/** Says what is wrong with the cluster, and what the demo's producer does about it. */
export function headline(situation: Situation, isStale = false): string {
  if (isStale) return 'The name server does not answer, so the state of the cluster is unknown.'
  const { nameServer, brokers, demo, chaos } = situation
  const sentences = nameServer === 'up' ? [] : [`The name server is ${nameServer}, so no client learns of a change.`]
  if (areAllMastersDown(situation)) {
    const summary = brokers.some(hasSlaveUp)
      ? 'All masters are down, so no message can be sent. A slave is up, and takes sends once it is promoted.'
      : 'All brokers are down, so no message can be sent or received.'
    return [summary, ...sentences].join(' ')
  }

  const ofSlaves = describeSlaves(situation)
  sentences.push(...describeBrokers(situation), ...ofSlaves)
  if (demo && chaos) sentences.push('Chaos refuses some sends on purpose.')
  const isWell = nameServer === 'up' && ofSlaves.length === 0 && brokers.every(({ problems }) => problems.length === 0)
  const canBreak = brokers.some(({ takesControls }) => takesControls)
  if (!demo) {
    const invitation = isWell && canBreak ? ', then break a broker and watch where its share goes' : ''
    if (nameServer === 'up') sentences.push(`Switch the demo traffic on${invitation}.`)
  } else if (demo.failing) {
    const reason = isWell ? FAILURES[demo.failing.code] : undefined
    sentences.unshift(demo.failing.isTotal ? 'Sends are failing.' : 'Some sends are failing.', reason ?? '')
  } else {
    const invitation = sentences.length === 0 && canBreak ? 'Take a broker down or slow it, and watch.' : ''
    sentences.push(describeSends(situation, demo), invitation)
  }
  return sentences.filter(Boolean).join(' ')
}

export function describeNoProducers(situation: Situation): string {
  const { brokers } = situation
  if (areAllMastersDown(situation))
    return `All ${brokers.some(hasSlaveUp) ? 'masters' : 'brokers'} are down, so nobody can send.`
  // A producer gets its rate a moment later than its broker does.
  if (brokers.some(({ perSecond }) => perSecond)) return 'Measuring…'
  if (brokers.some(({ refusedPerSecond }) => refusedPerSecond)) return 'Sends are being refused.'
  const isKnown = brokers.every(({ problems, perSecond }) => problems.length === 0 && perSecond !== null)
  return isKnown ? 'Nobody is sending.' : 'No broker reports a send.'
}

export function describeNoGroups(situation: Situation): string {
  if (areAllMastersDown(situation) && !situation.brokers.some(hasSlaveUp))
    return 'The groups are unknown until a broker is back.'
  const isKnown = situation.brokers.every(({ state, perSecond }) => state === 'up' && perSecond !== null)
  return isKnown ? 'There are none yet.' : 'No broker reports a group.'
}

function areAllMastersDown({ brokers, nameServer }: Situation): boolean {
  return brokers.every((broker) => !['up', 'unknown'].includes(stateOf(broker, nameServer)))
}

function hasSlaveUp({ slaves }: MonitoredBroker): boolean {
  return slaves.some(({ state }) => state === 'up')
}

function describeSlaves({ brokers, nameServer }: Situation): string[] {
  return brokers.flatMap(({ name, slaves }) =>
    slaves
      .filter((slave) => slave.problems.length > 0 && stateOf(slave, nameServer) !== 'unknown')
      .map(({ id, problems }) => `${name}'s slave ${id} is ${listed(problems)}.`),
  )
}

function avoidanceOf({ name }: MonitoredBroker, demo: Demo | null): Avoidance | undefined {
  return demo?.faults.find(({ brokerName, reason }) => brokerName === name && reason !== null)
}

/** Lists the brokers that the producer has tried, and has no reason to leave. */
function listUsable({ brokers, nameServer, demo }: Situation): MonitoredBroker[] {
  return brokers.filter(
    (broker) =>
      ['up', 'unknown'].includes(stateOf(broker, nameServer)) &&
      demo?.faults.some(({ brokerName, reason }) => brokerName === broker.name && reason === null),
  )
}

/** Brokers of which the same is true share a sentence. */
function describeBrokers(situation: Situation): string[] {
  const namesByText = new Map<string, string[]>()
  for (const broker of situation.brokers) {
    const text = describeBroker(broker, situation)
    if (text) namesByText.set(text, [...(namesByText.get(text) ?? []), broker.name])
  }
  return [...namesByText].map(([text, names]) => {
    if (names.length === 1) return `${listed(names)} ${text}.`
    return `${names.length === situation.brokers.length ? 'Every broker' : `Each of ${listed(names)}`} ${text}.`
  })
}

/** Gives what follows the broker's name in its sentence, or nothing if all is well with it. */
function describeBroker(broker: MonitoredBroker, situation: Situation): string {
  const { nameServer, demo } = situation
  const state = stateOf(broker, nameServer)
  const isDown = state !== 'up' && state !== 'unknown'
  // Whether consumers may read that slave depends on the rules and on their kind, so this does not say.
  if (isDown && broker.slaves.length > 0)
    return `takes no sends while its master is ${state}${hasSlaveUp(broker) ? ', but has a slave that is up' : ''}`
  const condition = isDown ? `is ${state}` : describeFaults(broker)
  const avoidance = avoidanceOf(broker, demo)

  if (avoidance) {
    const { reason, leftMs } = avoidance
    const past = reason === 'failed' ? 'has failed a send' : 'has answered slowly'
    // A producer that has nothing better still sends to a broker that it lists as avoided.
    if (listUsable(situation).length === 0) return condition || past
    const until = reason === 'failed' ? 'it proves to be well or the countdown ends' : 'the countdown ends'
    const how = leftMs === null ? 'gives it only a few sends' : `avoids it until ${until}`
    if (!condition) return `is up, but ${past}, so the producer ${how}`
    const isCause = reason === 'failed' || (!isDown && broker.faults.some(({ action }) => action === 'slow'))
    return isCause ? `${condition}, and the producer ${how}` : `${condition}. It ${past} before, so the producer ${how}`
  }
  if (!condition || !demo) return condition

  if (!broker.routed && nameServer === 'up') return isDown ? `${condition}, and has left the routes` : condition
  const meetsDemo = broker.faults.some(
    ({ action, topic = demo.group }) => action !== 'drop-verdicts' && topic === demo.group,
  )
  if (!isDown && !meetsDemo) return broker.partitioned ? condition : `${condition}, which does not affect the demo`
  if (demo.selection === 'round-robin') return `${condition}, but round-robin tries every broker in its route`
  return isDown ? condition : `${condition}, and the producer does not avoid it`
}

function describeFaults({ partitioned, faults, slaves }: MonitoredBroker): string {
  const cutOff = `${slaves.length > 0 ? 'has a master that ' : ''}is cut off from the name servers`
  return listed([...(partitioned ? [cutOff] : []), ...faults.map(({ phrase }) => phrase)])
}

function describeSends(situation: Situation, demo: Demo): string {
  const usable = listUsable(situation)
  const isAvoiding = demo.faults.some(({ reason }) => reason !== null)
  if (usable.length === 0 && isAvoiding) return 'The producer has no better broker, so it tries the least bad.'
  const names = usable.filter(({ state, perSecond }) => state !== 'up' || perSecond !== 0).map(({ name }) => name)
  if (names.length === 0) return 'The demo traffic is on.'
  if (names.length > 1 && names.length === situation.brokers.length) return 'Sends are shared among all the brokers.'
  return `Sends go to ${listed(names)}${isAvoiding ? ' instead' : ''}.`
}
