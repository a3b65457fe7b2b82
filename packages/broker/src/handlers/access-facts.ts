import { REPLY_SUFFIX } from '@skiffmq/protocol'
import type { AccessFacts } from '@skiffmq/server'
import type { Store } from '@skiffmq/store'
import type { Groups } from '../groups/groups.ts'
import type { Members } from '../groups/members.ts'
import type { Identity } from '../identity.ts'

interface Parts {
  identity: Identity
  store: Pick<Store, 'lookup' | 'waiting'>
  groups: Pick<Groups, 'subscriptionsOf'>
  members: Pick<Members, 'find'>
}

/** Answers the questions about this broker that the checks of an ACL depend on. */
export function accessFacts({ identity, store, groups, members }: Parts): AccessFacts {
  return {
    replyTopic: identity.cluster + REPLY_SUFFIX,
    messageAt(commitLogOffset) {
      // A producer still names a half message by its old offset after retention has moved it.
      const found = store.lookup.at(store.waiting.currentOffset(commitLogOffset))
      return found && found.state !== 'dropped' ? found.record : undefined
    },
    topicsOf: (group) =>
      [...(members.find(group)?.subscriptions.values() ?? groups.subscriptionsOf(group))].map(({ topic }) => topic),
    hasMembers: (group) => members.find(group) !== undefined,
  }
}
