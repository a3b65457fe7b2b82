import { createRequire } from 'node:module'

/** The kit as users get it. Only the bundle has the programs that its child processes run. */
export const { startCluster, connectCluster } = createRequire(import.meta.url)('../../../dist/testing.cjs')
