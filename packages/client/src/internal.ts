// For skiffmq's own packages. It is not published.
export { Inspector, type BrokerStatus, type ClusterStatus, type TopicOnBroker } from './admin/inspector.ts'
export type { ReadOptions } from './admin/topic-reader.ts'
export { nameServerAddresses } from './connect-options.ts'
