import { formatAddress, NAME_SERVER_PORT, silentLogger, systemClock, type Clock, type Logger } from '@skiffmq/protocol'
import type { Connection } from '@skiffmq/remoting'
import { DEFAULT_HOST, openPort, reachableAddress } from '@skiffmq/remoting/server'
import { KvConfig } from './kv-config.ts'
import { Registry } from './registry.ts'
import { remotingApi } from './remoting-api.ts'
import { RouteTable } from './route-table.ts'

const SCAN_PERIOD_MS = 10_000

export interface NameServerOptions {
  host?: string | undefined
  /** 0 picks a free one. */
  port?: number | undefined
  clock?: Clock | undefined
  logger?: Logger | undefined
}

export interface NameServer extends AsyncDisposable {
  /** `host:port` */
  address: string
  close(): Promise<void>
}

export async function startNameServer(options: NameServerOptions = {}): Promise<NameServer> {
  const { host = DEFAULT_HOST, clock = systemClock, logger = silentLogger } = options
  const table = new RouteTable<Connection>(clock)
  const registry = new Registry(table, clock, logger)
  const parts = { table, registry, kv: new KvConfig(), logger }

  const port = await openPort({ host, port: options.port ?? NAME_SERVER_PORT }, { clock, logger })
  port.serve({ dispatch: remotingApi(parts), loadHttp: async () => (await import('./http-api.ts')).httpApi(parts) })
  const stopScanning = clock.every(SCAN_PERIOD_MS, () => registry.expireSilent())

  function close(): Promise<void> {
    stopScanning()
    return port.close()
  }
  return { address: formatAddress(reachableAddress(port.address)), close, [Symbol.asyncDispose]: close }
}
