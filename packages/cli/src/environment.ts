import { quote } from '@skiffmq/protocol'
import { UsageError } from './output.ts'

const PREFIX = 'SKIFFMQ_'
const SWITCHES = ['SKIFFMQ_JSON', 'SKIFFMQ_NO_AUTO_CREATE']

/** The variable that stands in for a flag: SKIFFMQ_PORT for --port. */
export function variableFor(longFlag: string): string {
  return PREFIX + longFlag.slice(2).toUpperCase().replaceAll('-', '_')
}

/** Commander takes any variable that is set for a yes. People write `=false`, and Compose passes unset ones as empty. */
export function settleEnvironment(env: NodeJS.ProcessEnv): void {
  for (const [name, value = ''] of Object.entries(env)) {
    if (!name.startsWith(PREFIX)) continue
    if (value.trim() === '' || (SWITCHES.includes(name) && !isYes(name, value))) Reflect.deleteProperty(env, name)
    else env[name] = value.trim()
  }
  if (env.SKIFFMQ_AUTO_CREATE && !isYes('SKIFFMQ_AUTO_CREATE', env.SKIFFMQ_AUTO_CREATE))
    env.SKIFFMQ_NO_AUTO_CREATE = 'true'
}

function isYes(name: string, value: string): boolean {
  if (/^\s*(1|true|yes|on)\s*$/i.test(value)) return true
  if (/^\s*(0|false|no|off)\s*$/i.test(value)) return false
  throw new UsageError(`${name} must be true or false, not ${quote(value)}.`)
}
