import { join } from 'node:path'
import { Producer } from '@skiffmq/client'
import { startCluster } from '@skiffmq/cluster/testing'
import { writeRecallHandle } from '@skiffmq/protocol'
import { closedAfterTest, scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { remoting } from '../../cluster/test/ways-in.ts'
import { runCli } from './processes.ts'

test('status and fault list show slaves, their lag, and what was set aside', async () => {
  const cluster = closedAfterTest(await startCluster({ brokers: 1, replicas: 1, topics: ['orders'] }))
  const printed = async (command) => (await runCli([...command.split(' '), '-n', cluster.nameServer])).stdout
  const broker = cluster.broker('broker-a')
  await broker.replica(1).stall()
  await printed('send orders lost --key o-1')
  expect(await printed('status')).toMatch(/^broker-a +\S+ +up\nbroker-a's slave 1 +\S+ +up, stalled, \d+ B behind$/m)

  await broker.replica(1).promote()
  expect((await printed('fault list')).split('\n').slice(2)).toEqual([
    expect.stringMatching(/^broker-a's slave 1 +\S+ +up, caught up +yes +none$/),
    expect.stringMatching(/^broker-a's slave 1 has set 1 message aside, in \S+:$/),
    expect.stringMatching(/^TOPIC +ID +KEYS$/),
    expect.stringMatching(/^orders +\w+ +o-1$/),
    '',
  ])

  await broker.kill()
  expect(await printed('status')).toMatch(/master is killed\nbroker-a's slave 1 +\S+ +up, lag unknown$/m)
})

test('a promotion, fault list and store set-aside name a recall and a reset that were undone', async () => {
  const data = scratchFolder()
  const cluster = closedAfterTest(await startCluster({ brokers: 1, replicas: 1, topics: ['orders'], data }))
  const { nameServer } = cluster
  const printed = async (command) => (await runCli([...command.split(' '), '-n', nameServer])).stdout
  const broker = cluster.broker('broker-a')
  const [topic, dueAtMs] = ['orders', Date.now() + 3_600_000]
  const producer = closedAfterTest(await Producer.connect({ nameServer, timeoutMs: 20_000 }))
  const { messageId } = await producer.send({ topic, body: 'recalled', keys: ['o-1'], deliverAt: new Date(dueAtMs) })
  await broker.heal()
  await broker.replica(1).stall()
  const recallHandle = writeRecallHandle({ topic, brokerName: 'broker-a', dueAtMs, messageId })
  const { call } = remoting((await broker.state()).address)
  await call('recall', { topic, recallHandle })
  await call('commitOffset', { consumerGroup: 'billing', topic, queueId: 1, commitOffset: 0 })
  await call('resetOffsets', { group: 'billing', topic, queueId: 1, offset: 0, timestamp: 0, isForce: true })

  const listing = `the recall of 1 message, which the master delivers when due:\nTOPIC +ID +KEYS\norders +${messageId} +o-1\n`
  const resets = '1 offset reset, which you may want to repeat:\nGROUP +TOPIC +QUEUE +OFFSET\nbilling +orders +1 +0\n'
  const report = (subject) => new RegExp(`${subject} ${listing}${subject} ${resets}`)
  expect(await printed('fault replica promote broker-a 1')).toMatch(report('The promotion has undone'))
  expect(await printed('fault list')).toMatch(report("Only broker-a's slave 1 had"))
  const setAside = (...flags) => runCli(['store', 'set-aside', join(data, 'broker-a'), ...flags])
  const line = expect.stringMatching(
    /The master lacks the recall of: .*o-1.*\n.*reset of billing to: orders queue 1 offset 0/,
  )
  expect(await setAside()).toMatchObject({ code: 0, stdout: line })
  expect(await setAside('--json')).toMatchObject({ code: 0, stdout: '', stderr: line })
})
