import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { buildJava, VERSIONS, type ApacheRelease } from './build.ts'
import { freePort } from './free-ports.ts'
import { jvm, startPeerProcess, type Command, type PeerProcess } from './peer-process.ts'

const BOOT_TIMEOUT_MS = 120_000
const MIB = 1024 * 1024

const ROLES = {
  namesrv: { main: 'namesrv.NamesrvStartup', heapMiB: 128 },
  broker: { main: 'broker.BrokerStartup', heapMiB: 512 },
}

/** Release 4.9 does not start without this file, which only its binary distribution contains. */
const LOGBACK_XML = `<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>logs/server.log</file>
    <encoder><pattern>%d %p %m%n</pattern></encoder>
  </appender>
  <root level="INFO"><appender-ref ref="file"/></root>
</configuration>`

/** These go into the server's `.properties` file. */
export type ApacheConfig = Record<string, string | number | boolean>

export interface ApacheServer extends AsyncDisposable {
  address: string
  port: number
  pid: number
  /** This folder holds `logs/`, and a broker's `store/`. */
  home: string
  /** Shuts it down in good order, so that a broker unregisters. The files stay until `close`. */
  stop(): Promise<void>
  /** Ends it as a crash would. The files stay until `close`. */
  kill(): Promise<void>
  /** Kills it if it still runs, and removes its files. */
  close(): Promise<void>
}

export interface ApacheOptions {
  /** The default is the newer one. */
  release?: ApacheRelease
  config?: ApacheConfig
}

export interface ApacheBrokerOptions extends ApacheOptions {
  nameServer: string
  name?: string
  /** With an id above 0 it is a slave, which finds its master through the name server. */
  brokerId?: number
  /** With `sync`, a master is a SYNC_MASTER. */
  replication?: 'async' | 'sync' | undefined
  /** It takes the port and the files of this broker, which must have ended. */
  inPlaceOf?: ApacheServer
}

export async function startApacheNameServer(options: ApacheOptions = {}): Promise<ApacheServer> {
  return startServer('namesrv', await freePort(), options)
}

/** Resolves once the broker listens. It may register only some seconds later. */
export async function startApacheBroker(options: ApacheBrokerOptions): Promise<ApacheServer> {
  const { nameServer, name = 'broker-a', brokerId = 0, replication, inPlaceOf, release, config } = options
  if (!nameServer) throw new Error('An Apache broker needs the address of a name server.')
  // A broker also listens two ports below its own (the VIP channel) and one above (replication).
  const port = inPlaceOf?.port ?? (await freePort([-2, 1]))
  const settings = {
    namesrvAddr: nameServer,
    brokerClusterName: 'DefaultCluster',
    brokerName: name,
    brokerId,
    brokerRole: brokerId > 0 ? 'SLAVE' : replication === 'sync' ? 'SYNC_MASTER' : 'ASYNC_MASTER',
    brokerIP1: '127.0.0.1',
    brokerIP2: '127.0.0.1',
    haListenPort: port + 1,
    mappedFileSizeCommitLog: 64 * MIB,
    mappedFileSizeTimerLog: MIB,
    maxHashSlotNum: 10_000,
    maxIndexNum: 40_000,
    // By default a send that queued for 200 ms is refused, which a cold JVM on a busy machine often exceeds.
    brokerFastFailureEnable: false,
    ...config,
  }
  return startServer('broker', port, { release, config: settings }, inPlaceOf?.home)
}

/** Starts the gRPC proxy, with `config` in its rmq-proxy.json. The cluster must have a broker already. */
export async function startApacheProxy(nameServer: string, config: ApacheConfig = {}): Promise<ApacheServer> {
  const classPath = await buildJava(VERSIONS.apache, 'proxy')
  const port = await freePort([1])
  const settings = {
    namesrvAddr: nameServer,
    rocketMQClusterName: 'DefaultCluster',
    grpcServerPort: port,
    remotingListenPort: port + 1,
    ...config,
  }
  const server = await startPeerProcess('Apache proxy', async (home) => {
    const file = join(home, 'proxy.json')
    await writeFile(file, JSON.stringify(settings))
    const main = [
      'skiffmq.RunUntilStdinCloses',
      'org.apache.rocketmq.proxy.ProxyStartup',
      '-pm',
      'cluster',
      '-pc',
      file,
    ]
    return jvm({ classPath, home, heapMiB: 512 }, main)
  })
  return waitUntilReady(server, port, 'startup successfully')
}

async function startServer(
  role: keyof typeof ROLES,
  port: number,
  options: ApacheOptions,
  earlierHome?: string,
): Promise<ApacheServer> {
  const { release = VERSIONS.apache, config } = options
  const { main, heapMiB } = ROLES[role]
  const classPath = await buildJava(release, 'servers')
  // Release 4.9 has no `bindAddress`, and listens on every interface.
  const settings = Object.entries({ bindAddress: '127.0.0.1', ...config, listenPort: port })
  async function prepare(home: string): Promise<Command> {
    const file = join(home, 'server.properties')
    await writeFile(file, settings.map(([key, value]) => `${key}=${value}\n`).join(''))
    await mkdir(join(home, 'conf'), { recursive: true })
    await writeFile(join(home, 'conf', `logback_${role}.xml`), LOGBACK_XML)
    return jvm({ classPath, home, heapMiB }, ['skiffmq.RunUntilStdinCloses', `org.apache.rocketmq.${main}`, '-c', file])
  }
  return waitUntilReady(await startPeerProcess(`Apache ${release} ${role}`, prepare, earlierHome), port, 'boot success')
}

async function waitUntilReady(server: PeerProcess, port: number, readyText: string): Promise<ApacheServer> {
  const close = () => server.close()
  try {
    let line = ''
    while (!line.includes(readyText)) line = await server.readLine(BOOT_TIMEOUT_MS)
  } catch (error) {
    await close()
    throw error
  }
  const { pid, home } = server
  const stop = () => server.stop('SIGTERM')
  const kill = () => server.stop('SIGKILL')
  return { address: `127.0.0.1:${port}`, port, pid, home, stop, kill, close, [Symbol.asyncDispose]: close }
}
