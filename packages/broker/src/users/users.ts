import {
  isAccessKey,
  messageOf,
  MiB,
  parseJsonAs,
  policyInfoSchema,
  quote,
  Refusal,
  ResponseCode,
  USER_STATUSES,
  USER_TYPES,
  type User,
} from '@skiffmq/protocol'
import { oneAtATime, type Logger } from '@skiffmq/runtime'
import { AccessValidator, superUser, type Acl, type AuthSettings, type ServerSecurity } from '@skiffmq/server'
import { StateFile, type Disk } from '@skiffmq/store'
import * as v from 'valibot'
import type { Identity } from '../identity.ts'
import { readPolicies, refusal } from './policy-input.ts'

const USERS_MAX = 1000
/** All users and policies must fit in one frame. */
const BYTES_MAX = 4 * MiB

const fileSchema = v.object({
  users: v.array(
    v.object({
      username: v.pipe(v.string(), v.check(isAccessKey)),
      password: v.pipe(v.string(), v.nonEmpty()),
      userType: v.picklist(USER_TYPES),
      userStatus: v.picklist(USER_STATUSES),
      policies: v.pipe(
        v.array(policyInfoSchema),
        v.transform((given) => readPolicies(given)),
      ),
    }),
  ),
})

interface Options {
  identity: Pick<Identity, 'cluster' | 'name'>
  auth: AuthSettings
  ownKey: ServerSecurity['ownKey']
  disk: Disk
  logger: Logger
}

/** A broker's users and their policies. The file holds the passwords as they are, since signatures are made from them. */
export class Users {
  readonly acl = new AccessValidator()
  readonly #options: Options
  readonly #file: StateFile<{ users: User[] }>
  readonly #serially = oneAtATime()
  #byName = new Map<string, User>()

  constructor(options: Options) {
    this.#options = options
    this.#file = new StateFile(options.disk, 'config/users.json', fileSchema, { isSecret: true })
    const stored = this.#file.load(options.logger)?.users ?? []
    const byName = new Map([...options.auth.initialUsers, ...stored].map((user) => [user.username, user]))
    if (byName.size > stored.length) this.#file.saveNow({ users: [...byName.values()] })
    this.#use(byName)
  }

  find(username: string): User | undefined {
    return this.#byName.get(username)
  }

  /** The list is sorted by name. */
  list(): User[] {
    return [...this.#byName.values()].sort((a, b) => (a.username < b.username ? -1 : 1))
  }

  /** Replaces a user with what `edit` makes of it, or deletes it for undefined. That takes effect once it is saved. */
  change(username: string, edit: (user: User | undefined) => User | undefined): Promise<void> {
    return this.#serially(async () => {
      const { name } = this.#options.identity
      const [byName, user] = [new Map(this.#byName), edit(this.find(username))]
      if (user) byName.set(username, user)
      else if (!byName.delete(username)) return
      const users = [...byName.values()]
      if (user && (users.length > USERS_MAX || Buffer.byteLength(JSON.stringify(users)) > BYTES_MAX))
        throw refusal(
          `${name} keeps up to ${USERS_MAX} users, in ${BYTES_MAX / MiB} MiB with their policies. Delete some.`,
        )
      await this.#file.save({ users }).catch((error: unknown) => {
        throw new Refusal(ResponseCode.SYSTEM_ERROR, `${name} cannot save its users: ${messageOf(error)}`)
      })
      this.#use(byName)
    })
  }

  get contents(): { users: User[] } {
    return { users: this.list() }
  }

  describeEach(): string[] {
    return [...this.#byName.keys()].map((name) => `the user ${quote(name)}`)
  }

  /** Takes over a master's `contents`. */
  copy(json: string): Promise<void> {
    return this.#serially(async () => {
      const { users } = parseJsonAs(fileSchema, json)
      await this.#file.save({ users })
      this.#use(new Map(users.map((user) => [user.username, user])))
    })
  }

  #use(byName: Map<string, User>): void {
    const { identity, auth, ownKey } = this.#options
    const users = [...byName.values(), ...(ownKey ? [superUser(ownKey)] : [])]
    const acl: Acl = { ...auth.broker, users, broker: { name: identity.name, cluster: identity.cluster } }
    this.#byName = byName
    this.acl.update([acl])
  }
}
