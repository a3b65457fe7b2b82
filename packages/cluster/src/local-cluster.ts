import { join } from 'node:path'
import type { BrokerSettings } from '@skiffmq/broker'
import { Admin } from '@skiffmq/client'
import { startNameServer } from '@skiffmq/nameserver'
import { BROKER_PORT, silentLogger, type Logger } from '@skiffmq/protocol'
import { BrokerProcess } from './broker-process.ts'
import { makeTemporaryFolder, removeFolder } from './temporary-folder.ts'

const BROKER_PORT_STEP = 10

export interface LocalClusterOptions extends Omit<BrokerSettings, 'name' | 'data' | 'nameServer' | 'port'> {
  /** Up to 26: they are named by letter. */
  brokers: number
  /** The name server's. 0 picks free ports for the brokers too. */
  port?: number | undefined
  /** The first broker's. Each further one takes the tenth after. */
  brokerPort?: number | undefined
  /** Each broker keeps a folder of its name in it. Without it, a temporary one is used and removed. */
  data?: string | undefined
  topics?: readonly { name: string; queues?: number | undefined }[] | undefined
  logger?: Logger | undefined
}

export interface LocalCluster extends AsyncDisposable {
  nameServer: string
  brokers: BrokerProcess[]
  data: string
  close(): Promise<void>
}

/** A name server in this process, and a child process for each broker. Resolves once a send would work. */
export async function startLocalCluster(options: LocalClusterOptions): Promise<LocalCluster> {
  const {
    brokers: count,
    port,
    brokerPort = port === 0 ? 0 : BROKER_PORT,
    topics = [],
    logger = silentLogger,
    ...shared
  } = options
  const nameServer = await startNameServer({ host: options.host, port, logger })
  const brokers: BrokerProcess[] = []
  let temporaryFolder: string | undefined

  async function close(): Promise<void> {
    await Promise.all(brokers.map((broker) => broker.close()))
    await nameServer.close()
    if (temporaryFolder !== undefined) removeFolder(temporaryFolder)
  }

  try {
    const data = options.data ?? (temporaryFolder = makeTemporaryFolder())
    const starting = Array.from({ length: count }, async (_, index) => {
      const name = `broker-${String.fromCharCode('a'.charCodeAt(0) + index)}`
      const own = { name, data: join(data, name), port: brokerPort && brokerPort + index * BROKER_PORT_STEP }
      const settings = { ...shared, ...own, nameServer: nameServer.address }
      brokers.push(await BrokerProcess.start({ settings, temporaryFolder }, logger))
    })
    // Every start must have ended before a failure is acted on, or a late one would be left running.
    await Promise.allSettled(starting)
    await Promise.all(starting)
    brokers.sort((a, b) => (a.name < b.name ? -1 : 1))
    await createTopics(nameServer.address, topics)
    return { nameServer: nameServer.address, brokers, data, close, [Symbol.asyncDispose]: close }
  } catch (error) {
    await close()
    throw error
  }
}

async function createTopics(nameServer: string, topics: NonNullable<LocalClusterOptions['topics']>): Promise<void> {
  const admin = await Admin.connect({ nameServer })
  try {
    for (const { name, queues } of topics) await admin.createTopic(name, { queues })
  } finally {
    await admin.close()
  }
}
