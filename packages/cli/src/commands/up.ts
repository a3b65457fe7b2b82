import { Socket } from 'node:net'
import type { LocalCluster, LocalClusterOptions } from '@skiffmq/cluster'
import { BROKERS_MAX, SLAVES_MAX } from '@skiffmq/cluster/layout'
import {
  chaosSeedSchema,
  consumerGroupProblem,
  describeChaos,
  MASTER_ID,
  NAME_SERVER_PORT,
  parseAddress,
  QUEUES_PER_TOPIC_MAX,
  randomChaosSeed,
  replicaName,
  topicNameProblem,
  type ChaosSeed,
} from '@skiffmq/protocol'
import { InvalidArgumentError, Option, type Command } from 'commander'
import { addOptions, parserFor, repeated, setting, splitList, wholeNumber } from '../flags.ts'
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
} from '../server-flags.ts'
import { noteGuessedAddress, noteTemporaryData, prepareServer, warnIfOpen, type Prepared } from '../server-setup.ts'
import { readJsonOptions } from '../json-options.ts'
import { closing, orEndOfInput, untilAborted } from '../lifetime.ts'
import { printJson, printLine, printTable, UsageError } from '../output.ts'

interface SeedTopic {
  name: string
  queues: number | undefined
}

interface Flags extends NameServerFlags, BrokerFlags {
  brokers?: number
  replicas?: number
  brokerPort?: number
  topic?: SeedTopic[]
  group?: { name: string }[]
  metadata?: string[]
  /** It is true if the flag is given without a seed. */
  chaos?: ChaosSeed | true
  options?: string
  untilStdinCloses?: boolean
}

const FLAGS_BESIDE_OPTIONS = ['--options', '--json', '--log-level', '--until-stdin-closes']

export function upCommand(program: Command): void {
  addOptions(program.command('up').description('run a whole cluster: a name server, and a process for each broker'), [
    setting('--brokers <count>', 'how many brokers (default: 2, or more if --data holds more)').argParser(
      wholeNumber(1, BROKERS_MAX),
    ),
    setting('--replicas <count>', 'how many slaves each broker has (default: 0, or as many as --data holds)').argParser(
      wholeNumber(0, SLAVES_MAX),
    ),
    setting('--topic <name[:queues]>', 'create this topic; repeat it, or split by commas').argParser(
      repeated(seedTopics),
    ),
    setting('--group <name>', 'create this consumer group; repeat it, or split by commas').argParser(
      repeated(seedGroups),
    ),
    setting(
      '--metadata <file>',
      'create the topics and groups that mqadmin exportMetadata wrote here; it may be repeated',
    ).argParser(repeated(String)),
    ...ruleFlags(),
    proxyConfigFlag(),
    ...brokerFlags(),
    setting('--advertise <host>', 'the host that routes give to clients (default: where brokers listen)'),
    setting(
      '--broker-port <port>',
      "the first broker's port; the rest go up by 10, and slaves by 1000 (default: 10911)",
    ).argParser(wholeNumber(0, 65_000)),
    ...serverFlags(NAME_SERVER_PORT),
    externalPortFlag(),
    setting('--advertise-external <host>', 'the host that routes give on that port'),
    grpcFlag(),
    allowFaultsFlag().default(true),
    setting('--no-allow-faults', 'take no controls'),
    setting('--chaos [seed]', 'keep injecting mild faults, picked by this seed (default: a random one)').argParser(
      parserFor(chaosSeedSchema),
    ),
    ...securityFlags(),
    new Option('--until-stdin-closes', 'stop when standard input ends, and so with the program that started this'),
    new Option(
      '--options <json>',
      "start on free ports with the test kit's options, and no variables; - reads a line of stdin",
    ),
  ]).action(run)
}

function seedTopics(list: string): SeedTopic[] {
  return splitList(list).map((item) => {
    const [, name = '', queues] = /^([^:]*)(?::(.*))?$/.exec(item) ?? []
    const problem = topicNameProblem(name)
    if (problem) throw new InvalidArgumentError(problem)
    return { name, queues: queues === undefined ? undefined : wholeNumber(1, QUEUES_PER_TOPIC_MAX)(queues) }
  })
}

function seedGroups(list: string): { name: string }[] {
  return splitList(list).map((name) => {
    const problem = consumerGroupProblem(name)
    if (problem) throw new InvalidArgumentError(problem)
    return { name }
  })
}

async function checkFlags(flags: Flags, command: Command): Promise<void> {
  const { hasSlaves } = await import('@skiffmq/cluster')
  const isGiven = (option: Option): boolean =>
    command.getOptionValueSource(option.attributeName()) === 'cli' &&
    option.negate === (command.getOptionValue(option.attributeName()) === false)
  const other = command.options.find((option) => isGiven(option) && !FLAGS_BESIDE_OPTIONS.includes(option.long ?? ''))
  if (flags.options !== undefined && other)
    throw new UsageError(`--options describes the whole cluster, so it cannot go with ${other.long}. Give only one.`)
  // Pipes and terminals are sockets to Node.
  if (flags.untilStdinCloses && !(process.stdin instanceof Socket))
    throw new UsageError(
      '--until-stdin-closes would stop at once, since standard input is a file or the null device. Give it a pipe, and keep that open.',
    )
  const hasPort = (address = ''): boolean => /^(\[.*\]|[^:]*):\d+$/.test(address)
  if ((flags.brokers !== 1 || hasSlaves(flags)) && (hasPort(flags.advertise) || hasPort(flags.advertiseExternal))) {
    throw new UsageError('Several brokers cannot share one advertised port. Give a host alone.')
  }
  if (flags.advertiseExternal !== undefined && flags.externalPort === undefined) {
    throw new UsageError('--advertise-external is for clients of --external-port. Add that, or use --advertise.')
  }
  if (flags.chaos !== undefined && flags.allowFaults === false)
    throw new UsageError('--chaos injects faults, so it cannot go with --no-allow-faults. Give only one.')
  const { topic: topics = [] } = flags
  const twice = topics.find(({ name, queues }) =>
    topics.some((other) => other.name === name && (other.queues ?? 0) > (queues ?? Infinity)),
  )
  if (twice) throw new UsageError(`--topic gives ${twice.name} two different numbers of queues. Give one.`)
}

async function run(given: Flags, command: Command): Promise<void> {
  await checkFlags(given, command)
  try {
    await serve(await prepareServer<Flags>(command, 'whole cluster'))
  } finally {
    // An open input would keep the process alive.
    if (given.untilStdinCloses || given.options === '-') process.stdin.destroy()
  }
}

async function serve(prepared: Prepared<Flags>): Promise<void> {
  const { flags, logger } = prepared
  const { resolveClusterOptions, startLocalCluster } = await import('@skiffmq/cluster')
  const settings =
    flags.options === undefined
      ? await settingsFromFlags(prepared)
      : await resolveClusterOptions({ ...(await readJsonOptions(flags.options, prepared.stop)), logger })
  const stop = flags.untilStdinCloses ? orEndOfInput(prepared.stop) : prepared.stop
  const cluster = await startLocalCluster({ ...settings, guardFolder: flags.untilStdinCloses, signal: stop }).catch(
    (error: unknown) => {
      // A start that was cut short on request has not failed.
      if (!stop.aborted) throw error
    },
  )
  if (!cluster) return

  await closing(cluster, () => {
    if (cluster.temporaryFolder !== undefined) noteTemporaryData(logger, cluster.temporaryFolder)
    noteGuessedAddress(logger, flags, cluster.brokers.map(({ address }) => address).join(', '))
    warnIfOpen(logger, flags)
    printReady(cluster, flags, settings)
    return untilAborted(stop)
  })
}

async function settingsFromFlags({
  flags,
  rules,
  namedKeys,
  security,
  logger,
}: Prepared<Flags>): Promise<LocalClusterOptions> {
  const { metadataFrom } = await import('@skiffmq/cluster')
  const warnings: string[] = []
  const seeds = {
    topics: flags.topic,
    groups: flags.group,
    metadata: await metadataFrom(flags.metadata ?? [], warnings),
  }
  for (const warning of warnings) logger.warn({}, warning)
  const chaos = flags.chaos === undefined ? undefined : { seed: flags.chaos === true ? randomChaosSeed() : flags.chaos }
  return { ...flags, ...security, ...seeds, chaos, rules, namedKeys, grpcPort: grpcPortFor(flags), logger }
}

function printReady(
  { nameServer, nameServers: [first = ''], externalNameServer, grpc = first, brokers }: LocalCluster,
  { json, options }: Flags,
  { chaos, ownKey }: LocalClusterOptions,
): void {
  if (json)
    return printJson({
      nameServer,
      externalNameServer,
      grpc,
      chaos,
      // A test acts as an admin, with a key that was made for this run.
      credentials: options === undefined ? undefined : ownKey,
      brokers,
    })
  const rows = brokers.flatMap(({ name, replicas = [], ...master }) =>
    [{ id: MASTER_ID, ...master }, ...replicas].map(({ id, address, pid }) => [
      replicaName(name, id),
      address,
      pid ?? process.pid,
    ]),
  )
  printTable(
    ['SERVER', 'ADDRESS', 'PID'],
    [['name server', nameServer, process.pid], ['gRPC', grpc, process.pid], ...rows],
  )
  if (externalNameServer !== undefined) {
    const { port } = parseAddress(externalNameServer)
    printLine(`Clients outside this network use port ${port}, wherever that is published.`)
  }
  if (chaos) printLine(`${describeChaos(chaos)} To repeat it, pass --chaos ${chaos.seed}.`)
  printLine(`The console is at http://${first}`)
  printLine(`Ready. Point clients at ${nameServer}. Ctrl-C stops the cluster.`)
}
