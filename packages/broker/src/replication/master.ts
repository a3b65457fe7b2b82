import {
  checksumsSchema,
  messageOf,
  parseJsonAs,
  quote,
  Refusal,
  ResponseCode,
  RULES,
  writeJson,
  type ReplyOf,
  type RequestOf,
  type Rules,
} from '@skiffmq/protocol'
import type { Connection, Handlers } from '@skiffmq/remoting'
import type { Cancel, Clock, Logger } from '@skiffmq/runtime'
import { sealText, unsealText, type AccessValidator, type RemotingCaller, type SealKey } from '@skiffmq/server'
import type { Store } from '@skiffmq/store'
import type { Events } from '../events.ts'
import type { Identity } from '../identity.ts'
import {
  EMPTY_HA_STATUS,
  HEARTBEAT_PERIOD_MS,
  SILENCE_MS_MAX,
  SLAVES_MAX,
  Waiters,
  type LinkEnd,
  type ReplicationStatus,
} from './link.ts'
import type { Peers } from './peers.ts'
import type { SharedConfig } from './shared-config.ts'
import { Shipper, type ShipperParts } from './shipper.ts'
import type { SlaveProgress, SyncWaits } from './sync-waits.ts'

interface Parts extends Pick<ShipperParts, 'freezer'> {
  identity: Identity
  config: { isGivenSync: boolean; isSyncMaster: boolean }
  rules: Rules
  acl: AccessValidator | undefined
  store: Pick<Store, 'source' | 'endOffset' | 'term'>
  sharedConfig: SharedConfig
  peers: Pick<Peers, 'secret' | 'remember'>
  /** These slaves can confirm a change. `SyncWaits` reads this set. */
  slaves: Set<SlaveProgress>
  syncWaits: Pick<SyncWaits, 'isOn' | 'onCopied'>
  events: Events
  /** Its timers run during a freeze, so that a frozen broker can stop. */
  clock: Clock
  logger: Logger
}

interface Link {
  shipper: Shipper
  isStalled: boolean
  /** This counts periods and not time, so that a master which was suspended does not blame its slaves. */
  silentPeriods: number
  countedBytes: number
  bytesPerSecond: number
  isAnnounced: boolean
}

/** The master's end of the links: it admits slaves, and keeps a `Shipper` for each. */
export class Master implements LinkEnd {
  readonly #parts: Parts
  readonly #links = new Map<Connection, Link>()
  /** These are the ids of the slaves that have what this master has lost. Each stays here until it follows. */
  readonly #slavesAhead = new Set<number>()
  readonly #waiters = new Waiters()
  /** While fewer slaves than this are linked, one is missing. */
  #mostLinks = 0
  #cancelChecks: Cancel | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    const { config, syncWaits, logger } = parts
    if (config.isSyncMaster && !syncWaits.isOn)
      logger.warn(
        {},
        'As in RocketMQ 5, this SYNC_MASTER waits for no slave, because inSyncReplicas is 1. Set it to 2.',
      )
  }

  handlers(): Handlers<RemotingCaller> {
    return {
      describeLog: (request, caller) => this.#describe(request, caller),
      followLog: (request, caller) => this.#admit(request, caller),
      reportLostLog: (request, caller) => this.#onLostLog(request, caller),
      slaveHeartbeat: ({ isStalled }, { connection }) => this.#onHeartbeat(connection, isStalled),
      ...(this.#parts.rules.version5Admin && { getHaStatus: () => ({ body: this.#haStatus() }) }),
    }
  }

  onLogGrew(): void {
    for (const { shipper } of this.#links.values()) shipper.ship()
  }

  onConfigChanged(key: string): void {
    for (const { shipper } of this.#links.values()) shipper.markChanged(key)
  }

  status(): ReplicationStatus {
    const slaves = [...this.#links.values()].map(
      ({ shipper: { slave, behindBytes, isCaughtUp, hasCopiedAll }, isStalled }) => {
        return { brokerId: slave.brokerId, address: slave.address, behindBytes, isStalled, isCaughtUp, hasCopiedAll }
      },
    )
    slaves.sort((a, b) => a.brokerId - b.brokerId)
    return { endOffset: this.#parts.store.endOffset, slaves, isLinked: false, isStalled: false }
  }

  waitUntilCopied(limitMs: number): Promise<boolean> {
    const isCopied = (): boolean => this.#everyLink(({ shipper, isStalled }) => isStalled || shipper.hasCopiedAll)
    return this.#waiters.wait(this.#parts.clock, limitMs, isCopied)
  }

  async waitForAllReplicas(commitLogOffset: number, limitMs: number): Promise<boolean> {
    const { store, clock } = this.#parts
    const { endOffset } = store
    // A slave that this run has not seen may have an entry of an earlier run.
    if (commitLogOffset < store.source.copiedBeforeStart) return false
    const allCopy = (): boolean =>
      this.#links.size >= this.#mostLinks && this.#everyLink((link) => !link.isStalled && link.silentPeriods <= 1)
    const allHaveIt = (): boolean => this.#everyLink(({ shipper }) => shipper.copiedOffset >= endOffset)
    return (await this.#waiters.wait(clock, limitMs, () => !allCopy() || allHaveIt())) && allCopy()
  }

  close(): void {
    this.#waiters.giveUp()
    for (const connection of this.#links.keys()) this.#drop(connection)
  }

  #haStatus(): ReplyOf<'getHaStatus'>['body'] {
    const { rules, store } = this.#parts
    const haConnectionInfo = [...this.#links.values()].map(({ shipper, bytesPerSecond }) => ({
      addr: shipper.slave.address,
      slaveAckOffset: shipper.copiedOffset,
      diff: shipper.behindBytes,
      inSync: shipper.behindBytes < (rules.haSlaveFallbehindMax ?? Number(RULES.haSlaveFallbehindMax.lenient)),
      transferredByteInSecond: bytesPerSecond,
      transferFromWhere: shipper.shippedOffset,
    }))
    const inSyncSlaveNums = haConnectionInfo.filter(({ inSync }) => inSync).length
    return {
      ...EMPTY_HA_STATUS,
      master: true,
      masterCommitLogMaxOffset: store.endOffset,
      inSyncSlaveNums,
      haConnectionInfo,
    }
  }

  #describe(request: RequestOf<'describeLog'>, caller: RemotingCaller): ReplyOf<'describeLog'> {
    const { identity, config, store, peers } = this.#parts
    const key = this.#keyFor(request, caller)
    if (request.term <= store.term) {
      peers.remember(request.brokerAddr)
      const sealedSecret = sealText(peers.secret, key).toString('base64')
      return { isSync: config.isGivenSync, sealedSecret, sealed: sealText(writeJson(store.source.describe()), key) }
    }
    this.#parts.events.emit('masterReplaced')
    throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${identity.address} has been replaced as the master.`)
  }

  #admit(request: RequestOf<'followLog'>, caller: RemotingCaller): void {
    const { identity, store, sharedConfig, freezer, syncWaits, clock, logger } = this.#parts
    const [{ brokerId, brokerAddr: address, fromOffset }, { connection }] = [request, caller]
    const key = this.#keyFor(request, caller)
    const checksums = unsealText(request.sealed, key)
    if (checksums === undefined) throw refusal(`${identity.name} has another password for the slave's account.`)
    if (fromOffset < 0 || fromOffset > store.endOffset)
      throw refusal(`The log of ${identity.name} has no offset ${fromOffset}.`)
    if (this.#links.has(connection)) throw refusal('This connection follows the log already.')
    // The slave may have lost its last connection without the master noticing.
    for (const [other, { shipper }] of this.#links) if (shipper.slave.address === address) this.#drop(other)
    if (this.#links.size >= SLAVES_MAX) throw refusal(`${identity.name} has ${SLAVES_MAX} slaves already. Stop one.`)

    const configKeys = sharedConfig.keysThatDiffer(parseJsonAs(checksumsSchema, checksums))
    const onCopied = (): void => {
      link.silentPeriods = 0
      if (shipper.isCaughtUp && !link.isAnnounced) {
        link.isAnnounced = true
        logger.info({}, `Slave ${brokerId} at ${quote(address)} has caught up`)
      }
      syncWaits.onCopied()
      this.#waiters.check()
    }
    const slave = { brokerId, address, connection, key, fromOffset, configKeys }
    const shipper = new Shipper({ store, sharedConfig, freezer, onCopied }, slave)
    const link = { shipper, isStalled: false, silentPeriods: 0, countedBytes: 0, bytesPerSecond: 0, isAnnounced: false }
    this.#links.set(connection, link)
    this.#mostLinks = Math.max(this.#mostLinks, this.#links.size)
    this.#slavesAhead.delete(brokerId)
    this.#updateSlaves()
    this.#cancelChecks ??= clock.every(HEARTBEAT_PERIOD_MS, () => this.#checkLinks())
    void connection.closed.then((error) => {
      const why = error === undefined ? 'the connection was closed' : messageOf(error)
      if (this.#drop(connection) && link.isAnnounced)
        logger.warn({}, `Lost slave ${brokerId} at ${quote(address)}: ${why}`)
    })
    syncWaits.onCopied()
  }

  #onLostLog(request: RequestOf<'reportLostLog'>, caller: RemotingCaller): void {
    const { brokerId } = request
    this.#keyFor(request, caller)
    if (this.#slavesAhead.has(brokerId) || this.#slavesAhead.size >= SLAVES_MAX) return
    this.#slavesAhead.add(brokerId)
    this.#updateSlaves()
    const remedy = 'Promote that slave, or empty its folder to give the messages up.'
    this.#parts.logger.warn({}, `Slave ${brokerId} has what this master has lost, so no send is confirmed. ${remedy}`)
  }

  /** While a slave is ahead, no other confirms anything. Otherwise each would have confirmed sends that the other lacks. */
  #updateSlaves(): void {
    const { slaves } = this.#parts
    slaves.clear()
    if (this.#slavesAhead.size === 0) for (const { shipper } of this.#links.values()) slaves.add(shipper)
  }

  /** Checks that the caller is a slave of this broker. The ACL has seen to it that the caller is an admin. */
  #keyFor(request: Omit<RequestOf<'describeLog'>, 'term'>, { permit }: RemotingCaller): SealKey {
    const { identity, acl } = this.#parts
    const { clusterName, brokerName, isGuarded, username, nonce } = request
    if (brokerName !== identity.name || clusterName !== identity.cluster) {
      const remark = `${identity.address} is ${identity.name} of ${identity.cluster}, and not ${quote(brokerName)} of ${quote(clusterName)}.`
      throw refusal(`${remark} Give a slave the brokerName and the brokerClusterName of its master.`)
    }
    if (isGuarded !== (acl?.isGuarded ?? false)) {
      const remark = `Only the ${isGuarded ? 'slave' : 'master'} of ${identity.name} checks its callers.`
      throw new Refusal(ResponseCode.NO_PERMISSION, `${remark} Give both the same access control.`)
    }
    if (!isGuarded) return { password: '', nonce }
    const user = acl?.findSuperUser(username)
    if (permit?.isSuper && user) return { password: user.password, nonce }
    throw new Refusal(ResponseCode.NO_PERMISSION, `A slave of ${identity.name} must sign as one of its super users.`)
  }

  #onHeartbeat(connection: Connection, isStalled: boolean): ReplyOf<'slaveHeartbeat'> {
    const link = this.#links.get(connection)
    if (!link) throw refusal('This connection does not follow the log.')
    link.silentPeriods = 0
    link.isStalled = isStalled
    this.#waiters.check()
    return { unshippedBytes: link.shipper.unshippedBytes }
  }

  #checkLinks(): void {
    if (this.#parts.freezer.isFrozen) return
    for (const [connection, link] of this.#links) {
      link.bytesPerSecond = link.shipper.shippedBytes - link.countedBytes
      link.countedBytes = link.shipper.shippedBytes
      if (++link.silentPeriods * HEARTBEAT_PERIOD_MS > SILENCE_MS_MAX)
        connection.close(new Error(`it was silent for ${SILENCE_MS_MAX / 1000} s`))
    }
  }

  #drop(connection: Connection): boolean {
    if (!this.#links.delete(connection)) return false
    connection.close()
    this.#updateSlaves()
    if (this.#links.size === 0) {
      this.#cancelChecks?.()
      this.#cancelChecks = undefined
    }
    this.#waiters.check()
    return true
  }

  #everyLink(test: (link: Link) => boolean): boolean {
    return [...this.#links.values()].every(test)
  }
}

function refusal(remark: string): Refusal {
  return new Refusal(ResponseCode.SYSTEM_ERROR, remark)
}
