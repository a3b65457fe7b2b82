import {
  decodeProperties,
  groupNameProblem,
  isTransactionPrepared,
  Property,
  Refusal,
  ResponseCode,
} from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import type { RemotingCaller } from '@skiffmq/remoting/server'
import { clientOf } from './client-of.ts'
import { Roster, type Client } from './roster.ts'

/** The producers that a broker can call: by group to check a transaction, and by id to pass on a reply. */
export class Producers {
  onJoined: (group: string) => void = () => undefined
  readonly #byGroup: Roster
  readonly #byId: Roster

  constructor(clock: { nowMs(): number }) {
    this.#byGroup = new Roster(clock)
    this.#byId = new Roster(clock)
  }

  inGroup(group: string): Client[] {
    return this.#byGroup.of(group)
  }

  withId(clientId: string): Client | undefined {
    return this.#byId.of(clientId).at(-1)
  }

  join(group: string, client: Client): void {
    const problem = groupNameProblem(group)
    if (problem) throw new Refusal(ResponseCode.SYSTEM_ERROR, problem)
    this.#byId.join(client.clientId, client)
    if (this.#byGroup.join(group, client)) this.onJoined(group)
  }

  leave(group: string, connection: Connection): void {
    this.#byGroup.leave(group, connection)
  }

  /** A first heartbeat may be 30 s away, which is too late for a reply or a check. So the send counts as one. */
  noticeSend(text: string, caller: RemotingCaller): void {
    if (!text.includes(Property.TRANSACTION_PREPARED) && !text.includes(Property.REPLY_TO_CLIENT)) return
    const properties = decodeProperties(text)
    const requester = properties.get(Property.REPLY_TO_CLIENT)
    if (requester !== undefined && !this.withId(requester)) this.#byId.join(requester, clientOf(caller, requester))

    const group = isTransactionPrepared(properties) ? properties.get(Property.PRODUCER_GROUP) : undefined
    if (group === undefined || this.inGroup(group).some(({ connection }) => connection === caller.connection)) return
    this.join(group, clientOf(caller))
  }

  dropSilent(): void {
    this.#byGroup.dropSilent()
    this.#byId.dropSilent()
  }
}
