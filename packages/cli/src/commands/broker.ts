import { nameServerAddresses } from '@skiffmq/client/internal'
import { BROKER_PORT } from '@skiffmq/protocol'
import type { Command } from 'commander'
import {
  addOptions,
  allowFaultsFlag,
  brokerFlags,
  nameServerFlag,
  serverFlags,
  setting,
  type BrokerFlags,
  type ServerFlags,
} from '../flags.ts'
import { closing, stopSignal, untilAborted } from '../lifetime.ts'
import { printJson, printLine } from '../output.ts'

interface Flags extends ServerFlags, BrokerFlags {
  name: string
  nameserver?: string[]
}

export function brokerCommand(program: Command): void {
  addOptions(program.command('broker').description('run a broker'), [
    setting('--name <name>', 'its name in routes; each broker needs its own').default('broker-a'),
    nameServerFlag(),
    ...brokerFlags(),
    setting('--advertise <host[:port]>', 'the address that routes give to clients (default: where it listens)'),
    setting('--advertise-external <host[:port]>', "the same, for clients of a name server's --external-port"),
    ...serverFlags(BROKER_PORT),
    allowFaultsFlag(),
  ]).action(run)
}

async function run(flags: Flags): Promise<void> {
  const stop = stopSignal()
  const nameServer = nameServerAddresses(flags.nameserver)
  const [{ startBroker }, { makeTemporaryFolder, removeFolder }, log] = await Promise.all([
    import('@skiffmq/broker'),
    import('@skiffmq/cluster'),
    import('../server-log.ts'),
  ])
  const logger = await log.serverLog(flags)
  const data = flags.data ?? makeTemporaryFolder()

  try {
    await closing(startBroker({ ...flags, nameServer, data, logger }), ({ name, address }) => {
      if (flags.data === undefined) log.noteTemporaryData(logger, data)
      log.noteGuessedAddress(logger, flags, address)
      if (flags.json) printJson({ address })
      else printLine(`${name} is ready at ${address}`)
      return untilAborted(stop)
    })
  } finally {
    if (flags.data === undefined) removeFolder(data)
  }
}
