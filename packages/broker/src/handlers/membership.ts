import {
  consumerGroupProblem,
  groupNameProblem,
  quote,
  Refusal,
  ResponseCode,
  TOOLS_GROUP,
  type ConsumerData,
  type Rules,
} from '@skiffmq/protocol'
import type { Handlers } from '@skiffmq/remoting'
import type { Logger } from '@skiffmq/runtime'
import type { RemotingCaller } from '@skiffmq/server'
import { clientOf, type Client } from '../clients/client-table.ts'
import type { Producers } from '../clients/producers.ts'
import type { Events } from '../events.ts'
import { checkMayFilter, type Filters } from '../filter/filter.ts'
import { STAND_IN_ID, type ForcedRebalances } from '../groups/forced-rebalances.ts'
import type { Groups } from '../groups/groups.ts'
import type { QueueLocks } from '../groups/locks.ts'
import { heartbeatKey, type LongPolls } from '../groups/long-polls.ts'
import type { Members } from '../groups/members.ts'
import { provideRetryTopic } from '../groups/retries.ts'
import { reportFilter } from '../pull/pull-filter.ts'
import type { Registrar } from '../registration/registrar.ts'
import type { Topics } from '../topics/topics.ts'

/** A heartbeat that created a retry topic waits this long for the name servers, since its sender looks the topic up next. */
const REGISTRATION_WAIT_MS = 500

interface Parts {
  name: string
  rules: Rules
  producers: Pick<Producers, 'join' | 'leave'>
  members: Pick<Members, 'of' | 'join' | 'leave' | 'joinGrpc' | 'leaveGrpc'>
  groups: Pick<Groups, 'getOrCreate' | 'refusalIfUnknown' | 'subscriptionsOf'>
  rebalances: Pick<ForcedRebalances, 'isHidden'>
  locks: Pick<QueueLocks, 'lock' | 'unlock'>
  topics: Pick<Topics, 'find' | 'put' | 'version'>
  longPolls: Pick<LongPolls, 'wake'>
  filters: Filters
  registrar: Pick<Registrar, 'waitIfChanged'>
  events: Events
  logger: Logger
}

export function membershipHandlers(parts: Parts): Handlers<RemotingCaller> {
  const {
    name,
    rules,
    producers,
    members,
    groups,
    rebalances,
    locks,
    topics,
    longPolls,
    filters,
    registrar,
    events,
    logger,
  } = parts

  function joinConsumer(data: ConsumerData, client: Client): void {
    const { groupName: group } = data
    const isFirst = members.of(group).length === 0
    if (rules.rejectPullConsumerEnable && data.consumeType === 'CONSUME_ACTIVELY') {
      const remedy = 'Use a push consumer, or set rejectPullConsumerEnable=false.'
      logger.warn({}, `A pull consumer may not join ${quote(group)}, so it gets no queues. ${remedy}`)
      return
    }
    const unknown = groups.refusalIfUnknown(group)
    // RocketMQ answers such a heartbeat with success, so only the log can tell the user.
    if (unknown && isFirst) logger.warn({}, unknown.message)
    if (unknown && !rules.admitsUnknownGroups) return
    members.join(data, client)
    longPolls.wake(heartbeatKey(group))
    // Tools retry nothing, and their retry topic would show among the user's topics.
    if (unknown || group === TOOLS_GROUP) return
    if (data.messageModel === 'BROADCASTING') events.emit('used', 'broadcast', group)
    const problem = consumerGroupProblem(group)
    if (!problem) provideRetryTopic(topics, groups.getOrCreate(group))
    else if (isFirst)
      logger.warn({}, `${quote(group)} can have no retry topic, so its members must retry by themselves. ${problem}`)
  }

  return {
    async heartbeat({ body, askTimers }, caller) {
      const client = clientOf(caller, body.clientID)
      const topicsBefore = topics.version
      // One heartbeat covers many groups, and a refusal for one must not keep the client out of the others.
      const failures: unknown[] = []
      function attempt(join: () => void): void {
        try {
          join()
        } catch (error) {
          failures.push(error)
        }
      }
      for (const { groupName } of body.producerDataSet) attempt(() => producers.join(groupName, client))
      for (const data of body.consumerDataSet) attempt(() => joinConsumer(data, client))
      await registrar.waitIfChanged(topicsBefore, REGISTRATION_WAIT_MS)
      if (failures.length > 0) throw failures[0]
      return askTimers ? { hasTimers: rules.timerWheelEnable !== undefined } : {}
    },
    unregisterClient({ producerGroup, consumerGroup }, { connection }) {
      if (producerGroup !== undefined) producers.leave(producerGroup, connection)
      if (consumerGroup !== undefined) members.leave(consumerGroup, connection)
    },
    async joinGrpcMember({ body: member }, { connection }) {
      const { groupName: group, subscriptionDataSet } = member
      const problem = consumerGroupProblem(group)
      const refusal = problem ? new Refusal(rules.badNameCode, problem) : groups.refusalIfUnknown(group)
      if (refusal) throw refusal
      members.joinGrpc(member, connection)
      // A gateway reports to every broker, and one that has none of the topics needs no such group.
      const here = subscriptionDataSet.filter(({ topic }) => topics.find(topic))
      if (here.length === 0) return
      // The group has lag from now on. Its pops keep the filters up to date.
      const saved = groups.subscriptionsOf(group)
      const added = here
        .filter(({ topic }) => !saved.some((each) => each.topic === topic))
        .map(({ topic, expressionType, subString }) => ({ topic, expressionType, subString }))
      const topicsBefore = topics.version
      // RocketMQ's tools find a group's brokers by the route of its retry topic.
      provideRetryTopic(topics, groups.getOrCreate(group, [...saved, ...added]))
      await registrar.waitIfChanged(topicsBefore, REGISTRATION_WAIT_MS)
    },
    leaveGrpcMember({ group, clientId, isTerminated }, { connection }) {
      members.leaveGrpc(group, clientId, isTerminated ? undefined : connection)
    },
    /** Members share out the queues by this list. As in RocketMQ, it has no gRPC consumers, which would take none. */
    listMembers({ consumerGroup }) {
      if (rebalances.isHidden(consumerGroup)) return { body: { consumerIdList: [STAND_IN_ID] } }
      const ids = members.of(consumerGroup).map(({ clientId }) => clientId)
      // An id that is listed twice is allocated queues that nobody reads.
      const consumerIdList = rules.mergesDuplicateIds ? [...new Set(ids)] : ids
      if (consumerIdList.length > 0) return { body: { consumerIdList } }
      const unknown = groups.refusalIfUnknown(consumerGroup)
      const remark = unknown?.message ?? `The group ${quote(consumerGroup)} has no members on ${name}.`
      throw new Refusal(ResponseCode.SYSTEM_ERROR, remark)
    },
    checkSubscription({ body: { group, subscriptionData } }) {
      checkMayFilter(rules, subscriptionData)
      filters.get(subscriptionData)
      reportFilter(events, group, subscriptionData)
    },

    lockQueues({ body: { consumerGroup: group, clientId, mqSet } }, caller) {
      const problem = groupNameProblem(group)
      if (problem) throw new Refusal(ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST, problem)
      const client = clientOf(caller, clientId)
      return {
        body: {
          lockOKMQSet: mqSet.filter((queue) => topics.find(queue.topic) && locks.lock({ ...queue, group }, client)),
        },
      }
    },
    unlockQueues({ body: { consumerGroup: group, clientId, mqSet } }) {
      for (const queue of mqSet) locks.unlock({ ...queue, group }, clientId)
    },
  }
}
