import type { Address, Clock, Logger } from '@skiffmq/protocol'
import { DEFAULT_HOST, Gate, openPort, type Port } from '@skiffmq/remoting/server'
import type { Disk, FlushMode, Store } from '@skiffmq/store'
import { openDataFolder, type DataFolder } from './data-folder.ts'
import { identityOf, type Identity, type Naming } from './identity.ts'
import { puller } from './pull.ts'
import { Registrar } from './registrar.ts'
import { remotingApi } from './remoting-api.ts'
import { SendFaults } from './send-faults.ts'
import { sender } from './send.ts'

export interface RunOptions extends Naming {
  nameServers: readonly string[]
  host?: string | undefined
  port: number
  flush?: FlushMode | undefined
  autoCreate?: boolean | undefined
  permission?: 'rw' | 'r' | undefined
  openDisk(): Disk
  clock: Clock
  logger: Logger
}

/** A broker from one start to the stop or kill that follows. Its faults end with it. */
export interface Run {
  bound: Address
  /** Its external address may be changed in place. */
  identity: Identity
  store: Store
  registrar: Registrar
  gate: Gate
  faults: SendFaults
  /** Unregisters, finishes the sends under way and flushes. */
  stop(): Promise<void>
  /** As a crash would: no goodbye, no flush and no more replies. */
  kill(): Promise<void>
}

export async function startRun(options: RunOptions): Promise<Run> {
  const { host = DEFAULT_HOST, flush = 'async', autoCreate = true } = options
  // The port comes first, so that a broker started twice stops before it touches the running one's files.
  const port = await openPort({ host, port: options.port }, options)
  try {
    const identity = await identityOf(options, port.address)
    const data = openDataFolder({ ...options, ...identity, flush, autoCreate, disk: options.openDisk() })
    const run = wire({ ...options, autoCreate }, port, identity, data)
    run.registrar.join()
    await run.registrar.joined()
    return run
  } catch (error) {
    await port.close()
    throw error
  }
}

function wire(options: RunOptions & { autoCreate: boolean }, port: Port, identity: Identity, data: DataFolder): Run {
  const { name, autoCreate, clock, logger } = options
  const { store, topics } = data
  const gate = new Gate()
  const faults = new SendFaults(name, gate, clock)
  const core = { name, identity, autoCreate, writable: options.permission !== 'r', store, topics, gate, clock, logger }
  const registrar = new Registrar(options.nameServers, core)
  const parts = { ...core, registrar, send: faults.around(sender({ ...core, registrar })), pull: puller(core) }

  topics.onChange = () => registrar.register()
  port.serve({
    dispatch: gate.guard(remotingApi(parts)),
    loadHttp: async () => (await import('./http-api.ts')).httpApi(parts),
  })

  async function kill(): Promise<void> {
    faults.clear('are lost')
    data.abandon()
    await Promise.all([registrar.leave({ sayGoodbye: false }), port.close()])
  }
  async function stop(): Promise<void> {
    await registrar.leave({ sayGoodbye: true })
    await store.close()
    await kill()
  }
  return { bound: port.address, identity, store, registrar, gate, faults, stop, kill }
}
