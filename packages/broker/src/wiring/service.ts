import type { Payload, Refusal } from '@skiffmq/protocol'
import { dispatcher, type Handlers } from '@skiffmq/remoting'
import { withAccessControl, type AccessFacts, type RemotingCaller, type Service } from '@skiffmq/server'
import { DEFAULT_RETENTION_HOURS } from '../data-folder.ts'
import { advertisedBy } from '../identity.ts'
import { accessFacts } from '../handlers/access-facts.ts'
import { aclFollowerHandlers } from '../handlers/acl-followers.ts'
import { configHandlers } from '../handlers/config.ts'
import { factHandlers } from '../handlers/facts.ts'
import { groupAdminHandlers } from '../handlers/group-admin.ts'
import { historyHandlers, reportDenied } from '../handlers/history.ts'
import { listingHandlers } from '../handlers/listings.ts'
import { membershipHandlers } from '../handlers/membership.ts'
import { monitoringHandlers } from '../handlers/monitoring.ts'
import { offsetHandlers } from '../handlers/offsets.ts'
import { popHandlers } from '../handlers/pop.ts'
import { pullHandlers } from '../handlers/pull.ts'
import { queryHandlers } from '../handlers/query.ts'
import { requirementHandlers } from '../handlers/requirements.ts'
import { forRole } from '../handlers/roles.ts'
import { sendHandlers } from '../handlers/send.ts'
import { statusHandlers } from '../handlers/status.ts'
import { topicHandlers } from '../handlers/topics.ts'
import { userHandlers } from '../handlers/users.ts'
import { waitingHandlers } from '../handlers/waiting.ts'
import type { Base } from './base.ts'
import type { Consuming } from './consuming.ts'
import type { Inspection } from './inspection.ts'
import type { Producing } from './producing.ts'
import type { Replicating } from './replicating.ts'

/** Builds what the broker's port serves. A request passes the freezer, then the ACL, and then goes to its handler. */
export function buildService(
  base: Base,
  { link, syncWaits, linkHandlers }: Replicating,
  producing: Producing,
  consuming: Consuming,
  inspection: Inspection,
): Service {
  const { options, name, identity, rules, acl, events, freezer, clock, store, topics, groups, registrar, logger } = base
  const { sender } = producing
  const { members } = consuming
  const { metrics } = inspection

  const facts = accessFacts({ identity, store, groups, members })
  const all = { ...allHandlers(base, producing, consuming, inspection, facts), ...linkHandlers }
  const handlers = forRole(all, { name, rules, store, link, syncWaits, members, logger })
  const onDenied = (request: Payload, refusal: Refusal): void => reportDenied(events, request, refusal)
  return {
    rules,
    dispatch: freezer.guard(withAccessControl(dispatcher(handlers, logger), { acl, facts, onDenied, logger })),
    isAdvertised: advertisedBy(identity),
    async loadHttp() {
      const { httpApi } = await import('../handlers/http-api.ts')
      const admit = (): Promise<boolean> => Promise.resolve(freezer.thawed).then(() => true)
      return httpApi({
        name,
        rules,
        security: { ...options, acl },
        store,
        topics,
        sender,
        facts,
        registrar,
        metrics,
        admit,
        clock,
        logger,
      })
    },
    certificate: options.certificate ?? 'self-signed',
  }
}

function allHandlers(
  base: Base,
  producing: Producing,
  consuming: Consuming,
  inspection: Inspection,
  facts: AccessFacts,
): Handlers<RemotingCaller> {
  const { options, name, identity, config, rules, flush, events, clock, store, topics, groups } = base
  const { users, acl, messageClock, notes, registrar, logger } = base
  const { producers, retries, transactions, recalls, locks, sender } = producing
  const { members, groupFaults, longPolls, staleOffsets, offsets, leases, filters, deliveries, lostCommits } = consuming
  const { pullFaults, popFaults, pulls, popFronts, progress, rebalances, assignments } = consuming
  const { stats, runtimeInfo, waitingSearch, activity, history, getCondition, getNotes } = inspection

  const { nameServers, retentionHours = DEFAULT_RETENTION_HOURS } = options
  return {
    ...sendHandlers({ identity, rules, sender, recalls, producers, transactions, facts, events, clock }),
    ...membershipHandlers({
      name,
      rules,
      topics,
      groups,
      members,
      producers,
      rebalances,
      locks,
      filters,
      longPolls,
      registrar,
      events,
      logger,
    }),
    ...pullHandlers({ rules, permission: config, groups, pulls, results: pullFaults, events }),
    ...popHandlers({ rules, assignments, fronts: popFronts }),
    ...offsetHandlers({
      name,
      rules,
      store,
      topics,
      groups,
      members,
      offsets,
      staleOffsets,
      deliveries,
      longPolls,
      events,
    }),
    ...queryHandlers({ name, store, topics, clock }),
    ...topicHandlers({ name, rules, store, topics, registrar }),
    ...groupAdminHandlers({
      name,
      rules,
      store,
      topics,
      groups,
      members,
      producers,
      offsets,
      progress,
      retries,
      longPolls,
      stats,
      registrar,
    }),
    ...configHandlers({
      identity,
      settings: { brokerId: base.brokerId, nameServers, flush, retentionHours },
      config,
      topics,
      registrar,
    }),
    ...listingHandlers({ identity, store, topics, groups, members, progress, stats, clock }),
    exchangeTerms: (request) => base.peers.answer(request),
    getCondition: () => ({ body: getCondition() }),
    ...statusHandlers({ identity, rules, store, topics, groups, members, progress, stats, clock }),
    ...monitoringHandlers({ identity, topics, producers, stats, runtimeInfo, clock }),
    ...(rules.version5Admin && userHandlers({ name, users, acl })),
    ...aclFollowerHandlers(acl, clock),
    ...historyHandlers({ history, events }),
    ...requirementHandlers({ notes, getNotes }),
    ...waitingHandlers(waitingSearch),
    ...factHandlers({
      permission: config,
      store,
      topics,
      groups,
      members,
      producers,
      leases,
      progress,
      activity,
      assignments,
      groupFaults,
      lostCommits,
      popFaults,
      history,
      filters,
      waitingSearch,
      messageClock,
      clock,
    }),
  }
}
