import type { ClusterCalls } from '@skiffmq/client/internal'
import type { ControlledNameServer, NameServerOptions } from '@skiffmq/nameserver'
import { refusalCode, ResponseCode, type Credentials } from '@skiffmq/protocol'
import { periodicTask, settlesWithin, systemClock, type Clock, type Logger } from '@skiffmq/runtime'
import { isGuarded, type AccessValidator, type ServerSecurity } from '@skiffmq/server'
import { AclFollower } from './acl-follower.ts'

/** What a name server or gateway runs with. Without a file's rights, it follows those of the brokers. */
interface NodeAccess {
  acl: AccessValidator
  /** The gateway, the console and the controls sign with this, once they have checked their caller. */
  keyForCallers: Credentials | undefined
  close?: () => Promise<void>
}

interface NameServerAccess extends NodeAccess, Pick<NameServerOptions, 'isOpen' | 'startsOpen'> {
  followBrokers?: (directory: ControlledNameServer['directory']) => void
  learnUsers: () => Promise<void>
}

const BROKER_POLL_MS = 500
const FIRST_ANSWERS_WAIT_MS = 2000

/** A name server learns of the brokers when they register. */
export function nameServerAccess(security: ServerSecurity, clock: Clock, logger: Logger): NameServerAccess {
  const { acl, auth, ownKey, credentials } = security
  const startsOpen = !isGuarded(security)
  let learning = Promise.resolve()
  const learnUsers = (): Promise<void> => learning
  if (acl) return { acl, keyForCallers: credentials, startsOpen, learnUsers }

  const follower = new AclFollower({ auth, ownKey, credentials, clock, logger })
  return {
    acl: follower.acl,
    keyForCallers: follower.keyForCallers(),
    isOpen: follower.isOpenOnNameServer,
    startsOpen,
    learnUsers,
    followBrokers(directory) {
      directory.onRecord((entry, connection) => {
        if (entry.isGuarded && connection) follower.expectAclWhileOpen(connection, entry.name)
        const known = directory.list().filter((master) => master.address !== '')
        if (follower.isGuarded) learning = follower.follow(known.map((broker) => broker.address))
      })
    },
    close: () => follower.close(),
  }
}

/** A gateway asks the name servers for the brokers. */
export async function gatewayAccess(
  { acl, auth, credentials }: ServerSecurity,
  calls: ClusterCalls,
  logger: Logger,
): Promise<NodeAccess> {
  if (acl) return { acl, keyForCallers: credentials }

  const follower = new AclFollower({ auth, credentials, clock: systemClock, logger })
  // A key suggests guarded brokers, so the gateway waits for their answers before it lets anyone in.
  if (credentials) follower.suspectAcl()
  let following = Promise.resolve()
  async function poll(): Promise<void> {
    try {
      following = follower.follow((await calls.allBrokers()).map(({ address }) => address))
    } catch (error) {
      // `/readyz` tells of a name server that is down.
      if (refusalCode(error) === ResponseCode.NO_PERMISSION) follower.expectAcl()
    }
  }
  await settlesWithin(
    systemClock,
    FIRST_ANSWERS_WAIT_MS,
    poll().then(() => following),
  )
  const stop = periodicTask(systemClock, BROKER_POLL_MS, poll, () => undefined)
  return { acl: follower.acl, keyForCallers: follower.keyForCallers(), close: () => (stop(), follower.close()) }
}
