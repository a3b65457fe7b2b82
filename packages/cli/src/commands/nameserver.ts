import { NAME_SERVER_PORT } from '@skiffmq/protocol'
import type { Command } from 'commander'
import { addOptions, serverFlags, type ServerFlags } from '../flags.ts'
import { closing, stopSignal, untilAborted } from '../lifetime.ts'
import { printJson, printLine } from '../output.ts'

export function nameServerCommand(program: Command): void {
  const command = program.command('nameserver').description('run a name server')
  addOptions(command, serverFlags(NAME_SERVER_PORT)).action(run)
}

async function run(flags: ServerFlags): Promise<void> {
  const stop = stopSignal()
  const [{ startNameServer }, { serverLog }] = await Promise.all([
    import('@skiffmq/nameserver'),
    import('../server-log.ts'),
  ])
  const logger = await serverLog(flags)

  await closing(startNameServer({ host: flags.host, port: flags.port, logger }), ({ address }) => {
    if (flags.json) printJson({ address })
    else printLine(`The name server is ready at ${address}`)
    return untilAborted(stop)
  })
}
