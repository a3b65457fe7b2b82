import { afterAll, beforeAll } from 'vitest'
import { startCluster } from '../src/testing.ts'
import { consumingSuite } from './consuming-suite.ts'

let cluster
beforeAll(async () => void (cluster = await startCluster({ brokers: 1, retryDelaysMs: [1] })))
afterAll(() => cluster.close())

consumingSuite(() => cluster.nameServer)
