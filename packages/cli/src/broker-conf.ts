// Applies a broker.conf and an rmq-proxy.json: to the rules, and to the flags that neither the command line nor the
// environment has set.
import { keyOf, RULES, type RuleName, type Rules } from '@skiffmq/protocol'
import type { Command } from 'commander'
import { isLoopback } from './flags.ts'
import type { ServerFlags } from './server-flags.ts'

/** Says which servers a command reads the files for. */
export type ConfScope = Partial<Record<'isForOneBroker' | 'isForProxy', boolean>>

export interface AppliedConf {
  rules: Rules
  namedKeys: string[]
  warnings: string[]
}

/** Read the command's flags only after this. The warnings are for the log. */
export async function applyConf(
  command: Command,
  { isForOneBroker = false, isForProxy = false }: ConfScope = {},
): Promise<AppliedConf> {
  const { like, config, proxyConfig, autoCreate, homeAclFile } = command.opts<ServerFlags & { homeAclFile?: string }>()
  const { confFrom, hasSlaves, rulesFrom } = await import('@skiffmq/cluster')
  const files = [config ?? [], proxyConfig ?? []].flat()
  const { keys, settings, warnings, notes } = await confFrom(files, {
    like,
    hasSlaves: hasSlaves(command.opts()),
    isForOneBroker,
    isForProxy,
    homeAclFile,
  })
  for (const [flag, value] of Object.entries(settings)) {
    if ((command.getOptionValueSource(flag) ?? 'default') === 'default')
      command.setOptionValueWithSource(flag, value, 'config')
  }

  const { host, advertise = '' } = command.opts<ServerFlags>()
  if (command.getOptionValueSource('advertise') === 'config' && isLoopback(host) && !isLoopback(advertise))
    warnings.push(
      `brokerIP1 sends clients to ${advertise}, but the broker listens only on ${host}. Add --host 0.0.0.0.`,
    )
  const gateways = (Object.keys(keys) as RuleName[]).filter((name) => RULES[name].file === 'rmq-proxy.json').map(keyOf)
  if (isForOneBroker && !isForProxy && gateways.length > 0)
    warnings.push(
      `A broker serves no gRPC, so give this file to the name server or gateway too: ${gateways.join(', ')}`,
    )

  const hasPermission = (command.getOptionValueSource('permission') ?? 'default') !== 'default'
  return { ...rulesFrom(keys, { like, autoCreate, hasPermission }), warnings: [...warnings, ...notes] }
}
