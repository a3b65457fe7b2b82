// The commands that each run one server. `up` runs a whole cluster.
import { nameServerAddresses } from '@skiffmq/client/internal'
import { BROKER_ID_MAX, BROKER_PORT, DEFAULT_CLUSTER, GRPC_PORT, NAME_SERVER_PORT } from '@skiffmq/protocol'
import type { Command, Option } from 'commander'
import { applyConf } from '../broker-conf.ts'
import { addOptions, nameServerFlag, setting, wholeNumber } from '../flags.ts'
import { closing, untilAborted } from '../lifetime.ts'
import { printJson, printLine } from '../output.ts'
import {
  allowFaultsFlag,
  brokerFlags,
  externalPortFlag,
  grpcFlag,
  grpcPortFor,
  proxyConfigFlag,
  ruleFlags,
  securityFlags,
  serverFlags,
  type BrokerFlags,
  type NameServerFlags,
  type ServerFlags,
} from '../server-flags.ts'
import { noteGuessedAddress, noteTemporaryData, prepareServer, warnIfOpen, type Prepared } from '../server-setup.ts'

export function nameServerCommand(program: Command): void {
  const command = program.command('nameserver').description('run a name server')
  addOptions(command, [
    ...serverFlags(NAME_SERVER_PORT),
    externalPortFlag(),
    grpcFlag(),
    ...ruleFlags(),
    proxyConfigFlag(),
    allowFaultsFlag(),
    ...securityFlags(),
  ]).action(runNameServer)
}

async function runNameServer(_: unknown, command: Command): Promise<void> {
  const { flags, rules, security, stop, logger } = await prepareServer<NameServerFlags>(command, 'refuse')
  const { startNameServerNode } = await import('@skiffmq/cluster')
  const settings = { ...flags, ...security, rules, grpcPort: grpcPortFor(flags), logger }

  await closing(startNameServerNode(settings), ({ address, externalAddress, grpcAddress }) => {
    warnIfOpen(logger, flags)
    if (flags.json) printJson({ address, externalAddress })
    else
      printLine(
        `The name server is ready at ${address}. gRPC clients use ${grpcAddress}, and browsers http://${address}`,
      )
    return untilAborted(stop)
  })
}

export interface BrokerCommandFlags extends ServerFlags, BrokerFlags {
  cluster: string
  name: string
  brokerId?: number
  nameserver?: string[]
}

export function brokerCommand(program: Command): void {
  addOptions(program.command('broker').description('run a broker'), brokerOptions())
    .hook('preAction', takeNameServerVariable)
    .action(runBroker)
}

/** NAMESRV_ADDR beats the file as other variables do, though it belongs to no flag. */
function takeNameServerVariable(command: Command): void {
  if (command.getOptionValue('nameserver') === undefined && process.env.NAMESRV_ADDR?.trim())
    command.setOptionValueWithSource('nameserver', nameServerAddresses(undefined), 'env')
}

export function brokerOptions(): Option[] {
  return [
    setting('--name <name>', 'its name in routes; only a master and its slaves share one').default('broker-a'),
    setting('--broker-id <id>', 'above 0, it is a slave of the master with that name (default: 0)').argParser(
      wholeNumber(0, BROKER_ID_MAX),
    ),
    setting('--cluster <name>', 'the cluster that it says it belongs to').default(DEFAULT_CLUSTER),
    ...ruleFlags(),
    nameServerFlag(),
    ...brokerFlags(),
    setting('--advertise <host[:port]>', 'the address that routes give to clients (default: where it listens)'),
    setting('--advertise-external <host[:port]>', "the same, for clients of a name server's --external-port"),
    ...serverFlags(BROKER_PORT),
    allowFaultsFlag(),
    ...securityFlags(),
  ]
}

async function runBroker(_: unknown, command: Command): Promise<void> {
  const conf = await applyConf(command, { isForOneBroker: true })
  const prepared = await prepareServer<BrokerCommandFlags>(command, 'sign nothing', conf)
  const { name, data, json } = prepared.flags
  const { brokerFolderIn } = await import('@skiffmq/cluster')
  await serveBroker(prepared, data && brokerFolderIn(data, 'apart from Apache'), (address) => {
    if (json) printJson({ address })
    else printLine(`${name} is ready at ${address}`)
    return untilAborted(prepared.stop)
  })
}

/** Runs a broker until `whileReady` ends. Without a folder, it uses a temporary one. */
export async function serveBroker(
  { flags, rules, namedKeys, security, logger }: Prepared<BrokerCommandFlags>,
  folder: string | undefined,
  whileReady: (address: string) => Promise<unknown>,
): Promise<void> {
  const nameServer = nameServerAddresses(flags.nameserver)
  const { startBroker } = await import('@skiffmq/broker')
  const { checkBrokerFolder, freeBuffersAtOnce, makeTemporaryFolder, recordBrokerName, removeFolder, takeOverConfig } =
    await import('@skiffmq/cluster')
  if (folder !== undefined) {
    await checkBrokerFolder(folder, flags.name)
    await takeOverConfig(folder, logger)
  }
  const data = folder ?? makeTemporaryFolder()

  try {
    await closing(
      startBroker({ ...flags, ...security, rules, namedKeys, nameServer, data, logger }),
      async ({ name, address }) => {
        if (folder === undefined) noteTemporaryData(logger, data)
        else await recordBrokerName(data, name, logger)
        noteGuessedAddress(logger, flags, address)
        warnIfOpen(logger, flags)
        await Promise.all([whileReady(address), freeBuffersAtOnce()])
      },
    )
  } finally {
    if (folder === undefined) removeFolder(data)
  }
}

export function gatewayCommand(program: Command): void {
  const command = program
    .command('gateway')
    .description("serve RocketMQ 5's gRPC for a cluster, in a process of its own")
  addOptions(command, [
    nameServerFlag(),
    ...serverFlags(GRPC_PORT),
    ...ruleFlags(),
    proxyConfigFlag(),
    ...securityFlags(),
  ]).action(runGateway)
}

async function runGateway({ nameserver }: { nameserver?: string[] }, command: Command): Promise<void> {
  const nameServer = nameServerAddresses(nameserver)
  const { flags, rules, security, stop, logger } = await prepareServer(command, 'refuse')
  const { startGatewayNode } = await import('@skiffmq/cluster')

  await closing(startGatewayNode({ ...flags, ...security, rules, nameServer, logger }), ({ address }) => {
    warnIfOpen(logger, flags)
    if (flags.json) printJson({ address })
    else printLine(`The gateway is ready at ${address}`)
    return untilAborted(stop)
  })
}
