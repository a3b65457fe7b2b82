import type { Cluster } from 'skiffmq/testing'
import { clusterTest, test } from 'skiffmq/vitest'

test('right', async ({ cluster }) => {
  await (cluster satisfies Cluster).broker('broker-a').slow(600)
})
clusterTest({ brokers: 3 })('with options', ({ cluster }) => cluster.reset())
clusterTest('127.0.0.1:9876')('with an address', ({ cluster }) => cluster.reset())

test('wrong', async ({ cluster }) => {
  // @ts-expect-error It takes a number.
  await cluster.broker('broker-a').slow('600')
})
// @ts-expect-error There is no such option.
clusterTest({ broker: 3 })
