import { byBrokerName, refusalCode } from '@skiffmq/protocol'
import { settlesWithin, type Clock } from '@skiffmq/runtime'
import type { BrokerConnection } from './broker-connection.ts'
import type { ConsumerSettings } from './options.ts'

/** If a broker has not listed the members within this time, the next broker is asked as well. */
const ASK_NEXT_AFTER_MS = 200

type Identity = Pick<ConsumerSettings, 'group' | 'clientId'>

/** Resolves with undefined if no broker answers. Members ask the brokers in the same order, to get the same list. */
export async function findMemberIds(
  brokers: readonly BrokerConnection[],
  identity: Identity,
  clock: Clock,
): Promise<string[] | undefined> {
  const joined = brokers.filter(({ session }) => session).sort(byBrokerName)
  // Members move to a slave one by one, so a master has the better list.
  joined.sort((a, b) => Number(a.replica.isSlave) - Number(b.replica.isSlave))
  const requests: Promise<string[]>[] = []
  const firstAnswer = (): Promise<string[] | undefined> => Promise.any(requests).catch(() => undefined)
  for (const broker of joined) {
    requests.push(listMembers(broker, identity))
    const answer = firstAnswer()
    if ((await settlesWithin(clock, ASK_NEXT_AFTER_MS, answer)) && (await answer)) return answer
  }
  return firstAnswer()
}

async function listMembers(broker: BrokerConnection, { group: consumerGroup, clientId }: Identity): Promise<string[]> {
  const list = async (): Promise<string[]> => (await broker.call('listMembers', { consumerGroup })).body.consumerIdList
  const ids = await list().catch((error: unknown): string[] => {
    // A broker refuses the request if the group has no members.
    if (refusalCode(error) !== undefined) return []
    throw error
  })
  if (ids.includes(clientId)) return ids
  // The broker has expired this member, as it does when heartbeats stop for a long time.
  await broker.heartbeat()
  return list()
}
