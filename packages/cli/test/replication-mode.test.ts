import { scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { startCluster } from '../../cluster/src/kit/start-cluster.ts'
import { fileIn } from '../../cluster/test/access-files.ts'
import { runCli, startServer } from './processes.ts'

const UP = ['up', '--brokers', '1', '--port', '0']

async function modeOfUp(data, { replicas, replication, brokerConf }) {
  const flags = Object.entries({ '--replicas': replicas, '--replication': replication, '-c': brokerConf })
  const args = flags.flatMap(([flag, value]) => (value === undefined ? [] : [flag, `${value}`]))
  const { nameServer, stop } = await startServer([...UP, '--data', data, ...args])
  const { brokers } = await (await fetch(`http://${nameServer}/v1/cluster`)).json()
  await stop('SIGTERM')
  return brokers[0].replication
}

async function modeOfKit(data, options) {
  await using cluster = await startCluster({ brokers: 1, data, ...options })
  return (await cluster.broker('broker-a').state()).replication
}

const STARTS = [
  ['up', modeOfUp],
  ['the kit', modeOfKit],
]

test.each(STARTS)("%s takes a master's brokerRole for the slaves that its folder has", async (_, modeOf) => {
  const [data, brokerConf] = [scratchFolder(), fileIn(scratchFolder(), 'broker.conf', 'brokerRole=SYNC_MASTER')]
  expect(await modeOf(data, { brokerConf })).toBe('async')
  expect(await modeOf(data, { replicas: 1 })).toBe('async')
  expect(await modeOf(data, { brokerConf })).toBe('sync')
})

test.each(STARTS)('%s replicates as it last did on a folder, until it is told otherwise', async (_, modeOf) => {
  const data = scratchFolder()
  expect(await modeOf(data, { replicas: 1, replication: 'sync' })).toBe('sync')
  expect(await modeOf(data, {})).toBe('sync')
  expect(await modeOf(data, { replication: 'async' })).toBe('async')
  expect(await modeOf(data, {})).toBe('async')
})

test('a folder without slaves does not stay sync', async () => {
  const data = scratchFolder()
  expect(await modeOfKit(data, { replication: 'sync' })).toBe('sync')
  expect(await modeOfKit(data, {})).toBe('async')
})

test("a folder's slaves cannot share an advertised port with their master", async () => {
  const data = scratchFolder()
  await modeOfKit(data, { replicas: 1 })
  const { stderr } = await runCli([...UP, '--data', data, '--advertise', '127.0.0.1:1'])
  expect(stderr).toContain('Several brokers cannot share one advertised port.')
})
