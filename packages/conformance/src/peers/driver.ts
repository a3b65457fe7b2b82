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

/** What a client's listener is to do with a message. */
export interface Answer {
  verdict: string
  reply?: string | undefined
}

export interface Driver {
  /** Jobs run side by side. The caller vouches for the shape of the result. */
  run<Result>(job: string, members: object): Promise<Result>
  /** Gives the name under which a job's listener puts its questions to this function, which must not reject. */
  listen(answer: (message: unknown) => Promise<Answer>): string
  /** SIGKILL. */
  kill(): Promise<void>
  close(): Promise<void>
}

type Outcome = { result: unknown } | { error: Failure }
type Line = ({ id: number } & Outcome) | { question: number; listener: string; message: unknown }

/**
 * Starts one of the programs in java/ and go/, which talk in lines of JSON. A job, `{ id, job, ... }`, gets
 * `{ id, result }` or `{ id, error }`. Their `{ question, listener, message }` gets `{ question, verdict, reply }`.
 */
export async function startDriver(name: string, command: (home: string) => Command): Promise<Driver> {
  const peer = await startPeerProcess(name, command)
  const write = (value: object) => peer.writeLine(JSON.stringify(value))
  const jobs = new Map<number, (outcome: Outcome) => void>()
  const listeners = new Map<string, (message: unknown) => Promise<Answer>>()
  let jobCount = 0

  async function readLines(): Promise<never> {
    while (true) {
      const line = JSON.parse(await peer.readLine()) as Line
      if ('id' in line) jobs.get(line.id)?.(line)
      else
        void listeners
          .get(line.listener)?.(line.message)
          .then((answer) => write({ ...answer, question: line.question }))
    }
  }
  const ended = readLines().catch((error: unknown): Outcome => ({ error: { message: String(error) } }))

  return {
    async run<Result>(job: string, members: object) {
      const id = ++jobCount
      const answered = new Promise<Outcome>((resolve) => jobs.set(id, resolve))
      const late = { error: { message: `${name} did not end the job "${job}" in ${JOB_TIMEOUT_MS} ms.` } }
      const timer = setTimeout(() => jobs.get(id)?.(late), JOB_TIMEOUT_MS)
      write({ ...members, id, job })
      const outcome = await Promise.race([answered, ended])
      clearTimeout(timer)
      jobs.delete(id)
      if ('error' in outcome) throw new JobError(outcome.error)
      return outcome.result as Result
    },
    listen(answer) {
      const listener = `listener-${listeners.size}`
      listeners.set(listener, answer)
      return listener
    },
    kill: () => peer.stop('SIGKILL'),
    async close() {
      await peer.stop('stdin')
      await peer.close()
    },
  }
}
