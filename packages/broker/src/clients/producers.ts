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
  /** Those that have sent a half message, by group. They are asked only while no other is known. */
  readonly #senders: Roster
  readonly #byId: Roster

  constructor(clock: { nowMs(): number }) {
    this.#byGroup = new Roster(clock)
    this.#senders = new Roster(clock)
    this.#byId = new Roster(clock)
  }

  inGroup(group: string): Client[] {
    const announced = this.#byGroup.of(group)
    return announced.length > 0 ? announced : this.#senders.of(group)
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
    this.#senders.leave(group, connection)
  }

  /** A first heartbeat may be 30 s away, which is too late for a reply or a check. So the send counts as one. */
  noticeSend(text: string, caller: RemotingCaller): void {
    if (!text.includes(Property.TRANSACTION_PREPARED) && !text.includes(Property.REPLY_TO_CLIENT)) return
    const properties = decodeProperties(text)
    const requester = properties.get(Property.REPLY_TO_CLIENT)
    if (requester !== undefined && !this.withId(requester)) this.#byId.join(requester, clientOf(caller, requester))

    const group = isTransactionPrepared(properties) ? properties.get(Property.PRODUCER_GROUP) : undefined
    if (group === undefined || groupNameProblem(group)) return
    if (this.#senders.join(group, clientOf(caller))) this.onJoined(group)
  }

  dropSilent(): void {
    for (const roster of [this.#byGroup, this.#senders, this.#byId]) roster.dropSilent()
  }
}
