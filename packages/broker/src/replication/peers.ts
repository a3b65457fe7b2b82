import { randomUUID } from 'node:crypto'
import {
  MASTER_ID,
  messageOf,
  parseJsonAs,
  peersSchema,
  Refusal,
  ResponseCode,
  termsSchema,
  writeJson,
  type Credentials,
  type ReplyOf,
  type RequestOf,
  type StoredPeers,
} from '@skiffmq/protocol'
import { dial, type Connection } from '@skiffmq/remoting'
import { settlesWithin, type Clock, type Logger } from '@skiffmq/runtime'
import { sealText, unsealText } from '@skiffmq/server'
import { StateFile, type Disk, type Store } from '@skiffmq/store'
import type { Events } from '../events.ts'
import type { Identity } from '../identity.ts'
import type { Role } from '../role.ts'
import { SILENCE_MS_MAX, SLAVES_MAX } from './link.ts'

/** A master's start waits this long for a peer that neither answers nor refuses the connection. */
const ANSWER_WAIT_MS = 1000

interface Parts {
  identity: Pick<Identity, 'address'>
  role: Pick<Role, 'brokerId' | 'roles' | 'learn'>
  store: Pick<Store, 'term' | 'slaveLog'>
  credentials: Credentials | undefined
  disk: Disk
  events: Events
  clock: Clock
  logger: Logger
}

/**
 * The replicas that this one has been linked to. A master compares terms with them before it serves, since the name servers
 * may have forgotten a promotion.
 */
export class Peers {
  readonly #parts: Parts
  readonly #file: StateFile<StoredPeers>
  readonly #connections: Connection[] = []
  #peers: StoredPeers
  #isSaved = true

  constructor(parts: Parts) {
    this.#parts = parts
    this.#file = new StateFile(parts.disk, 'config/peers.json', peersSchema, { isSecret: true })
    const stored = this.#file.load(parts.logger)
    const { address: ownAddress } = parts.identity
    // A folder at another address may be a copy, which must not depose the master of the original.
    this.#peers = stored?.ownAddress === ownAddress ? stored : { ownAddress, secret: randomUUID(), addresses: [] }
  }

  /** A master gives this to its slaves. Names cannot tell who is a peer, because most clusters have the same ones. */
  get secret(): string {
    return this.#peers.secret
  }

  /** A slave also passes its master's secret. A new one means other replicas, so the earlier addresses go. */
  remember(address: string, secret = this.secret): void {
    const known = secret === this.secret ? this.#peers.addresses : []
    const isNew = !known.includes(address)
    if (isNew) this.#peers = { ...this.#peers, secret, addresses: [...known, address].slice(-SLAVES_MAX) }
    else if (this.#isSaved) return
    try {
      this.#file.saveNow(this.#peers)
      this.#isSaved = true
    } catch (error) {
      // A slave must still be able to copy from a master whose disk is full. The next link tries again.
      this.#isSaved = false
      if (isNew) this.#parts.logger.warn({}, `Cannot store ${this.#file.location} yet: ${messageOf(error)}`)
    }
  }

  /** Of two masters, the older has stopped taking sends when this resolves. A late answer still counts. */
  async exchangeTerms(): Promise<void> {
    const { store, credentials, clock, logger } = this.#parts
    if (store.slaveLog || this.#peers.addresses.length === 0) return
    const exchanges = this.#peers.addresses.map(async (address) => {
      const [connection, nonce] = [dial(address, { clock, credentials }), randomUUID()]
      this.#connections.push(connection)
      const call = connection.call('exchangeTerms', { nonce, sealed: this.#seal(nonce) }, SILENCE_MS_MAX)
      this.#learn((await call.finally(() => connection.close())).sealed, nonce)
    })
    if (!(await settlesWithin(clock, ANSWER_WAIT_MS, Promise.allSettled(exchanges))))
      logger.warn({}, `Starting as the master, though a replica in ${this.#file.location} has not told its term.`)
  }

  answer({ nonce, sealed }: RequestOf<'exchangeTerms'>): ReplyOf<'exchangeTerms'> {
    this.#learn(sealed, nonce)
    return { sealed: this.#seal(nonce) }
  }

  close(): void {
    for (const connection of this.#connections) connection.close()
  }

  #seal(nonce: string): Buffer {
    const { role, store } = this.#parts
    return sealText(writeJson({ roles: role.roles, logTerm: store.term }), { password: this.secret, nonce })
  }

  #learn(sealed: Buffer, nonce: string): void {
    const { role, store, events } = this.#parts
    const text = unsealText(sealed, { password: this.secret, nonce })
    if (text === undefined)
      throw new Refusal(ResponseCode.NO_PERMISSION, 'The two brokers are not replicas of one log.')
    const { roles, logTerm } = parseJsonAs(termsSchema, text)
    role.learn(roles)
    // A slave's folder that was started as a master by hand has a higher term only in its log.
    if (!store.slaveLog && (role.brokerId !== MASTER_ID || logTerm > store.term)) events.emit('masterReplaced')
  }
}
