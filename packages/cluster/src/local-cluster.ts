import { setMaxListeners } from 'node:events'
import { join } from 'node:path'
import type { Broker, BrokerSettings } from '@skiffmq/broker'
import type { NameServerOptions } from '@skiffmq/nameserver'
import { BROKER_PORT } from '@skiffmq/protocol'
import { silentLogger, type Logger } from '@skiffmq/runtime'
import type { MemoryFolder } from '@skiffmq/store'
import { watchAclFile, type AclFile } from './access/acl-watcher.ts'
import { BrokerProcess } from './broker-process.ts'
import { hasSlaves, placesFor, recordBrokerName, recordReplication, replicationIn, type Place } from './data-folders.ts'
import { brokerPortAt } from './layout.ts'
import { startNameServerNode, type NameServerNode } from './name-server-node.ts'
import { seed, type Seeds } from './seeds.ts'
import { makeTemporaryFolder, removeFolder, removeFolderAtExit } from './temporary-folders.ts'

export interface LocalClusterOptions
  extends Omit<BrokerSettings, 'name' | 'brokerId' | 'roles' | 'data' | 'nameServer' | 'port' | 'acl'>, Seeds {
  /** The cluster applies this file, and its later edits. */
  aclFile?: AclFile | undefined
  /** There can be up to 26, since they are named by letter. By default there are 2, or more if `data` holds more. */
  brokers?: number | undefined
  /** How many slaves each broker has. By default it has none, or as many as `data` holds. */
  replicas?: number | undefined
  /** `processes` by default. The name servers are in this process either way. */
  mode?: 'in-process' | 'processes' | undefined
  /** All but the first take free ports. */
  nameServers?: number | undefined
  /** This is the first name server's port. With 0, the brokers pick free ports too. */
  port?: number | undefined
  externalPort?: number | undefined
  grpcPort?: NameServerOptions['grpcPort']
  /** This is the first broker's port. Each further broker adds 10, and each slave 1000. */
  brokerPort?: number | undefined
  /**
   * Each broker has a subfolder here. Without it, child processes use a temporary folder, and other brokers use memory.
   */
  data?: string | undefined
  /** Whether the temporary folder is removed even if this whole process group is killed. */
  guardFolder?: boolean | undefined
  /** It ends the start of a broker's process, which might otherwise never finish. */
  signal?: AbortSignal | undefined
  logger?: Logger | undefined
}

interface Server {
  address: string
  pid: number | undefined
}

export interface LocalCluster extends AsyncDisposable {
  nameServers: string[]
  /** This joins all the name servers into one list for a client. */
  nameServer: string
  externalNameServer: string | undefined
  grpc: string | undefined
  /** They are sorted by name. */
  brokers: (Server & { name: string; replicas?: (Server & { id: number })[] })[]
  /** They are sorted by folder. The list is empty if the brokers run in this process. */
  processes: BrokerProcess[]
  temporaryFolder: string | undefined
  close(): Promise<void>
}

/** Starts a whole cluster on this machine, and resolves once a send would work. */
export async function startLocalCluster(options: LocalClusterOptions): Promise<LocalCluster> {
  const {
    brokers: brokerCount,
    replicas,
    mode = 'processes',
    nameServers: nameServerCount = 1,
    port,
    externalPort,
    grpcPort,
    brokerPort,
    topics,
    groups,
    metadata,
    guardFolder,
    signal,
    aclFile,
    logger = silentLogger,
    ...shared
  } = options
  const { data } = options
  const places = await placesFor(data, { brokers: brokerCount, replicas })
  const keepsSlaves = data !== undefined && hasSlaves(options)
  if (keepsSlaves) shared.replication ??= await replicationIn(data)
  const { acl, credentials, stop: stopWatching } = watchAclFile(options, logger)
  const nameServers: NameServerNode[] = []
  const brokers: (Broker | BrokerProcess)[] = []
  const processes = (): BrokerProcess[] => brokers.filter((broker) => broker instanceof BrokerProcess)
  const temporaryFolder = data === undefined && mode === 'processes' ? makeTemporaryFolder() : undefined
  const endGuard = guardFolder && temporaryFolder !== undefined ? removeFolderAtExit(temporaryFolder) : undefined
  let isStarting = true
  // Every broker listens to it, and Node warns of more than ten.
  if (signal) setMaxListeners(0, signal)

  async function close(): Promise<void> {
    stopWatching()
    await Promise.all(brokers.map((broker) => broker.close()))
    await Promise.all(nameServers.map((nameServer) => nameServer.close()))
    if (temporaryFolder !== undefined) removeFolder(temporaryFolder)
    await endGuard?.()
  }

  async function startNameServers(): Promise<string[]> {
    await startAll(
      Array.from({ length: nameServerCount }, (_, index) => startNameServer(index)),
      nameServers,
    )
    return nameServers.map(({ address }) => address)
  }

  function startNameServer(index: number): Promise<NameServerNode> {
    return startNameServerNode({
      ...shared,
      acl,
      credentials,
      ...(index === 0 ? { port, externalPort, grpcPort } : { port: 0 }),
      logger,
      findSupervised: (address) => processes().find((broker) => broker.address === address),
      allNameServers: () => nameServers.map(({ address }) => address),
      whyNotReady: () => (isStarting ? 'The cluster is still starting.' : undefined),
    })
  }

  async function startOneBroker(
    { name, index, firstId, folder, roles }: Place,
    nameServer: Promise<string[]>,
  ): Promise<Broker | BrokerProcess> {
    const firstPort = brokerPort ?? (port === 0 ? 0 : BROKER_PORT)
    const parent = data ?? temporaryFolder
    const settings = {
      ...shared,
      name,
      brokerId: firstId,
      roles,
      data: join(parent ?? '', folder),
      port: brokerPortAt(index, firstPort, firstId),
    }
    if (mode === 'processes')
      return BrokerProcess.start({ settings, nameServer, aclFile, temporaryFolder }, logger, signal)
    // A process that only starts its brokers as children has no use for their code.
    const [{ startBroker }, { MemoryDisk }] = await Promise.all([import('@skiffmq/broker'), import('@skiffmq/store')])
    const memory: MemoryFolder = new Map()
    return startBroker({
      ...settings,
      nameServer: await nameServer,
      acl,
      credentials,
      logger,
      openDisk: parent === undefined ? () => new MemoryDisk(memory) : undefined,
    })
  }

  try {
    // The name servers start one turn after the forks, so that the brokers' processes load their code meanwhile.
    const listening = new Promise((resolve) => setImmediate(resolve)).then(startNameServers)
    const running = startAll(
      places.map((place) => startOneBroker(place, listening)),
      brokers,
    )
    await Promise.allSettled([listening, running])
    const addresses = await listening
    await running
    if (data !== undefined)
      await Promise.all(places.map(({ name, folder }) => recordBrokerName(join(data, folder), name, logger)))
    if (keepsSlaves && shared.replication) await recordReplication(data, shared.replication, logger)
    await Promise.all(nameServers.map((nameServer) => nameServer.learnUsers()))
    await seed({ nameServer: addresses, credentials }, { topics, groups, metadata })
    await nameServers[0]?.controls?.awaitSlaves()
    const states = (await nameServers[0]?.controls?.listBrokers()) ?? []
    isStarting = false
    return {
      nameServers: addresses,
      nameServer: addresses.join(';'),
      externalNameServer: nameServers[0]?.externalAddress,
      grpc: nameServers[0]?.grpcAddress,
      brokers: states.map(({ name, address, pid, replicas: slaves }) => ({
        name,
        address,
        pid,
        ...(slaves.length > 0 && { replicas: slaves.map(({ id, address, pid }) => ({ id, address, pid })) }),
      })),
      processes: processes(),
      temporaryFolder,
      close,
      [Symbol.asyncDispose]: close,
    }
  } catch (error) {
    await close()
    throw error
  }
}

/** Waits for every start before it throws, and adds those that succeeded to `started`, so that they can be closed. */
async function startAll<Started>(starts: Promise<Started>[], started: Started[]): Promise<void> {
  for (const result of await Promise.allSettled(starts)) if (result.status === 'fulfilled') started.push(result.value)
  await Promise.all(starts)
}
