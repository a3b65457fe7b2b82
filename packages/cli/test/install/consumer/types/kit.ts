import { Admin, Producer, SkiffError, type SendResult } from 'skiffmq'
import { SkiffContainer } from 'skiffmq/testcontainers'
import { connectCluster, startCluster, type Cluster, type StoredMessage } from 'skiffmq/testing'

export async function right(): Promise<[SendResult, StoredMessage[], Cluster, string]> {
  await using cluster = await startCluster({ mode: 'processes', topics: ['orders', { name: 'refunds', queues: 1 }] })
  await using producer = await Producer.connect({ nameServer: cluster.nameServer, transport: 'http' })
  await using admin = await Admin.connect({ nameServer: cluster.nameServer })
  await admin.createTopic('audit', { queues: 2 })
  await cluster.broker('broker-a').reject('SYSTEM_BUSY', { times: 1 })
  producer.on('fault', (fault) => fault.brokerName.toUpperCase())
  const container = await new SkiffContainer().withBrokers(2).withStartupTimeout(1000).start()
  return [
    await producer.send({ topic: 'orders', body: Buffer.from('x') }),
    await container.waitForMessages('orders', { where: ({ body }) => body.equals(Buffer.from('x')) }),
    await connectCluster(container.nameServer),
    container.getId(),
  ]
}

export async function wrong(producer: Producer, cluster: Cluster, error: SkiffError): Promise<boolean> {
  // @ts-expect-error A message needs a topic.
  await producer.send({ body: 'x' })
  // @ts-expect-error The second argument is internal.
  await Producer.connect({}, {})
  // @ts-expect-error There is no such mode.
  await startCluster({ mode: 'threads' })
  // @ts-expect-error There is no such code.
  await cluster.broker('broker-a').reject('TOO_BUSY')
  // @ts-expect-error It takes a number.
  new SkiffContainer().withBrokers('2')
  // @ts-expect-error There is no such code.
  return error.code === 'UNHEARD_OF'
}
