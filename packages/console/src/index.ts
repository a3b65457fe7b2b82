export type { SupervisedBroker } from './cluster-controls.ts'
export { clusterApi } from './cluster-api.ts'
