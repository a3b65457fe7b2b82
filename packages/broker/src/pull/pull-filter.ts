import {
  ALL_TAGS,
  isSystemGroup,
  PullFlag,
  quote,
  Refusal,
  ResponseCode,
  versionInMs,
  type Rules,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { Filter } from '@skiffmq/store'
import type { Events, Fetch } from '../events.ts'
import { checkMayFilter, type FilterExpression, type Filters } from '../filter/filter.ts'
import type { Groups } from '../groups/groups.ts'
import type { Members } from '../groups/members.ts'
import type { PullRequest } from './moves.ts'

export interface PullFilterParts {
  name: string
  rules: Rules
  groups: Pick<Groups, 'subscriptionsOf'>
  members: Pick<Members, 'find' | 'subscriptionOf'>
  filters: Filters
  events: Events
}

/** Chooses the filter for one read of a pull. It returns a refusal that a heartbeat could mend, and throws any other. */
export function chooseFilter(parts: PullFilterParts, request: PullRequest, connection: Connection): Fetch | Refusal {
  const expression = findExpression(parts, request)
  if (expression instanceof Refusal) return expression
  const filter = filterOf(parts, expression, request)
  reportFilter(parts.events, request.consumerGroup, expression)
  return { connection, filter, expression: expression.subString, ownTags: ownTags(parts, request, connection) }
}

/** Reports the rules that a Remoting consumer's filter has relied on, once it has been parsed. */
export function reportFilter(events: Events, group: string, { expressionType, subString }: FilterExpression): void {
  if (expressionType === 'TAG') return
  events.emit('reliedOn', 'enablePropertyFilter', group)
  const withEmptyStrings = subString.replace(/'[^']*'/g, "''")
  if (/\b(CONTAINS|STARTSWITH|ENDSWITH)\s*'/i.test(withEmptyStrings))
    events.emit('reliedOn', 'version5Consuming', group)
}

/** Takes the filter from the pull, or else from the group's subscriptions. Returns a refusal if it has none. */
function findExpression(parts: PullFilterParts, request: PullRequest): FilterExpression | Refusal {
  const { name, rules, groups, members } = parts
  const { consumerGroup: group, topic, sysFlag, expressionType, subscription } = request
  // Tools are let through, so that the console and `dlq` still work.
  if (rules.rejectPullConsumerEnable && !members.find(group) && !isSystemGroup(group)) {
    const remedy = 'Use a push consumer, or set rejectPullConsumerEnable=false.'
    return new Refusal(ResponseCode.SUBSCRIPTION_NOT_EXIST, `${quote(group)} has no push consumer. ${remedy}`)
  }
  // Some clients send the type as an empty string.
  if (sysFlag & PullFlag.SUBSCRIPTION)
    return { expressionType: expressionType?.length ? expressionType : 'TAG', subString: subscription ?? ALL_TAGS }

  const live = members.find(group)
  const known = live?.subscriptions.get(topic)
  if (known && known.subVersion < versionInMs(request.subVersion)) {
    // Java 5 raises the version at a rebalance, and its heartbeat may follow 30 s later. The old tags could hide
    // messages that it wants. It checks tags itself, so it can be given every message meanwhile.
    if (expressionType === 'TAG' && rules.forgivingPulls) return { expressionType, subString: ALL_TAGS }
    const remark = `${name} has an older subscription of ${group} to ${quote(topic)}. Send a heartbeat.`
    return new Refusal(ResponseCode.SUBSCRIPTION_NOT_LATEST, remark)
  }
  const remedy = 'Send a heartbeat, and give every member of the group the same subscriptions.'
  const saved = live || !rules.forgivingPulls ? [] : groups.subscriptionsOf(group)
  return (
    known ??
    saved.find((each) => each.topic === topic) ??
    new Refusal(ResponseCode.SUBSCRIPTION_NOT_EXIST, `${group} does not subscribe to ${quote(topic)}. ${remedy}`)
  )
}

function filterOf(
  { rules, filters }: PullFilterParts,
  expression: FilterExpression,
  { sysFlag }: PullRequest,
): Filter | undefined {
  checkMayFilter(rules, expression)
  const { codeSet } = expression
  if (!rules.forgivingPulls && codeSet?.length) return { acceptsTagHash: (hash) => codeSet.includes(hash) }
  try {
    return filters.get(expression)
  } catch (error) {
    if (sysFlag & PullFlag.SUBSCRIPTION || !(error instanceof Refusal)) throw error
    // RocketMQ drops a heartbeat's filter if it cannot parse it, and then reports it as missing.
    throw new Refusal(ResponseCode.FILTER_DATA_NOT_EXIST, error.message)
  }
}

/** A client compares the tags again with its own subscription, which may differ from its group's. */
function ownTags({ members }: PullFilterParts, request: PullRequest, connection: Connection): string | undefined {
  const { consumerGroup: group, topic, sysFlag, expressionType, subscription } = request
  if (sysFlag & PullFlag.SUBSCRIPTION) return expressionType === 'SQL92' ? undefined : subscription
  const own = members.subscriptionOf(group, topic, connection)
  return own?.expressionType === 'TAG' ? own.subString : undefined
}
