import type { Driver } from './driver.ts'

export interface BrokerEntry {
  cluster: string
  brokerName: string
  /** By broker id; 0 is the master. */
  addresses: Record<number, string>
}

export interface QueueEntry {
  brokerName: string
  readQueueNums: number
  writeQueueNums: number
  perm: number
  topicSysFlag: number
}

/** A refusal rejects with a `JobError`. */
export interface PeerAdmin {
  /** On every master. By default 4 queues, readable and writable. */
  createTopic(topic: string, options?: { queues?: number; perm?: number; order?: boolean }): Promise<void>
  deleteTopic(topic: string): Promise<void>
  topics(): Promise<string[]>
  cluster(): Promise<{ clusters: Record<string, string[]>; brokers: BrokerEntry[] }>
  route(topic: string): Promise<{ queues: QueueEntry[]; brokers: BrokerEntry[] }>
  /** Resolves to the number of topics changed, as does `addWritePerm`. */
  wipeWritePerm(brokerName: string): Promise<number>
  addWritePerm(brokerName: string): Promise<number>
  putKv(namespace: string, key: string, value: string): Promise<void>
  getKv(namespace: string, key: string): Promise<string>
  listKv(namespace: string): Promise<Record<string, string>>
  deleteKv(namespace: string, key: string): Promise<void>
}

export function adminOf(driver: Driver): PeerAdmin {
  const ask = <Result>(action: string, members = {}) => driver.run<Result>('admin', { action, ...members })
  const tell = async (action: string, members: object) => {
    await ask(action, members)
  }
  return {
    createTopic: (topic, options) => tell('createTopic', { topic, queues: 4, perm: 6, ...options }),
    deleteTopic: (topic) => tell('deleteTopic', { topic }),
    topics: () => ask('topics'),
    cluster: () => ask('cluster'),
    route: (topic) => ask('route', { topic }),
    wipeWritePerm: (brokerName) => ask('wipeWritePerm', { brokerName }),
    addWritePerm: (brokerName) => ask('addWritePerm', { brokerName }),
    putKv: (namespace, key, value) => tell('putKv', { namespace, key, value }),
    getKv: (namespace, key) => ask('getKv', { namespace, key }),
    listKv: (namespace) => ask('listKv', { namespace }),
    deleteKv: (namespace, key) => tell('deleteKv', { namespace, key }),
  }
}
