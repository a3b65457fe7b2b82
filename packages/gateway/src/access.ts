// The gateway checks its caller's rights itself, because it signs its requests to brokers with the cluster's key.
import type { IncomingHttpHeaders } from 'node:http2'
import { DATE_HEADER, groupOwning, Refusal } from '@skiffmq/protocol'
import type { Cancel } from '@skiffmq/runtime'
import {
  findProofInHeaders,
  join,
  onTopic,
  publish,
  subscribe,
  type AccessValidator,
  type Need,
  type Permit,
} from '@skiffmq/server'
import type { ReceiveRequestRead, ResourceRead, SendRequestRead, SettingsRead } from './schema.ts'
import { StatusError } from './status.ts'

type Named = ResourceRead | null | undefined

const nameOf = (resource: Named): string => resource?.name ?? ''
const pubOrSub = onTopic('Pub', 'Sub')
export const anyAccount = (): Need => []
const producing = ({ topic }: { topic: Named }): Need => [publish(nameOf(topic))]
const consuming = ({ group, topic }: { group: Named; topic: Named }): Need => [
  join(nameOf(group)),
  subscribe(nameOf(topic)),
]

export const NEEDS = {
  Heartbeat: anyAccount,
  NotifyClientTermination: anyAccount,
  QueryRoute: ({ topic }: { topic: Named }): Need => [pubOrSub(nameOf(topic))],
  SendMessage: ({ messages }: SendRequestRead): Need => messages.map(({ topic }) => publish(nameOf(topic))),
  RecallMessage: producing,
  EndTransaction: producing,
  QueryAssignment: consuming,
  ReceiveMessage: ({ group, queue }: ReceiveRequestRead): Need => consuming({ group, topic: queue?.topic }),
  AckMessage: consuming,
  ChangeInvisibleDuration: consuming,
  ForwardMessageToDeadLetterQueue: consuming,
  Telemetry: ({ publishing, subscription }: SettingsRead): Need => [
    ...(publishing?.topics.map((topic) => publish(nameOf(topic))) ?? []),
    ...(subscription ? [join(nameOf(subscription.group))] : []),
    ...(subscription?.entries.map(({ topic }) => subscribe(nameOf(topic))) ?? []),
  ],
}

/** A route request may create a topic if the caller may send to it, or may join the group that owns the topic. */
export function mayCreateTopic(permit: Permit | undefined, topic: string): boolean {
  const group = groupOwning(topic)
  return permit?.allows([group === undefined ? publish(topic) : join(group)]) ?? true
}

/** This is what a call says about its caller. */
export interface Signed {
  headers: IncomingHttpHeaders
  ip: string
}

/** Without an ACL, signatures are ignored, because Python's client signs every call even when it has no keys. */
export function authorise(acl: AccessValidator | undefined, { headers, ip }: Signed, need: Need): Permit | undefined {
  if (!acl?.isInUse) return undefined
  try {
    const proof = findProofInHeaders(headers.authorization, headers[DATE_HEADER]?.toString())
    const permit = acl.authenticate(proof, ip, requestNameOf(headers[':path']))
    permit?.check(need)
    return permit
  } catch (error) {
    throw error instanceof Refusal ? new StatusError('UNAUTHORIZED', error.message) : error
  }
}

/** Calls `end` if a change of rights would refuse a call that is still open. */
export function onRevoked(
  acl: AccessValidator | undefined,
  call: Signed,
  need: Need,
  end: (why: unknown) => void,
): Cancel | undefined {
  return acl?.onChange(() => {
    try {
      authorise(acl, call, need)
    } catch (error) {
      end(error)
    }
  })
}

/** RocketMQ's whitelists name a call by the type of its request. */
function requestNameOf(path = ''): string {
  const method = path.slice(path.lastIndexOf('/') + 1)
  return `apache.rocketmq.v2.${method}${method === 'Telemetry' ? 'Command' : 'Request'}`
}
