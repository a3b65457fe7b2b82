import { Refusal, ResponseCode } from '@skiffmq/protocol'
import type { Cancel } from '@skiffmq/runtime'
import { AccessList, type Admission } from './access-list.ts'
import { makesChecks, type Account, type Acl, type Need, type Permit } from './acl.ts'
import { Unauthenticated, type KeyProof } from './proofs.ts'

/** A change replaces `lists`, so a permit can tell by its identity whether it is up to date. */
interface Current {
  lists: readonly AccessList[]
}

/**
 * Holds a server's present rights, and applies them in the same way for every protocol. A gateway has the ACL of each
 * broker, and lets a caller do only what all of them allow. With no ACL, it lets everyone in.
 */
export class AccessValidator {
  readonly #current: Current
  readonly #listeners = new Set<() => void>()

  constructor(acls: readonly Acl[] = []) {
    this.#current = { lists: acls.map((acl) => new AccessList(acl)) }
  }

  get acls(): Acl[] {
    return this.#current.lists.map(({ acl }) => acl)
  }

  get isInUse(): boolean {
    return this.#current.lists.length > 0
  }

  /** An ACL may be in use and yet have both its checks off. */
  get isGuarded(): boolean {
    return this.acls.some(makesChecks)
  }

  /** A server proves itself to another with this user's password. Of several ACLs, only the first is asked. */
  findSuperUser(username: string | undefined): Account | undefined {
    return this.acls[0]?.users.find((user) => user.username === username && user.userType === 'Super')
  }

  update(acls: readonly Acl[]): void {
    const { lists } = this.#current
    this.#current.lists = acls.map((acl) => lists.find((list) => list.acl === acl) ?? new AccessList(acl))
    for (const listener of [...this.#listeners]) listener()
  }

  /** Whatever outlasts its check, such as a long poll, listens so that it can end when its rights do. */
  onChange(listener: () => void): Cancel {
    this.#listeners.add(listener)
    return () => void this.#listeners.delete(listener)
  }

  /** Throws `Unauthenticated`. `call` names the request as the whitelists do. Without an ACL there is no permit. */
  authenticate(proof: KeyProof | undefined, ip: string, call: string | number = ''): Permit | undefined {
    return this.isInUse ? new CallerPermit(this.#current, proof, ip, call) : undefined
  }

  /** Returns the permit of a caller that another server has authenticated and now acts for. */
  permitFor(username: string, ip: string): Permit {
    return new CallerPermit(this.#current, { accessKey: username, isProvedBy: () => false }, ip, undefined)
  }
}

/** It keeps the password that the caller has proved, and not the request, to admit the caller again after a change. */
class CallerPermit implements Permit {
  readonly accessKey: string | undefined
  readonly #current: Current
  readonly #ip: string
  /** It is undefined if another server vouches for the caller. */
  readonly #call: string | number | undefined
  readonly #proof: RememberedProof | undefined
  #lists: Current['lists'] | undefined
  #admissions: Admission[] = []

  constructor(current: Current, proof: KeyProof | undefined, ip: string, call: string | number | undefined) {
    this.#current = current
    this.#ip = ip
    this.#call = call
    this.#proof = proof && new RememberedProof(proof)
    for (const { whyRefused, username } of this.#admitted()) {
      if (whyRefused !== undefined) throw new Unauthenticated(whyRefused)
      this.accessKey ??= username
    }
    this.#proof?.forgetRequest()
  }

  get isSuper(): boolean {
    return this.#admitted().every(({ isSuper }) => isSuper)
  }

  allows(need: Need): boolean {
    for (const admission of this.#admitted()) if (admission.findProblem(need, this.#ip) !== undefined) return false
    return true
  }

  check(need: Need): void {
    for (const admission of this.#admitted()) {
      const problem = admission.findProblem(need, this.#ip)
      if (problem === undefined) continue
      throw admission.username ? new Refusal(ResponseCode.NO_PERMISSION, problem) : new Unauthenticated(problem)
    }
  }

  #admitted(): Admission[] {
    const { lists } = this.#current
    if (lists === this.#lists) return this.#admissions
    const [proof, call] = [this.#proof, this.#call]
    this.#lists = lists
    this.#admissions = []
    for (const list of lists)
      this.#admissions.push(
        call === undefined ? list.admitByName(proof?.accessKey ?? '') : list.admit(proof, this.#ip, call),
      )
    return this.#admissions
  }
}

class RememberedProof implements KeyProof {
  readonly accessKey: string
  #given: KeyProof | undefined
  #proved: string | undefined

  constructor(given: KeyProof) {
    this.accessKey = given.accessKey
    this.#given = given
  }

  isProvedBy(secretKey: string): boolean {
    if (secretKey !== this.#proved && this.#given?.isProvedBy(secretKey)) this.#proved = secretKey
    return secretKey === this.#proved
  }

  forgetRequest(): void {
    this.#given = undefined
  }
}
