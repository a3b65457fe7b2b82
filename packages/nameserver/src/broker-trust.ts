import { keyProof, type RequestOf } from '@skiffmq/protocol'
import type { AccessValidator, Caller } from '@skiffmq/server'

type Challenge = Pick<RequestOf<'registerBroker'>, 'username' | 'nonce'>

/**
 * Decides which brokers exchange changes and roles through this name server. A guarded broker drops data for those, so it
 * takes part only where no stranger has ever been able to.
 */
export class BrokerTrust {
  readonly #acl: AccessValidator | undefined

  /** It is given an ACL only if the name server has been guarded since its start. */
  constructor(acl?: AccessValidator) {
    this.#acl = acl
  }

  /** The name is given apart from the signature, because that is not read if it comes from a trusted address. */
  proveKey({ username, nonce }: Challenge, { permit }: Caller): string | undefined {
    if (nonce === undefined || !permit?.isSuper) return undefined
    const admin = this.#acl?.findSuperUser(username)
    return admin && keyProof(nonce, admin.password)
  }

  judge(request: RequestOf<'registerBroker'>, caller: Caller): { takesPart: boolean; proof: string | undefined } {
    const proof = this.proveKey(request, caller)
    const takesPart = request.isGuarded ? proof !== undefined : !this.#acl || caller.permit?.isSuper === true
    return { takesPart, proof }
  }
}
