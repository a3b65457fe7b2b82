export { checkRequest, rethrowAsRefusal, type BrokerCalls } from './broker-calls.ts'
export type { SupervisedBroker } from './broker-links.ts'
export type { ClusterControls } from './cluster-controls.ts'
export { startControlPlane } from './control-plane.ts'
