// Reads a server's settings for access control, and chooses the key that it signs its own requests with.
import { randomUUID } from 'node:crypto'
import { quote, type Credentials } from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import { superUser, type AccessValidator, type AuthSettings } from '@skiffmq/server'
import { firstAdmin, watchAclFile, type FileSecurity } from './acl-watcher.ts'
import type { AuthKeys } from '../conf/types.ts'

/**
 * Says what a server does when it is given no admin to sign its requests as. It can generate a key, which works only if
 * one process starts all the servers. It can sign nothing, which is enough for a broker whose name servers have no ACL.
 * Or it can refuse to start. A whole cluster always has a generated key too, which no change of rights can take away.
 */
export type WithoutAdmin = 'whole cluster' | 'make a key' | 'sign nothing' | 'refuse'

/** All of it can be passed to a child process. `watchAclFile` turns the file into rights. */
export interface Access extends FileSecurity {
  auth?: AuthSettings | undefined
}

/** `acl` and `auth` are present even if undefined, so that they replace the flags of the same names. */
export interface AppliedAccess extends Access {
  acl: AccessValidator | undefined
  auth: AuthSettings | undefined
}

const NO_ADMIN =
  'no account has admin: true, and this server needs one to call the brokers. Add ' +
  '"- { accessKey: servers, secretKey: <a new secret>, admin: true }" to accounts, and give every server this file'

/** `acl` is the path of a plain_acl.yml, and wins over `auth`. The YAML parser loads only if there is a file to read. */
export async function accessFrom(
  { acl: path, auth }: { acl?: string | undefined; auth?: AuthKeys | undefined },
  given?: Credentials,
  withoutAdmin: WithoutAdmin = 'whole cluster',
): Promise<Access> {
  const none = { aclFile: undefined, auth: undefined, ownKey: undefined, credentials: given }
  if (path === undefined) return auth ? { ...none, ...(await usersFrom(auth, given, withoutAdmin)) } : none

  const { text, acl } = (await import('./acl-file.ts')).readAclFile(path)
  const ownKey = ['whole cluster', 'make a key'].includes(withoutAdmin) ? generateKey() : undefined
  const credentials = given ?? firstAdmin(acl) ?? ownKey
  if (!credentials && withoutAdmin === 'refuse') throw new Error(`Cannot use ${path} as an ACL: ${NO_ADMIN}.`)
  if (given && acl.users.some(({ username, userType }) => username === given.accessKey && userType !== 'Super'))
    throw new Error(
      `Cannot use ${path} as an ACL: ${quote(given.accessKey)} is no admin, so a server cannot sign as it. Unset --access-key or SKIFFMQ_ACCESS_KEY.`,
    )
  return { ...none, aclFile: { path, text, acl, signsAsAdmin: !given }, ownKey, credentials }
}

async function usersFrom(keys: AuthKeys, given: Credentials | undefined, withoutAdmin: WithoutAdmin): Promise<Access> {
  const { broker, proxy, initUser, innerKey, proxyKey, migrateFrom } = keys
  const migrated = migrateFrom === undefined ? [] : (await import('./acl-file.ts')).readAclFile(migrateFrom).acl.users
  // A later one wins. As in RocketMQ, an account's trusted addresses are not carried over.
  const initialUsers = [
    ...migrated.map((account) => ({ ...account, trusted: undefined })),
    ...[innerKey, initUser].flatMap((key) => (key ? [superUser(key)] : [])),
  ]
  const configured = withoutAdmin === 'whole cluster' ? undefined : (given ?? innerKey ?? proxyKey ?? initUser)
  const ownKey = configured || withoutAdmin === 'refuse' ? undefined : generateKey()
  return { auth: { broker, proxy, initialUsers }, ownKey, credentials: configured ?? ownKey }
}

function generateKey(): Credentials {
  return { accessKey: `skiffmq-${randomUUID()}`, secretKey: randomUUID() }
}

/** Starts to watch the file, unless a whole cluster will do that itself. The watch does not keep the process alive. */
export function applyAccess(access: Access, withoutAdmin: WithoutAdmin, logger: Logger): AppliedAccess {
  const { aclFile, auth, ownKey } = access
  const { acl, credentials } =
    withoutAdmin === 'whole cluster' ? { ...access, acl: undefined } : watchAclFile(access, logger)
  return { acl, aclFile, auth, ownKey, credentials }
}
