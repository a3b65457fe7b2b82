import type { Queue } from '@skiffmq/protocol'
import type { Driver } from './driver.ts'
import { decodeSeen, type SeenMessage } from './seen-message.ts'

/** A refusal, and a look-up that finds nothing, reject with a `JobError`. */
export interface PeerInspector {
  /** By its unique id or its offset id. */
  findMessage(topic: string, id: string): Promise<SeenMessage>
  findMessagesByKey(topic: string, key: string): Promise<SeenMessage[]>
  searchOffset(queue: Queue, time: Date): Promise<number>
  lag(group: string): Promise<number>
  resetOffsets(group: string, topic: string, to: Date): Promise<unknown>
}

export function inspectorOf(driver: Driver): PeerInspector {
  const ask = <Result>(action: string, members: object) => driver.run<Result>('inspect', { action, ...members })
  return {
    findMessage: async (topic, key) => decodeSeen(await ask('findMessage', { topic, key })),
    findMessagesByKey: async (topic, key) =>
      (await ask<unknown[]>('findMessagesByKey', { topic, key })).map(decodeSeen),
    searchOffset: (queue, time) => ask('searchOffset', { queue, timeMs: time.getTime() }),
    lag: (group) => ask('lag', { group }),
    resetOffsets: (group, topic, to) => ask('resetOffsets', { group, topic, timeMs: to.getTime() }),
  }
}
