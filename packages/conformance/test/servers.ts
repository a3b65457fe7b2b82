import { startBroker } from '@skiffmq/broker'
import { makeTemporaryFolder, removeFolder } from '@skiffmq/cluster'
import { vi } from 'vitest'
import { startApacheBroker, startApacheNameServer } from '../src/peers/index.ts'
import { ourClients } from './clients.ts'

/** A skiffmq broker in this process, whose files go when it closes. */
export async function startOurBroker(options) {
  const data = makeTemporaryFolder()
  const broker = await startBroker({ data, port: 0, ...options })
  return { address: broker.address, close: () => broker.close().then(() => removeFolder(data)) }
}

/** Apache's name server and its broker-a, with our clients pointed at them. `keep` is from `suiteLifetime`. */
export async function startApacheCluster(keep) {
  const nameServer = (await keep(startApacheNameServer())).address
  const broker = await keep(startApacheBroker({ nameServer }))
  const ours = await keep(ourClients(nameServer))
  await vi.waitUntil(async () => (await ours.brokerNames()).includes('broker-a'), { timeout: 60_000 })
  return { nameServer, broker, ours }
}
