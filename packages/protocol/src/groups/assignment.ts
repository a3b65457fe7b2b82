// How a group's members share a topic's queues, and the bodies of the requests with which a broker assigns them.
import * as v from 'valibot'
import type { Route } from '../cluster/route.ts'
import { Perm } from '../cluster/topic.ts'
import { QUEUES_PER_TOPIC_MAX } from '../limits.ts'
import { queueSchema } from '../messages/message-json.ts'
import type { Queue } from '../messages/stored-message.ts'
import { javaInteger, javaString } from '../wire/schema.ts'

/** A pop of this queue id takes from all of a broker's queues. */
export const ALL_QUEUES = -1
const REQUEST_MODES = ['PULL', 'POP'] as const

const modeSchema = v.picklist(REQUEST_MODES, 'PULL or POP')

/** Says whether a group pulls or pops a topic. It applies only to members that ask a broker for their queues. */
export const requestModeSchema = v.object({
  topic: javaString,
  consumerGroup: javaString,
  mode: v.nullish(modeSchema, 'PULL'),
  /** A member that pops also gets the queues of this many others. With 0 or less, it gets all. */
  popShareQueueNum: v.nullish(javaInteger, 0),
})

export const assignmentQuerySchema = v.object({
  topic: javaString,
  consumerGroup: javaString,
  clientId: javaString,
  strategyName: v.nullish(javaString, ''),
  messageModel: v.picklist(['CLUSTERING', 'BROADCASTING']),
})

const assignmentSchema = v.object({ messageQueue: queueSchema, mode: modeSchema })
/** Without a list, the client keeps the queues that it has, and asks again. */
export const assignmentsSchema = v.object({ messageQueueAssignments: v.optional(v.array(assignmentSchema)) })

export type RequestMode = v.InferOutput<typeof requestModeSchema>
export type AssignmentQuery = v.InferOutput<typeof assignmentQuerySchema>
export type Assignment = v.InferOutput<typeof assignmentSchema>

/**
 * Returns one member's queues. Each member may work this out alone, so it must match RocketMQ's default strategy,
 * `AllocateMessageQueueAveragely`: each gets consecutive queues, and the first members get any that are left over.
 */
export function allocateQueues(clientId: string, memberIds: readonly string[], queues: readonly Queue[]): Queue[] {
  const index = [...memberIds].sort().indexOf(clientId)
  if (index < 0) return []
  const perMember = Math.floor(queues.length / memberIds.length)
  const startOf = (member: number): number => member * perMember + Math.min(member, queues.length % memberIds.length)
  return [...queues].sort(compareQueues).slice(startOf(index), startOf(index + 1))
}

/** This is `AllocateMessageQueueAveragelyByCircle`, in which the members take one queue each in turn. */
export function allocateInTurn(clientId: string, memberIds: readonly string[], queues: readonly Queue[]): Queue[] {
  const index = [...memberIds].sort().indexOf(clientId)
  return [...queues].sort(compareQueues).filter((_, at) => at % memberIds.length === index)
}

export function compareQueues(a: Queue, b: Queue): number {
  return byBrokerName(a, b) || a.queueId - b.queueId
}

export function byBrokerName(a: { brokerName: string }, b: { brokerName: string }): number {
  if (a.brokerName === b.brokerName) return 0
  return a.brokerName < b.brokerName ? -1 : 1
}

/** The queues of a broker that has no master are included, because RocketMQ's clients allocate those too. */
export function readableQueues(topic: string, { queueDatas }: Route): Queue[] {
  return queueDatas
    .filter(({ perm }) => perm & Perm.READ)
    .flatMap(({ brokerName, readQueueNums }) =>
      Array.from({ length: Math.min(readQueueNums, QUEUES_PER_TOPIC_MAX) }, (_, queueId) =>
        Object.freeze({ topic, brokerName, queueId }),
      ),
    )
}
