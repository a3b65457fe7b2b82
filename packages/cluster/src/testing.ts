// The published entry `skiffmq/testing`. Every name here is a promise to users.
export type { WaitingOptions } from '@skiffmq/client'
export type { CountWaitingOptions } from '@skiffmq/client/internal'
export type {
  BrokerState,
  FaultScope,
  GroupFault,
  GroupState,
  Problem,
  HistoryEvent,
  LostMessage,
  MessageSelector,
  Promotion,
  Rejection,
  ReplicaState,
  Requirement,
  SendFault,
  SetAside,
  StoredMessage,
  UndoneReset,
  WaitingMessage,
} from '@skiffmq/protocol'
export type {
  BrokerHandle,
  Cluster,
  ConsumedOptions,
  FaultHandle,
  GroupHandle,
  MessagesOptions,
  NameServerHandle,
  ReplicaHandle,
  WaitOptions,
} from './kit/cluster.ts'
export { connectCluster } from './kit/connect-cluster.ts'
export { startCluster, type ClusterOptions } from './kit/start-cluster.ts'
