// What a load generator is asked, in a line `{ job, order }`, and the line that it answers with. One that fails, exits.
// Node's is driver.ts, and Java's is in java/.

export const TOPIC = 'bench'
/** Of a topic, on each broker. */
export const QUEUES = 4
/** The one that faults are done to. */
export const BAD_BROKER = 'broker-a'
export const FAILED = -1

export interface Target {
  /** Java has only `rocketmq`. */
  protocol: 'rocketmq' | 'redis' | 'nats' | 'echo'
  /** For RocketMQ, the name server's. */
  address: string
  /** One of our selections, or for Java `off`, `on` or `safeguards`. Without it, the client's default. */
  selection?: string
  /** Node only, as are those below. The topics take turns. */
  topics?: string[]
  connections?: number
  compress?: boolean
  timeoutMs?: number
  /** Whether ioredis gathers the commands of one tick into one write, which by default it does not. */
  pipelined?: boolean
}

/** A closed loop, which ends after `seconds` or `count`, whichever comes first. */
export interface Flood {
  inFlight: number
  size: number
  seconds: number
  count: number
}

export interface Flooded {
  acknowledged: number
  seconds: number
  /** Node only. */
  p50Us?: number
}

/** An open loop. Send n is due n / rate seconds after `startAtMs`, and its body begins with n as an int32. */
export interface Steady {
  /** Since the epoch. */
  startAtMs: number
  rate: number
  size: number
  /** Sends with negative numbers, which come first and are not recorded. */
  leadCount: number
  count: number
}

/** Each list has an entry for every send. Times are from when the send was due. */
export interface Trace {
  /** Until the client was called: the load generator's own delay. */
  lateUs: number[]
  latencyUs: number[]
  /** Where it was acknowledged, as broker number * QUEUES + queue id, or FAILED. */
  queue: number[]
  /** 1 if any of its attempts went to BAD_BROKER. */
  triedBad: number[]
  firstError?: string
}

export interface Jobs {
  open: { order: Target; result: object }
  close: { order: object; result: object }
  flood: { order: Flood; result: Flooded }
  steady: { order: Steady; result: Trace }
  /** Java only: a new group reads this many messages, and is timed from the first to the last. */
  drain: { order: { address: string; topic: string; count: number }; result: { seconds: number } }
}
