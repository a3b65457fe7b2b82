import type { Replication } from '@skiffmq/protocol'
import { Redis } from 'ioredis'
import { startApache, startApacheProxy, type Settings } from '../harness/apache.ts'
import { node } from '../harness/drivers.ts'
import { buildJava } from '../harness/java.ts'
import { freePorts } from '../harness/ports.ts'
import { launch, newFolder, shared } from '../harness/programs.ts'
import { shippedCli } from '../harness/shipped.ts'
import { awaitLink, countStored, createTopics, readNewest } from '../harness/topics.ts'
import type { Target } from '../load/jobs.ts'
import type { Setup } from './pairs.ts'

export interface Server {
  protocol: 'rocketmq' | 'redis'
  address: string
  /** This is the process that stores messages, and not a name server. */
  pid: number
  slavePid?: number | undefined
  /** Starts the server's gRPC endpoint, unless it is running. */
  grpc?: () => Promise<{ address: string; pid: number }>
  createTopics?: (topics: string[], root: string) => Promise<void>
  /** Counts the messages that it has ever stored in these topics. */
  stored: (topics: Target['topics']) => Promise<number>
  /** Fails unless the newest messages can be read, and have bodies of this size. */
  readBack?: (topic: string, size: number) => Promise<void>
  /** Drops stored messages between rounds, for a server that would otherwise fill the memory. */
  trim?: (topic: string) => Promise<unknown>
}

export type StartServer = (setup: Setup) => Promise<Server>

function rocketmqServer(address: string, pid: number, grpc?: Server['grpc']): Server {
  return {
    protocol: 'rocketmq',
    address,
    pid,
    grpc,
    createTopics: (topics, root) => createTopics(address, topics, root),
    stored: (topics) => countStored(address, topics),
    readBack: (topic, size) => readNewest(address, topic, size),
  }
}

/** With `replication`, the broker has a slave. */
export function skiffmq(flush: 'async' | 'sync', replication?: Replication): StartServer {
  return async ({ root, name, profiles }) => {
    async function start(role: string, flags: string[], title = role): Promise<{ address: string; pid: number }> {
      const command = [...node(`${name} ${title}`, profiles), shippedCli(root), role, '--port', '0', '--json', ...flags]
      const program = launch(`The ${title}`, command, profiles ? 'SIGTERM' : 'SIGKILL')
      const { address } = JSON.parse(await program.line(/^\{/)) as { address: string }
      return { address, pid: program.pid }
    }
    const grpcPort = await freePorts()
    const nameServer = await start('nameserver', ['--grpc-port', String(grpcPort)])
    const flags = ['-n', nameServer.address, '--flush', flush, ...(replication ? ['--replication', replication] : [])]
    const broker = await start('broker', [...flags, '--data', newFolder()], replication && 'master')
    const slave = replication && (await start('broker', [...flags, '--data', newFolder(), '--broker-id', '1'], 'slave'))
    if (slave) await awaitLink(nameServer.address)
    const gateway = { address: `127.0.0.1:${grpcPort}`, pid: nameServer.pid }
    return { ...rocketmqServer(nameServer.address, broker.pid, () => Promise.resolve(gateway)), slavePid: slave?.pid }
  }
}

const APACHE_HEAP = { heapMiB: 2048, preTouch: true }

/** All rows share one Apache, because it takes long to start and longer to get warm. */
export const apache: StartServer = shared(async () => {
  const { nameServer, brokers } = await startApache(buildJava(), ['broker-a'], APACHE_HEAP)
  return rocketmqServer(
    nameServer,
    brokers[0]?.pid ?? 0,
    shared(() => startApacheProxy(buildJava(), nameServer)),
  )
})

/** With the stock `inSyncReplicas`, which counts the master, a SYNC_MASTER of release 5 does not wait for its slave. */
export function apacheWithSlave(replication: Replication): StartServer {
  const master = { brokerRole: 'SYNC_MASTER', inSyncReplicas: 2, totalReplicas: 2 }
  const settings: Settings[] = [replication === 'sync' ? master : {}, { brokerRole: 'SLAVE', brokerId: 1 }]
  return async () => {
    const { nameServer, brokers } = await startApache(buildJava(), ['broker-a', 'broker-a'], APACHE_HEAP, settings)
    await awaitLink(nameServer)
    return { ...rocketmqServer(nameServer, brokers[0]?.pid ?? 0), slavePid: brokers[1]?.pid }
  }
}

/** Redis is set up so that it takes no snapshots and never rewrites its log, either of which would slow it. */
export function redis(appendfsync: 'everysec' | 'always'): StartServer {
  return async () => {
    const port = await freePorts()
    const settings = {
      port,
      bind: '127.0.0.1',
      save: '',
      appendonly: 'yes',
      appendfsync,
      'auto-aof-rewrite-percentage': 0,
    }
    const flags = Object.entries(settings).flatMap(([key, value]) => [`--${key}`, String(value)])
    const program = launch('Redis', ['redis-server', ...flags])
    await program.line(/Ready to accept connections/)

    async function ask(question: (connection: Redis) => Promise<number>): Promise<number> {
      const connection = new Redis(port, '127.0.0.1')
      return question(connection).finally(() => connection.disconnect())
    }
    let trimmed = 0
    return {
      protocol: 'redis',
      address: `127.0.0.1:${port}`,
      pid: program.pid,
      stored: async ([stream]) => trimmed + (await ask((connection) => connection.xlen(stream))),
      trim: async (stream) => (trimmed += await ask((connection) => connection.xtrim(stream, 'MAXLEN', 0))),
    }
  }
}
