import { type Command, startPeerProcess } from './peer-process.ts'

const JOB_TIMEOUT_MS = 100_000

/** What an official client threw. `code` and `remark` are there when it names a response code. */
export interface Failure {
  message: string
  code?: number
  remark?: string
}

export class JobError extends Error {
  readonly code: number | undefined
  readonly remark: string | undefined

  constructor(failure: Failure) {
    super(failure.message)
    this.code = failure.code
    this.remark = failure.remark
  }
}

export interface Driver {
  /** Jobs run one after another. The caller vouches for the shape of the result. */
  run<Result>(job: string, members: object): Promise<Result>
  close(): Promise<void>
}

/** Starts one of the programs in java/ and go/, which answer each line of JSON with a line of JSON. */
export async function startDriver(name: string, command: (home: string) => Command): Promise<Driver> {
  const peer = await startPeerProcess(name, command)
  return {
    async run<Result>(job: string, members: object) {
      peer.writeLine(JSON.stringify({ job, ...members }))
      const answer = JSON.parse(await peer.readLine(JOB_TIMEOUT_MS)) as { result: Result } | { error: Failure }
      if ('error' in answer) throw new JobError(answer.error)
      return answer.result
    },
    async close() {
      await peer.stop('stdin')
      await peer.close()
    },
  }
}
