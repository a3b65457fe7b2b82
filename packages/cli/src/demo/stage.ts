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

/** One line with each broker's sends in the last second, and why it is avoided. */
export function shares(traffic: Traffic, brokerNames: string[]): string {
  const each = brokerNames.map((name) => {
    const { perSecond, fault } = traffic.of(name)
    return `${name} ${String(perSecond).padStart(3)}/s${fault?.avoided ? ` (${avoidance(fault)})` : ''}`
  })
  return each.join('   ')
}
