// The published entry `skiffmq/vitest`. Every name here is a promise to users.
import { connectCluster, startCluster, type Cluster, type ClusterOptions } from '@skiffmq/cluster/testing'
import { test as base, type TestAPI } from 'vitest'

/**
 * Gives a `test` with a `cluster` fixture. The tests of a file share one cluster, which is reset before each, so they
 * must not run concurrently. It is started with the given options, or else is the running one at the given address.
 */
export function clusterTest(source: ClusterOptions | string = {}): TestAPI<{ cluster: Cluster }> {
  return base.extend<{ clusterOfFile: Cluster; cluster: Cluster }>({
    clusterOfFile: [
      // eslint-disable-next-line no-empty-pattern -- Vitest reads this pattern to learn what a fixture depends on.
      async ({}, use) => {
        const cluster = await (typeof source === 'string' ? connectCluster(source) : startCluster(source))
        await use(cluster).finally(() => cluster.close())
      },
      { scope: 'file' },
    ],
    cluster: async ({ clusterOfFile }, use) => {
      await clusterOfFile.reset()
      await use(clusterOfFile)
    },
  })
}

/** With two brokers in this process. */
export const test = clusterTest()
