export type { BrokerProcess } from './broker-process.ts'
export { startLocalCluster, type LocalCluster } from './local-cluster.ts'
export { startNameServerNode } from './name-server-node.ts'
export { makeTemporaryFolder, removeFolder } from './temporary-folder.ts'
