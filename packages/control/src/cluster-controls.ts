import { checkGroupName } from '@skiffmq/client/internal'
import type { ControlledNameServer, DirectoryEntry, Requester } from '@skiffmq/nameserver'
import {
  consumerGroupProblem,
  Refusal,
  replicaName,
  ResponseCode,
  type BrokerControl,
  type BrokerState,
  type ChaosSeed,
  type ChaosSettings,
  type ClusterControl,
  type ClusterState,
  type ControlledBroker,
  type ControlledGroup,
  type ControlledSlave,
  type GroupControl,
  type GroupState,
  type NameServerAction,
  type SlaveControl,
  type Roles,
} from '@skiffmq/protocol'
import { oneAtATime, settlesWithin, type Clock } from '@skiffmq/runtime'
import type { Permit } from '@skiffmq/server'
import { checkRequest } from './broker-calls.ts'
import { onEachBroker, rethrowWith, WILL_CATCH_UP, type BrokerLinks } from './broker-links.ts'
import { ChaosCoordinator } from './chaos-coordinator.ts'
import { FaultKeeper } from './fault-keeper.ts'
import { promote } from './promotion.ts'
import { rebalanceGroup } from './rebalance.ts'
import { refuseIfIdle, Replicas } from './replicas.ts'
import { resetBroker } from './reset.ts'
import { TimeSync } from './time-sync.ts'

/** A rebalance ends within one round of asking its members, unless a broker's process is paused. */
const REBALANCE_END_MS = 2000
const INTERNAL: Requester = { isExternal: false }

interface Parts {
  nameServer: ControlledNameServer
  links: BrokerLinks
  allowFaults: boolean
  chaos: ChaosSettings | undefined
  onReset: () => Promise<void>
  clock: Clock
}

/** Runs controls on the cluster that one name server knows. Each control resolves once the routes reflect it. */
export class ClusterControls {
  readonly faultKeeper: FaultKeeper
  readonly chaos: ChaosCoordinator
  readonly #parts: Parts
  /** A control takes several steps, which must not interleave with those of another control. */
  readonly #exclusively = oneAtATime()
  readonly #timeSync: TimeSync
  readonly #replicas: Replicas
  readonly #rebalances = new Map<AbortController, Promise<unknown>>()

  constructor(parts: Parts) {
    this.#parts = parts
    const { links, chaos, clock } = parts
    this.chaos = new ChaosCoordinator({ rebalance: (group) => this.#rebalance(group, chaos?.seed), clock })
    this.faultKeeper = new FaultKeeper(links)
    this.#timeSync = new TimeSync(links)
    this.#replicas = new Replicas(parts)
  }

  /** A fault names groups, topics and keys, so under an ACL only an admin sees the faults. */
  async getState(caller: Requester & { permit?: Permit | undefined }): Promise<ClusterState> {
    const { nameServer, links, allowFaults, chaos } = this.#parts
    const seesFaults = caller.permit?.allows('admin') ?? true
    const [states, groups] = await Promise.all([
      this.listBrokers(caller),
      allowFaults && seesFaults ? this.faultKeeper.listGroups(links.listReplicas()) : [],
    ])
    const brokers = seesFaults ? states : states.map((state) => ({ ...state, faults: [], ended: [], setAside: [] }))
    return { nameServer: nameServer.state, brokers, groups, chaos }
  }

  listBrokers(requester: Requester = INTERNAL): Promise<BrokerState[]> {
    return Promise.all(this.#parts.links.listNames().map((name) => this.getBrokerState(name, requester)))
  }

  async getGroupState(name: string): Promise<GroupState> {
    checkRequest(() => checkGroupName(name, consumerGroupProblem))
    const groups = await this.faultKeeper.listGroups(this.#parts.links.listReplicas())
    return groups.find((group) => group.name === name) ?? { name, faults: [], ended: [] }
  }

  async getBrokerState(name: string, requester: Requester = INTERNAL): Promise<BrokerState> {
    return { ...(await this.#replicas.getState(name, requester)), chaos: this.#parts.chaos }
  }

  takesControls(name: string): boolean {
    return this.#parts.allowFaults && this.#parts.links.canControl(name)
  }

  /**
   * Records a broker's control link, and sends it the changes to time that it missed while it was down. If its roles are
   * out of date, this only resolves with the present ones.
   */
  async acceptLink(broker: DirectoryEntry, roles?: Roles): Promise<Roles | undefined> {
    const { nameServer, allowFaults } = this.#parts
    const newer = nameServer.learnRoles(broker.name, roles)
    if (newer) return newer
    // A second broker with the same name is not allowed to register, and must not get the first one's controls.
    const name = replicaName(broker.name, broker.brokerId)
    if (nameServer.isRouted(name) && nameServer.directory.get(name)?.address !== broker.address) return undefined
    nameServer.directory.record(broker)
    // This does not wait for a running control, which may be the restart that opened this link.
    // If it fails, the broker is down again, and it catches up when it next opens a link.
    if (allowFaults) await this.#timeSync.catchUp(name).catch(() => undefined)
    return undefined
  }

  controlBroker(name: string, control: BrokerControl, requester: Requester): Promise<ControlledBroker> {
    return this.#run(async () => {
      const faultId = await this.#parts.links.applyControl(name, control)
      if (control.action === 'restart') await this.#timeSync.catchUp(name)
      await this.#replicas.awaitRoutes(name)
      if (control.action === 'restart' || control.action === 'heal') await this.#replicas.awaitSlaves(name)
      return { ...(await this.getBrokerState(name, requester)), faultId }
    })
  }

  controlSlave(name: string, id: number, control: SlaveControl, requester: Requester): Promise<ControlledSlave> {
    return this.#run(async () => {
      const slave = this.#replicas.getSlaveName(name, id)
      if (control.action === 'promote') {
        const promotion = await promote(this.#steps, { name, id, force: control.force ?? false })
        return { ...(await this.getBrokerState(name, requester)), promotion }
      }
      await this.#parts.links.applyControl(slave, control)
      await this.#replicas.awaitRoutes(slave)
      if (control.action === 'restart' || control.action === 'heal') await this.#replicas.awaitSlaves(name)
      return this.getBrokerState(name, requester)
    })
  }

  /** Resolves once every slave of a cluster that has just started is copying. It is no control, so it needs no `allowFaults`. */
  async awaitSlaves(): Promise<void> {
    await onEachBroker(this.#parts.links.listNames(), async (name) => {
      const idle = await this.#replicas.awaitSlaves(name, { areAllRunning: true })
      // A cluster whose slave has the last copy must start, so that its user can promote that slave.
      refuseIfIdle(idle.filter(({ hasLastCopy }) => !hasLastCopy))
    })
  }

  async controlGroup(group: string, control: GroupControl): Promise<ControlledGroup> {
    checkRequest(() => checkGroupName(group, consumerGroupProblem))
    let faultId: string | undefined
    if (control.action === 'rebalance') {
      // It waits for its turn. It then waits for the application, and lets other controls run meanwhile.
      await this.#run(() => Promise.resolve())
      const isHit = await this.#rebalance(group)
      if (isHit !== undefined) faultId = await this.faultKeeper.recordRebalance(group, isHit)
    } else if (control.action === 'heal') await this.#run(() => this.faultKeeper.heal(group))
    else faultId = await this.#run(() => this.faultKeeper.set(group, control))
    return { ...(await this.getGroupState(group)), faultId }
  }

  /** `revive` is this name server's share of a reset that another one runs. It does not wait for the brokers. */
  controlNameServer(action: NameServerAction | 'revive'): Promise<void> {
    const { nameServer, links } = this.#parts
    return this.#run(async () => {
      if (action === 'revive') {
        this.#reviveNameServer()
        return this.#forgetFaults()
      }
      nameServer.apply(action)
      if (nameServer.state !== 'up') return
      const brokers = await Promise.all(
        links.listReplicas().map(async (name) => ({ name, ...(await this.#replicas.awaitRoutes(name)) })),
      )
      if (action !== 'restart') return
      // A real restart would forget a broker that is gone for good, so this one does too.
      // Slaves go first, since a master stays for as long as one of them can replace it.
      for (const { name, state } of brokers.reverse())
        if (state === 'unreachable' && !nameServer.isRouted(name) && links.listSlaves(name).length === 0)
          nameServer.directory.delete(name)
    })
  }

  controlCluster(control: ClusterControl): Promise<void> {
    return this.#run((): Promise<void> => {
      switch (control.action) {
        case 'reset':
          return this.#reset()
        case 'advance-time':
          return this.#advanceTime(control.ms)
        case 'retry-delays':
          return this.#setRetryDelays(control.delaysMs)
      }
    })
  }

  /** A promotion and a reset take their steps with these. */
  get #steps(): Parts & { replicas: Replicas; timeSync: TimeSync } {
    return { ...this.#parts, replicas: this.#replicas, timeSync: this.#timeSync }
  }

  #run<Result>(steps: () => Promise<Result>): Promise<Result> {
    if (this.#parts.allowFaults) return this.#exclusively(steps)
    const remark = 'This name server takes no controls. Start it with --allow-faults.'
    return Promise.reject(new Refusal(ResponseCode.NO_PERMISSION, remark))
  }

  /** Resolves with whether the group had anything to lose, or with undefined if a reset has ended the rebalance. */
  async #rebalance(group: string, seed?: ChaosSeed): Promise<boolean | undefined> {
    const { links, clock } = this.#parts
    const abort = new AbortController()
    const { signal } = abort
    const running = rebalanceGroup({ links, listBrokers: () => this.listBrokers(), signal, clock }, group, seed)
    this.#rebalances.set(abort, running)
    await Promise.allSettled([running])
    this.#rebalances.delete(abort)
    return signal.aborted ? undefined : running
  }

  /** A rebalance that went on would keep the next test's consumers from their queues. */
  async #endRebalances(): Promise<void> {
    for (const abort of this.#rebalances.keys()) abort.abort()
    await settlesWithin(this.#parts.clock, REBALANCE_END_MS, Promise.allSettled(this.#rebalances.values()))
  }

  /** Resets every broker that it can, and only then fails for those that it could not reach. */
  async #reset(): Promise<void> {
    const { links } = this.#parts
    this.#reviveNameServer()
    this.#timeSync.dropPendingTime()
    await this.#endRebalances()
    const cleared: string[] = []
    await onEachBroker(links.listNames(), (name) => resetBroker(this.#steps, name, cleared))
      // The group faults end last, or the messages that a stall has held would be delivered.
      .finally(() => this.faultKeeper.reset(cleared))
      .finally(() => this.#forgetFaults())
  }

  /** Until the brokers have dropped their messages, chaos may start another rebalance. */
  async #forgetFaults(): Promise<void> {
    const { links, onReset } = this.#parts
    await this.#endRebalances()
    this.chaos.reset()
    links.forgetPast()
    await onReset()
  }

  #reviveNameServer(): void {
    const { nameServer } = this.#parts
    nameServer.apply(nameServer.state === 'killed' ? 'restart' : 'heal')
  }

  async #advanceTime(ms: number): Promise<void> {
    const running = await this.#findRunning().catch(rethrowWith('Time has not moved.'))
    this.#timeSync.advance(this.#parts.links.listNames(), ms)
    await onEachBroker(running, (name) => this.#timeSync.catchUp(name)).catch(rethrowWith(WILL_CATCH_UP))
  }

  async #setRetryDelays(delaysMs: readonly number[] | undefined): Promise<void> {
    const { links, clock } = this.#parts
    const running = await this.#findRunning().catch(rethrowWith('The retry delays have not changed.'))
    const action = this.#timeSync.setRetryDelays(delaysMs, clock.wallMs())
    await onEachBroker(running, (name) => links.send(name, action)).catch(rethrowWith(WILL_CATCH_UP))
    // A slave uses them only once it is promoted, and is sent them again then.
    const slaves = links.listNames().flatMap((name) => links.listSlaves(name))
    for (const slave of slaves.filter((each) => links.isAnswering(each)))
      links.send(slave, action).catch(() => undefined)
  }

  /** Returns the brokers that are not killed. It waits for each to answer, and fails if one does not. */
  async #findRunning(): Promise<string[]> {
    const { links } = this.#parts
    const names = links.listNames()
    if (names.length === 0) throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, 'No broker has registered yet.')
    const isRunning = await onEachBroker(
      names,
      async (name) => !links.isKilledChild(name) && (await links.send(name, { action: 'report' })).state !== 'killed',
    )
    return names.filter((_, index) => isRunning[index])
  }
}
