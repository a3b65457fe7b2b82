export { isBrokerFolder } from './broker-folder.ts'
export type { BrokerProcess } from './broker-process.ts'
export { confFrom, rulesFrom } from './conf/conf.ts'
export type { AuthKeys } from './conf/types.ts'
export {
  brokerFolderIn,
  checkBrokerFolder,
  hasSlaves,
  ownerOf,
  recordBrokerName,
  takeOverConfig,
} from './data-folders.ts'
export { startGatewayNode } from './gateway-node.ts'
export { resolveClusterOptions } from './kit/cluster-options.ts'
export { startLocalCluster, type LocalCluster, type LocalClusterOptions } from './local-cluster.ts'
export { startNameServerNode } from './name-server-node.ts'
export { makeTemporaryFolder, removeFolder } from './temporary-folders.ts'
export { accessFrom, applyAccess, type AppliedAccess, type WithoutAdmin } from './access/security.ts'
export { metadataFrom } from './seeds.ts'
export { freeBuffersAtOnce } from './v8-flags.ts'
