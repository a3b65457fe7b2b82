import type { Fault } from '@skiffmq/client'
import type { LocalCluster } from '@skiffmq/cluster'
import type { Traffic } from './traffic.ts'

/** What both forms of the demo play with. */
export interface Stage {
  cluster: LocalCluster
  traffic: Traffic
  rate: number
  json: boolean
  stop: AbortSignal
}

/** Such as "avoided: failed, 598 s left", or nothing. */
export function avoidance(fault: Fault | undefined): string {
  if (!fault?.reason) return ''
  return `avoided: ${fault.reason}, ${Math.max(0, Math.ceil((fault.untilMs - Date.now()) / 1000))} s left`
}
