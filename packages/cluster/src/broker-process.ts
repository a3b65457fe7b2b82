import { fork, type ChildProcess } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { settlesWithin, systemClock, type Logger } from '@skiffmq/protocol'
import type { BrokerOrders, BrokerReport } from './broker-channel.ts'

const STOP_TIMEOUT_MS = 10_000

interface Run {
  child: ChildProcess
  exited: Promise<void>
}

/** A broker in a child process. Once dead it stays dead, until it is restarted on the same port and data. */
export class BrokerProcess {
  readonly name: string
  readonly #logger: Logger
  #orders: BrokerOrders
  #run: Run | undefined
  #address = ''
  #closed = false

  static async start(orders: BrokerOrders, logger: Logger): Promise<BrokerProcess> {
    const broker = new BrokerProcess(orders, logger)
    await broker.restart()
    return broker
  }

  private constructor(orders: BrokerOrders, logger: Logger) {
    this.name = orders.settings.name
    this.#orders = orders
    this.#logger = logger
  }

  get address(): string {
    return this.#address
  }

  /** Undefined while it is down. */
  get pid(): number | undefined {
    return this.#run?.child.pid
  }

  /** SIGKILL: no flush and no goodbye. */
  async kill(): Promise<void> {
    const run = this.#run
    run?.child.kill('SIGKILL')
    await run?.exited
  }

  /** Kills it first if it runs. Resolves once it has registered. */
  async restart(): Promise<void> {
    while (this.#run) await this.kill()
    if (this.#closed) throw new Error(`${this.name} belongs to a cluster that is closed.`)
    const { address, port } = await this.#launch()
    this.#address = address
    this.#orders = { ...this.#orders, settings: { ...this.#orders.settings, port } }
  }

  async close(): Promise<void> {
    this.#closed = true
    if (!this.#run) return
    const { child, exited } = this.#run
    if (child.connected) child.disconnect()
    if (process.platform !== 'win32') child.kill('SIGCONT') // In case someone froze it.
    if (!(await settlesWithin(systemClock, STOP_TIMEOUT_MS, exited))) await this.kill()
  }

  #launch(): Promise<{ address: string; port: number }> {
    // The bundle puts that program beside this code. The argument is only there for `ps` and `pkill -f`.
    const program = fileURLToPath(new URL('broker-main.cjs', import.meta.url))
    const child = fork(program, [this.name], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    })
    let wasReady = false

    return new Promise((resolve, reject) => {
      let problem: string | undefined
      const exited = new Promise<string>((ended) => {
        child.on('exit', (code, signal) => ended(signal ?? `exit code ${code ?? 0}`))
        child.on('error', (error) => child.pid ?? ended(error.message))
      }).then((how) => {
        this.#run = undefined
        if (!wasReady) reject(new Error(`${this.name} did not start. ${problem ?? `It ended with ${how}.`}`))
        else if (!this.#closed) this.#logger.warn({ pid: child.pid }, `${this.name} ended with ${how}, and stays down`)
      })
      this.#run = { child, exited }

      child.on('message', (report: BrokerReport) => {
        if (report.kind === 'log') this.#logger[report.level]({ name: this.name, ...report.fields }, report.message)
        if (report.kind === 'failed') problem = report.problem
        if (report.kind !== 'ready') return
        wasReady = true
        resolve(report)
      })
      child.send(this.#orders)
    })
  }
}
