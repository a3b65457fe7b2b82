import { randomUUID } from 'node:crypto'
import {
  configEntriesSchema,
  messageOf,
  parseJsonAs,
  Refusal,
  ResponseCode,
  writeJson,
  type Credentials,
  type ReplyOf,
  type RequestOf,
  type Rules,
} from '@skiffmq/protocol'
import { CallFailure, dial, dispatcher, LATER, type Connection, type Handlers } from '@skiffmq/remoting'
import { Backoff, type Clock, type Logger, type Responder } from '@skiffmq/runtime'
import { sealText, unsealText, type AccessValidator, type Freezer, type SealKey } from '@skiffmq/server'
import { logDescriptionSchema, type SlaveLog, type Store } from '@skiffmq/store'
import type { BrokerConfig } from '../broker-config.ts'
import type { Events } from '../events.ts'
import type { Identity } from '../identity.ts'
import {
  EMPTY_HA_STATUS,
  HEARTBEAT_PERIOD_MS,
  SILENCE_MS_MAX,
  Waiters,
  type LinkEnd,
  type ReplicationStatus,
} from './link.ts'
import type { LostRetries } from './lost-retries.ts'
import type { Peers } from './peers.ts'
import type { SharedConfig } from './shared-config.ts'
import { FRAMES_IN_FLIGHT_MAX } from './shipper.ts'

/** A master that is down is dialled this often, since a SYNC_MASTER that has returned needs its slave at once. */
const REDIAL_MS_MAX = 100
const RETRY_MS_MAX = 1000
/** A master that starts together with its slave has registered by then. */
const MASTER_WAIT_MS = 5000
const KEY_REMEDY =
  ' A slave signs with --access-key, innerClientAuthenticationCredentials or the first admin of its ACL.'

interface Parts {
  identity: Identity
  brokerId: number
  config: Pick<BrokerConfig, 'isSyncMaster' | 'inherit'>
  rules: Pick<Rules, 'version5Admin'>
  acl: AccessValidator | undefined
  credentials: Credentials | undefined
  store: Pick<Store, 'endOffset' | 'term'>
  slaveLog: Pick<SlaveLog, 'hasWhatMasterLost' | 'isLastCopy' | 'markLastCopy' | 'resetGroups' | 'follow' | 'append'>
  sharedConfig: Pick<SharedConfig, 'checksums' | 'write'>
  peers: Pick<Peers, 'remember'>
  registrar: { masterAddress: string | undefined }
  lostRetries: Pick<LostRetries, 'isPending' | 'sendBack'>
  /** The next run's store sets aside what the master does not have. */
  restartRun: () => void
  events: Events
  freezer: Pick<Freezer, 'isFrozen' | 'thawed'>
  /** Its timers wait during a freeze. */
  clock: Clock
  logger: Logger
}

/** One connection to a master. */
interface Link {
  connection: Connection
  key: SealKey
  /** These frames are not written yet. The master's limit on frames in flight bounds them. */
  inbox: { frame: RequestOf<'copyLog'> | RequestOf<'copyConfig'>; responder: Responder<void> }[]
  state: 'greeting' | 'copying' | 'caught up'
  isWriting: boolean
  /** It has ended through neither the master nor the network. */
  hasFailedHere?: boolean
}

/** The slave's end of the link: it dials the master, writes what that ships, and dials again if the link is lost. */
export class Slave implements LinkEnd {
  readonly #parts: Parts
  readonly #backoff: Backoff
  readonly #waiters = new Waiters()
  #link: Link | undefined
  #isStalled = false
  #isClosed = false
  #hasLastCopy: boolean
  #givesUpLog = false
  #failures = 0
  #problem: string | undefined = 'no name server has named a master yet'
  #behindBytes: number | undefined
  #traffic = { bytes: 0, transferredByteInSecond: 0, lastReadTimestamp: 0, lastWriteTimestamp: 0 }

  constructor(parts: Parts) {
    this.#parts = parts
    this.#hasLastCopy = parts.slaveLog.isLastCopy
    this.#backoff = new Backoff(parts.clock)
    void this.#keepFollowing()
  }

  handlers(): Handlers<unknown> {
    const { identity } = this.#parts
    return {
      describeLog() {
        throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${identity.address} is a slave now.`)
      },
      ...(this.#parts.rules.version5Admin && { getHaStatus: () => ({ body: this.#haStatus() }) }),
    }
  }

  onMasterMoved(): void {
    this.#link?.connection.close(new Error('the master has moved'))
    this.#backoff.reset()
    this.#backoff.wake()
  }

  status(): ReplicationStatus {
    const isLinked = this.#link !== undefined && this.#link.state !== 'greeting'
    const own = { isLinked, isStalled: this.#isStalled, behindBytes: this.#behindBytes, hasLastCopy: this.#hasLastCopy }
    const problem = isLinked ? undefined : this.#problem
    const { store, lostRetries } = this.#parts
    const owesRetries = lostRetries.isPending
    return { endOffset: store.endOffset, slaves: [], ...own, problem, failures: this.#failures, owesRetries }
  }

  /** A stalled slave stays linked, but copies and acknowledges nothing. */
  stall(): void {
    this.#setStalled(true)
  }

  resume(): void {
    if (this.#isStalled) this.#setStalled(false)
  }

  /** A slave that has the last copy sets it aside, and follows its master after all. */
  giveUpLog(): void {
    this.#givesUpLog = true
    this.#backoff.wake()
  }

  async waitUntilCopied(limitMs: number): Promise<boolean> {
    return !this.#isClosed && this.#waiters.wait(this.#parts.clock, limitMs, () => this.#link?.state === 'caught up')
  }

  /** What a slave writes reaches no other replica. */
  waitForAllReplicas(): Promise<boolean> {
    return Promise.resolve(false)
  }

  close(): void {
    this.#isClosed = true
    this.#link?.connection.close()
    this.#backoff.wake()
    this.#waiters.giveUp()
  }

  #haStatus(): ReplyOf<'getHaStatus'>['body'] {
    const { store, registrar } = this.#parts
    const { transferredByteInSecond, lastReadTimestamp, lastWriteTimestamp } = this.#traffic
    const own = { masterAddr: registrar.masterAddress, maxOffset: store.endOffset, masterFlushOffset: -1 }
    return {
      ...EMPTY_HA_STATUS,
      haClientRuntimeInfo: { ...own, transferredByteInSecond, lastReadTimestamp, lastWriteTimestamp },
    }
  }

  #setStalled(isStalled: boolean): void {
    this.#isStalled = isStalled
    this.#backoff.wake()
    if (!this.#link || this.#link.state === 'greeting') return
    this.#sendHeartbeat(this.#link)
    this.#writeInbox(this.#link)
  }

  async #keepFollowing(): Promise<void> {
    const { identity, registrar, clock, logger } = this.#parts
    const remedy = "Start it, or check that this slave has its master's name and name servers."
    const cancelWarning = clock.after(MASTER_WAIT_MS, () =>
      logger.warn({}, `${identity.name} has no master. ${remedy}`),
    )
    // `onMasterMoved` ends this wait.
    while (!this.#isClosed && registrar.masterAddress === undefined) await this.#backoff.wait()
    cancelWarning()

    while (!this.#isClosed) {
      const address = registrar.masterAddress ?? ''
      const error = await this.#follow(address).catch((thrown: unknown) => {
        if (!(thrown instanceof CallFailure || thrown instanceof Refusal)) this.#failures++
        return thrown
      })
      if (this.#link?.hasFailedHere) this.#failures++
      this.#link?.connection.close()
      this.#link = undefined
      // eslint-disable-next-line @typescript-eslint/no-unnecessary-condition -- It changes during the wait.
      if (this.#isClosed) return
      const problem = describeProblem(error)
      if (problem !== this.#problem) logger.warn({}, `Cannot copy from the master at ${address}: ${problem}`)
      this.#problem = problem
      await this.#backoff.backOff(error instanceof CallFailure ? REDIAL_MS_MAX : RETRY_MS_MAX)
    }
  }

  /** Resolves or rejects with the reason why the link has ended. */
  async #follow(address: string): Promise<unknown> {
    const { identity, brokerId, acl, credentials, store, slaveLog, sharedConfig, freezer, clock, logger } = this.#parts
    const { config, peers } = this.#parts
    const isGuarded = acl?.isGuarded ?? false
    if (isGuarded && !credentials)
      throw new Error(`this slave has no key, so it cannot tell its master from a stranger.${KEY_REMEDY}`)
    const signer = isGuarded ? credentials : undefined
    const key = { password: signer?.secretKey ?? '', nonce: randomUUID() }
    const { cluster: clusterName, name: brokerName, address: brokerAddr } = identity
    const slave = {
      clusterName,
      brokerName,
      brokerId,
      brokerAddr,
      isGuarded,
      username: signer?.accessKey,
      nonce: key.nonce,
    }

    const onFrame = (frame: Link['inbox'][number]['frame'], _: unknown, responder: Responder<void>): typeof LATER => {
      this.#receive(link, frame, responder)
      return LATER
    }
    const dispatch = dispatcher({ copyLog: onFrame, copyConfig: onFrame }, logger)
    const connection = dial(address, { clock, credentials, dispatch })
    const link: Link = { connection, key, inbox: [], state: 'greeting', isWriting: false }
    this.#link = link

    const greeting = { ...slave, term: store.term }
    const { isSync, sealedSecret, sealed } = await connection.call('describeLog', greeting, SILENCE_MS_MAX)
    await freezer.thawed
    if (!connection.isOpen) return connection.closed
    const description = parseJsonAs(logDescriptionSchema, unseal(sealed, key))
    peers.remember(address, unseal(Buffer.from(sealedSecret, 'base64'), key))
    // This may be the last copy of sends that were answered SEND_OK, so only a user may give it up.
    this.#hasLastCopy = (isSync || config.isSyncMaster) && slaveLog.hasWhatMasterLost(description)
    if (this.#hasLastCopy) {
      slaveLog.resetGroups()
      try {
        slaveLog.markLastCopy()
      } finally {
        // The master must hear of it even if this slave's disk is full.
        await connection.call('reportLostLog', slave, SILENCE_MS_MAX)
      }
    }
    if (this.#givesUpLog) this.#hasLastCopy = this.#givesUpLog = false
    if (this.#hasLastCopy) {
      const remedy = "Promote this slave to keep its messages, or empty this slave's folder to give them up."
      throw new Error(
        `it lacks what this slave has copied from it, as after power loss or the loss of its folder. ${remedy}`,
      )
    }
    config.inherit(isSync ? 'sync' : 'async')
    const fromOffset = slaveLog.follow(description)
    if (fromOffset === 'reopen') {
      if (this.#isStalled) throw new Error('this slave is stalled, and must first set the end of its log aside')
      this.close()
      this.#parts.restartRun()
      return undefined
    }
    const checksums = sealText(writeJson(sharedConfig.checksums()), key)
    await connection.call('followLog', { ...slave, fromOffset, sealed: checksums }, SILENCE_MS_MAX)

    link.state = 'copying'
    this.#sendHeartbeat(link)
    this.#writeInbox(link)
    const cancelHeartbeats = clock.every(HEARTBEAT_PERIOD_MS, () => {
      Object.assign(this.#traffic, { bytes: 0, transferredByteInSecond: this.#traffic.bytes })
      this.#sendHeartbeat(link)
    })
    const error = await connection.closed
    cancelHeartbeats()
    this.#traffic.transferredByteInSecond = 0
    return error
  }

  /** Under an ACL, the master checks the slave's rights again with each heartbeat. */
  #sendHeartbeat(link: Link): void {
    const { connection } = link
    this.#traffic.lastWriteTimestamp = this.#parts.clock.wallMs()
    connection.request('slaveHeartbeat', { isStalled: this.#isStalled }, SILENCE_MS_MAX, {
      onReply: ({ unshippedBytes }) => {
        this.#traffic.lastReadTimestamp = this.#parts.clock.wallMs()
        this.#countBehind(link, unshippedBytes)
      },
      onFailure: (error) => connection.close(error),
    })
  }

  #receive(link: Link, frame: Link['inbox'][number]['frame'], responder: Responder<void>): void {
    if (link.inbox.push({ frame, responder }) > FRAMES_IN_FLIGHT_MAX)
      return link.connection.close(new Error('it has sent more than it may'))
    if ('bytes' in frame) this.#countBehind(link, frame.unshippedBytes)
    this.#writeInbox(link)
  }

  #countBehind({ inbox }: Link, unshippedBytes: number): void {
    this.#behindBytes = unshippedBytes
    for (const { frame } of inbox) if ('bytes' in frame) this.#behindBytes += frame.bytes.length
  }

  /** A failure, such as a full disk, ends the link. The next one goes on from what was written. */
  #writeInbox(link: Link): void {
    const { slaveLog, freezer } = this.#parts
    const { connection, inbox } = link
    while (link.state !== 'greeting' && !link.isWriting && !this.#isStalled && connection.isOpen) {
      if (freezer.thawed) return this.#pauseFor(link, freezer.thawed)
      const next = inbox.shift()
      if (!next) return
      const { frame, responder } = next
      if (!('bytes' in frame)) return this.#pauseFor(link, this.#writeConfig(link, frame, responder))
      try {
        slaveLog.append(frame)
      } catch (error) {
        return fail(link, error)
      }
      this.#behindBytes = Math.max(0, (this.#behindBytes ?? 0) - frame.bytes.length)
      this.#traffic.bytes += frame.bytes.length
      responder.reply()
    }
  }

  #pauseFor(link: Link, work: Promise<void>): void {
    link.isWriting = true
    work.then(
      () => {
        link.isWriting = false
        this.#writeInbox(link)
      },
      (error: unknown) => fail(link, error),
    )
  }

  async #writeConfig(link: Link, frame: RequestOf<'copyConfig'>, responder: Responder<void>): Promise<void> {
    const { sharedConfig, lostRetries, registrar, events, logger } = this.#parts
    const entries = parseJsonAs(configEntriesSchema, unseal(frame.sealed, link.key))
    await sharedConfig.write(entries, { isCatchingUp: link.state !== 'caught up' })
    if (entries.some(({ key }) => key.startsWith('topic '))) events.emit('topicsChanged')
    responder.reply()
    if (!frame.isCaughtUp) return
    link.state = 'caught up'
    this.#problem = undefined
    this.#backoff.reset()
    this.#waiters.check()
    logger.info({}, `Caught up with the master at ${registrar.masterAddress ?? ''}`)
    void lostRetries.sendBack(link.connection)
  }
}

function fail(link: Link, error: unknown): void {
  link.hasFailedHere = true
  link.connection.close(error)
}

/** Anyone can register as the master with a name server that has no ACL, but only the real one knows the password. */
function unseal(sealed: Buffer, key: SealKey): string {
  const text = unsealText(sealed, key)
  if (text === undefined) throw new Error("it does not know this slave's password. Give both the same access control.")
  return text
}

function describeProblem(error: unknown): string {
  if (error === undefined) return 'the connection was closed'
  const isDenied = error instanceof Refusal && error.code === ResponseCode.NO_PERMISSION
  return messageOf(error) + (isDenied ? KEY_REMEDY : '')
}
