import { integer, messageOf, oneAtATime, type Logger } from '@skiffmq/protocol'
import * as v from 'valibot'
import type { CommitLog } from './commit-log.ts'
import type { Disk } from './disk.ts'
import { INDEX_FOLDER, queueIdOfFile } from './queue-index.ts'
import { Queues, type QueuesState } from './queues.ts'
import { DamagedLog, placeOf } from './segments.ts'
import { StateFile } from './state-file.ts'

/** Says that the index files hold everything before `logOffset`, so that recovery replays only what follows. */
interface Checkpoint extends QueuesState {
  logOffset: number
}

const checkpointSchema = v.object({
  logOffset: integer,
  nextId: integer,
  queues: v.array(
    v.object({ id: integer, topic: v.string(), queueId: integer, minOffset: integer, maxOffset: integer }),
  ),
})

const START: Checkpoint = { logOffset: 0, nextId: 0, queues: [] }

export class Checkpoints {
  readonly #disk: Disk
  readonly #file: StateFile<Checkpoint>
  #savedOffset = 0
  readonly #inTurn = oneAtATime()

  constructor(disk: Disk) {
    this.#disk = disk
    // Beside the indexes, so that removing that folder is all it takes to rebuild them.
    this.#file = new StateFile(disk, `${INDEX_FOLDER}/checkpoint.json`, checkpointSchema)
  }

  get savedOffset(): number {
    return this.#savedOffset
  }

  /** The queues as of the last checkpoint. Without a usable one, none: the whole log is then replayed. */
  restore(logger: Logger): Queues {
    const checkpoint = this.#loadUsable(logger)
    const { path, position } = placeOf(checkpoint.logOffset)
    if ((this.#disk.size(path) ?? 0) < position) {
      throw new DamagedLog(this.#disk, checkpoint.logOffset, 'the file ends before data that was synced to it')
    }
    this.#savedOffset = checkpoint.logOffset
    this.#removeIndexFiles(checkpoint, Infinity)
    return new Queues(this.#disk, checkpoint)
  }

  /** Takes a checkpoint, after any that is under way. */
  save(log: CommitLog, queues: Queues): Promise<void> {
    return this.#inTurn(async () => {
      const logOffset = log.endOffset
      if (logOffset === this.#savedOffset) return
      const state = await queues.sync()
      await log.sync()
      this.#file.save({ logOffset, ...state })
      this.#savedOffset = logOffset
      this.#removeIndexFiles(state, state.nextId)
    })
  }

  #loadUsable(logger: Logger): Checkpoint {
    try {
      const checkpoint = this.#file.load(logger) ?? START
      if (new Queues(this.#disk, checkpoint).isWhole()) return checkpoint
      logger.warn({}, 'An index file is missing or short; rebuilding the indexes from the log')
    } catch (error) {
      logger.warn({ problem: messageOf(error) }, 'The checkpoint is unreadable; rebuilding the indexes from the log')
    }
    // Were the rebuild cut short, the old checkpoint would vouch for files that it does not describe.
    this.#file.remove()
    return START
  }

  /** Removes the files of queues that `state` does not have, among those with an id below `idLimit`. */
  #removeIndexFiles(state: QueuesState, idLimit: number): void {
    const kept = new Set(state.queues.map(({ id }) => id))
    for (const name of this.#disk.list(INDEX_FOLDER)) {
      const id = queueIdOfFile(name)
      if (id !== undefined && id < idLimit && !kept.has(id)) this.#disk.remove(`${INDEX_FOLDER}/${name}`)
    }
  }
}
