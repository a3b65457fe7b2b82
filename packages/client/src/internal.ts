// For skiffmq's own packages. It is not published.
export { Inspector, type BrokerStatus, type ClusterStatus, type TopicOnBroker } from './admin/inspector.ts'
export type { ReadOptions } from './admin/topic-reader.ts'
export { loggerSchema, nameServerAddresses } from './connect-options.ts'
export { ClusterCalls } from './admin/cluster-calls.ts'
export { CONTROL_TIMEOUT_MS, ControlClient } from './admin/control-client.ts'
export { readPage, type PageRequest } from './admin/page-reader.ts'
export { checked } from './errors.ts'
