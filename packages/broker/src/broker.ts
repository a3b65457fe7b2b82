import {
  BROKER_PORT,
  DEFAULT_CLUSTER,
  parseAddressList,
  silentLogger,
  systemClock,
  type Clock,
  type Logger,
} from '@skiffmq/protocol'
import { DEFAULT_HOST, openPort } from '@skiffmq/remoting/server'
import { LocalDisk, type Disk, type FlushMode } from '@skiffmq/store'
import { openDataFolder } from './data-folder.ts'
import { addressesOf, checkBrokerName, resolveAdvertised } from './identity.ts'
import { puller } from './pull.ts'
import { Registrar } from './registrar.ts'
import { remotingApi } from './remoting-api.ts'
import { sender } from './send.ts'

/** How long starting waits for the name servers. A broker that cannot reach them starts anyway, and keeps trying. */
const FIRST_REGISTRATION_WAIT_MS = 3000

/** What a user can set. All of it survives JSON, to be handed to another process. */
export interface BrokerSettings {
  name: string
  /** A folder, which is created if need be. */
  data: string
  /** One address or several, split by `;` or `,`. */
  nameServer: string | readonly string[]
  host?: string | undefined
  /** 0 picks a free one. */
  port?: number | undefined
  /** `HOST` or `HOST:PORT`: where clients should dial, if not where the broker listens. */
  advertise?: string | undefined
  flush?: FlushMode | undefined
  autoCreate?: boolean | undefined
  permission?: 'rw' | 'r' | undefined
}

export interface BrokerOptions extends BrokerSettings {
  /** Used in place of the `data` folder. */
  disk?: Disk | undefined
  clock?: Clock | undefined
  logger?: Logger | undefined
}

export interface Broker extends AsyncDisposable {
  name: string
  /** The `host:port` that routes give. */
  address: string
  /** The port that it listens on. */
  port: number
  /** Unregisters, finishes the sends under way and flushes. */
  close(): Promise<void>
}

export async function startBroker(options: BrokerOptions): Promise<Broker> {
  const {
    name,
    host = DEFAULT_HOST,
    flush = 'async',
    autoCreate = true,
    clock = systemClock,
    logger = silentLogger,
  } = options
  checkBrokerName(name)
  const nameServers = parseAddressList(options.nameServer)
  const advertised = options.advertise === undefined ? undefined : await resolveAdvertised(options.advertise)
  const settings = { cluster: DEFAULT_CLUSTER, name, autoCreate, writable: options.permission !== 'r', clock, logger }

  // The port comes first, so that a broker started twice stops before it touches the running one's files.
  const port = await openPort({ host, port: options.port ?? BROKER_PORT }, { clock, logger })
  const data = await openDataFolder({ ...settings, flush, disk: options.disk ?? new LocalDisk(options.data) }).catch(
    async (error: unknown) => {
      await port.close()
      throw error
    },
  )

  const core = { ...settings, ...addressesOf(port.address, advertised), store: data.store, topics: data.topics }
  const registrar = new Registrar(nameServers, core)
  const parts = { ...core, registrar, send: sender({ ...core, registrar }), pull: puller(core) }
  port.serve({ dispatch: remotingApi(parts), loadHttp: async () => (await import('./http-api.ts')).httpApi(parts) })

  data.topics.onChange = () => registrar.register()
  registrar.register()
  await registrar.caughtUp(FIRST_REGISTRATION_WAIT_MS)

  let closing: Promise<void> | undefined
  async function stop(): Promise<void> {
    await registrar.close()
    await data.store.close()
    await port.close()
    await data.close()
  }
  const close = (): Promise<void> => (closing ??= stop())
  return { name, address: core.address, port: port.address.port, close, [Symbol.asyncDispose]: close }
}
