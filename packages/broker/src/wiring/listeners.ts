import type { Cancel } from '@skiffmq/runtime'
import type { GroupQueue } from '@skiffmq/store'
import { leasesKey, MESSAGE_TIME_KEY } from '../groups/long-polls.ts'
import { recordHistory } from '../history/listen.ts'
import type { Base } from './base.ts'
import type { Consuming } from './consuming.ts'
import type { Inspection } from './inspection.ts'
import type { Producing } from './producing.ts'

/**
 * Says which part listens to which event. The listeners of one event run in this order. The result ends the listening
 * to the ACL, which may outlast the run.
 */
export function connectListeners(
  base: Base,
  producing: Producing,
  consuming: Consuming,
  inspection: Inspection,
): Cancel {
  const { rules, acl, events, freezer, topics, notes, registrar } = base
  const { writer, chaos, transactions, scheduler, sender } = producing
  const { groupFaults, notifier, longPolls, staleOffsets, openHits } = consuming
  const { members, deliveries, choices, lostCommits, popFaults } = consuming
  const { stats, activity, history } = inspection

  events.on('sendAccepted', (send) => stats.countAccepted(send))
  events.on('sendRefused', (send, error) => stats.countRefused(send, error))
  events.on('stored', (records, recordBytes) => stats.countStored(records, recordBytes))
  events.on('read', (queue, records, tookMs) => stats.countRead(queue, records, tookMs))
  events.on('sentBack', (group, record) => stats.countSentBack(group, record))
  events.on('retried', (queue) => stats.countFailed(queue))
  if (chaos) events.on('delivered', (queue, records) => groupFaults.onDelivered(queue, records))
  events.on('waiting', () => scheduler.reschedule())
  events.on('waitingMoved', () => scheduler.reschedule())
  events.on('producerJoined', (group) => transactions.checkAgain(group) && scheduler.reschedule())
  events.on('configSaved', (kind, entry) => registrar.markChanged(kind, entry))
  events.on('topicsChanged', () => registrar.register())
  events.on('rulesChanged', () => sender.encodeStamps())
  events.on('permissionChanged', () => topics.table.raiseVersion())
  events.on('permissionChanged', () => registrar.registerAll())
  events.once('masterReplaced', () => writer.onMasterReplaced())
  events.once('masterReplaced', () => scheduler.close())
  events.once('masterReplaced', () => registrar.register())
  events.on('queueEmptied', (topic, queueId) => {
    for (const part of [staleOffsets, openHits, deliveries, lostCommits]) part.onQueueEmptied(topic, queueId)
    members.forgetMissed(undefined, topic)
    activity.onTopicEmptied(topic)
  })
  events.on('offsetsDropped', (group) => deliveries.onOffsetsDropped(group))
  events.on('reliedOn', (rule, subject, value) => notes.add(rule, subject, value ?? rules[rule]))
  events.on('used', (use, subject, queues) => notes.add(use, subject, queues ?? true))
  events.on('faultDecided', (queue) => popFaults.onDecided(queue))
  events.on('groupFaultsChanged', () => {
    for (const part of [choices, lostCommits, popFaults]) part.onFaultsChanged()
  })
  recordHistory(events, history)

  events.on('pulling', (queue, offset, connection) => activity.recordPull(queue, offset, connection))
  events.on('popped', (group, connection) => activity.recordReader(group, connection))
  events.on('discarded', (queue, offset) => activity.recordDiscard(queue, offset))
  events.on('firstOffset', (queue, offset) => activity.recordPosition(queue, offset))
  events.on('offsetReset', (queue) => activity.recordReset(queue))
  events.on('delivered', (queue) => activity.recordDelivery(queue))
  events.on('committed', (queue, offset) => activity.recordCommit(queue, offset))
  for (const event of ['acknowledged', 'doubted', 'finished', 'retried'] as const)
    events.on(event, (queue: GroupQueue) => activity.recordResult(queue))
  for (const event of ['membersChanged', 'grpcMemberJoined', 'groupFaultsChanged'] as const)
    events.on(event, (group: string) => activity.recordChange(group))

  // These listeners make the broker write to clients, so they wait while it is frozen.
  events.on('queueGrew', (topic, queueId) => freezer.whenThawed(() => longPolls.wakeQueue(topic, queueId)))
  events.on('queueEmptied', (topic, queueId) => freezer.whenThawed(() => longPolls.expireQueue(topic, queueId)))
  events.on('leasesChanged', (group) => freezer.whenThawed(() => longPolls.wake(leasesKey(group))))
  events.on('groupFaultsChanged', (group) => freezer.whenThawed(() => longPolls.wakeGroup(group)))
  events.on('faultDecided', ({ topic, queueId }) => freezer.whenThawed(() => longPolls.wakeQueue(topic, queueId)))
  events.on('timeAdvanced', () => freezer.whenThawed(() => longPolls.wake(MESSAGE_TIME_KEY)))
  events.on('membersChanged', (group, cause) => freezer.whenThawed(() => notifier.notify(group, cause)))
  events.on('sentBack', (group) => freezer.whenThawed(() => notifier.notifyOfRetry(group)))
  events.on('lockFreed', (group) => freezer.whenThawed(() => notifier.notify(group)))

  const stopWatchingAcl = acl?.onChange(() => {
    transactions.checkAllAgain()
    scheduler.reschedule()
  })
  return () => stopWatchingAcl?.()
}
