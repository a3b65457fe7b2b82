import { buildGo } from './build.ts'
import { startDriver } from './driver.ts'
import { type PeerSend, produce, type ProduceOptions, type SendOutcome } from './produce-job.ts'
import { VERSIONS } from './versions.ts'

export interface GoClient extends AsyncDisposable {
  name: string
  /** By default a call starts a new producer, with no cached routes, which lives until `close`. */
  produce(sends: PeerSend[], options?: ProduceOptions): Promise<SendOutcome[]>
  admin: {
    /** Go resolves whatever code the broker answers with. */
    createTopic(topic: string, options: { brokerAddress: string; queues: number }): Promise<void>
    topics(): Promise<string[]>
  }
  close(): Promise<void>
}

/** Starts one process with the official Go client. It writes only JSON headers, and compresses only with zlib. */
export async function startGoClient({ nameServer }: { nameServer: string }): Promise<GoClient> {
  const name = `rocketmq-client-go ${VERSIONS.go}`
  const program = await buildGo()
  const driver = await startDriver(name, () => ({ program, args: [nameServer] }))
  const close = () => driver.close()
  return {
    name,
    produce: (sends, options) => produce(driver, sends, options),
    admin: {
      async createTopic(topic, options) {
        await driver.run('admin', { action: 'createTopic', topic, ...options })
      },
      topics: () => driver.run('admin', { action: 'topics' }),
    },
    close,
    [Symbol.asyncDispose]: close,
  }
}
