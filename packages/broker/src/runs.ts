import { isNewer, MASTER_ID, Refusal, replicaName, ResponseCode, type Roles } from '@skiffmq/protocol'
import { oneAtATime, withResolver } from '@skiffmq/runtime'
import { Role, type RoleSettings } from './role.ts'
import { startRun, type Run, type StartOptions } from './run.ts'

type Ending = 'stop' | 'kill'
type Options = Omit<StartOptions, 'role' | 'restartRun'> & RoleSettings

/**
 * Starts and ends a broker's runs, one at a time. A run serves only under the role that it began with, so a change of role
 * replaces it. Call `restart`, `end` and `promote` inside `inTurn`.
 */
export class Runs {
  readonly role: Role
  /** Each run starts with these, so a change to them outlasts a restart. */
  readonly options: StartOptions
  /** It is undefined while the broker is killed, and between two runs. */
  current: Run | undefined
  /** This is the present run, or else the last one, whose addresses and notes stay known. */
  latest!: Run
  /** Resolves once no run is being replaced. */
  restarted = Promise.resolve()
  readonly #announceRole: () => Promise<unknown>
  readonly #exclusively = oneAtATime()
  readonly #hasServed = withResolver()
  #count = 1
  #isClosed = false

  /** The first run keeps its clients waiting until `serve`. `announceRole` tells the name servers, who may know a newer role. */
  static async start(options: Options, announceRole: () => Promise<unknown>): Promise<Runs> {
    const runs = new Runs(options, announceRole)
    runs.current = runs.latest = await startRun(runs.options)
    runs.options.port = runs.latest.port.address.port
    return runs
  }

  private constructor(options: Options, announceRole: () => Promise<unknown>) {
    this.role = new Role({ ...options, onChange: () => this.#onceServing(() => this.#followRole()) })
    this.options = { ...options, role: this.role, restartRun: () => this.#restartIfSameRun() }
    this.#announceRole = announceRole
  }

  async serve(): Promise<void> {
    const first = this.latest
    await this.#announceRole()
    // This comes last. A promoted peer that is down now then finds this run serving, and can stop it.
    if (this.current === first) await first.peers.exchangeTerms()
    if (!this.#hasItsRole(first)) await this.#followRole()
    else if (this.current === first) first.serve()
    this.#hasServed.resolve()
  }

  /** No run starts or ends during the step, unless the step does that itself. */
  inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    return this.#exclusively(async () => {
      if (this.#isClosed) throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, `${this.options.name} is stopping.`)
      return step()
    })
  }

  getRunning(): Run {
    if (this.current) return this.current
    const remark = `${replicaName(this.options.name, this.role.brokerId)} is killed. Restart it first.`
    throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, remark)
  }

  restart(ending: Ending = 'kill'): Promise<void> {
    const replacing = this.#replace(ending)
    this.restarted = replacing.catch(() => undefined)
    return replacing
  }

  async end(ending: Ending): Promise<void> {
    const run = this.current
    this.current = undefined
    await run?.[ending]().catch(async (error: unknown) => {
      // A stop that fails must still release the port and the folder.
      if (ending === 'stop') await run.kill()
      throw error
    })
  }

  async promote(roles: Roles): Promise<void> {
    const { slave } = this.getRunning().getCondition()
    if (!slave?.isComplete || !isNewer(roles, this.role.roles)) {
      const remark = `This replica of ${this.options.name} has changed since it was checked.`
      throw new Refusal(ResponseCode.ILLEGAL_OPERATION, remark)
    }
    this.role.promote(roles)
    // A clean stop keeps what consumers have committed to the slave.
    await this.restart('stop')
  }

  close(): Promise<void> {
    this.#isClosed = true
    return this.#exclusively(() => this.end('stop'))
  }

  async #replace(ending: Ending): Promise<void> {
    let run: Run
    // A name server or a peer may tell a run that is starting of a promotion. That run must not serve.
    do {
      await this.end(ending)
      this.#count++
      run = await startRun(this.options)
      await run.peers.exchangeTerms()
      this.current = run
    } while (!this.#hasItsRole(run))
    // The group faults may have changed during the start.
    run.groupFaults.refresh()
    run.serve()
    this.latest = run
  }

  /** A master's log must have the term of its roles too, or its slaves would not follow it. */
  #hasItsRole(run: Run): boolean {
    const { brokerId, roles } = this.role
    return run.brokerId === brokerId && (brokerId !== MASTER_ID || (run.getCondition().log?.term ?? 0) >= roles.term)
  }

  async #followRole(): Promise<void> {
    await this.#exclusively(async () => {
      if (this.current && !this.#isClosed && !this.#hasItsRole(this.current)) await this.restart()
      else this.current?.registrar.register()
    })
    await this.#announceRole()
  }

  /** A run has asked to be replaced. By its turn, a control may have ended it. */
  #restartIfSameRun(): void {
    const count = this.#count
    this.#onceServing(() =>
      this.#exclusively(async () => {
        if (this.current && !this.#isClosed && this.#count === count) await this.restart()
      }),
    )
  }

  /** The first run may hear of a promotion, or ask to be replaced, while it is still starting. */
  #onceServing(step: () => Promise<void>): void {
    const { name, logger } = this.options
    this.#hasServed.promise
      .then(step)
      .catch((error: unknown) => logger.error({ err: error }, `Cannot start ${name} again`))
  }
}
