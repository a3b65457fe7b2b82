// `mqnamesrv`, `mqbroker` and `mqproxy`: our servers, with RocketMQ's arguments, defaults and ready lines.
import { existsSync } from 'node:fs'
import { hostname } from 'node:os'
import { nameServerAddresses } from '@skiffmq/client/internal'
import { GRPC_PORT, NAME_SERVER_PORT, quote } from '@skiffmq/protocol'
import { Option, type Command } from 'commander'
import { applyConf, type AppliedConf } from '../broker-conf.ts'
import { brokerOptions, serveBroker, type BrokerCommandFlags } from '../commands/servers.ts'
import { addOptions, nameServerFlag, portNumber, setting } from '../flags.ts'
import { closing, untilAborted } from '../lifetime.ts'
import { printLine } from '../output.ts'
import {
  allowFaultsFlag,
  externalPortFlag,
  proxyConfigFlag,
  ruleFlags,
  securityFlags,
  serverFlags,
  type NameServerFlags,
  type ServerFlags,
} from '../server-flags.ts'
import { prepareServer, warnIfOpen, type Prepared } from '../server-setup.ts'
import { appendToLog, becomeOwnerOf, inRocketMqHome, inUserHome, javaProperty } from './rocketmq-home.ts'

const PROXY_REMOTING_PORT = 8080

/** These are RocketMQ's names for our flags. */
const FLAG_NAMES = new Map([
  ['--namesrvAddr', '-n'],
  ['--configFile', '-c'],
  ['--brokerConfigPath', '-c'],
  ['-bc', '-c'],
  ['--proxyConfigPath', '--proxy-config'],
  ['-pc', '--proxy-config'],
  ['-pm', '--proxyMode'],
])

interface ProxyFlags extends Omit<ServerFlags, 'port'> {
  nameserver?: string[]
  grpcPort: number
  remotingPort: number
}

/** Adds the three commands, and returns the arguments that run the one named `script`. */
export function addServers(program: Command, script: string, given: string[]): string[] {
  const { env } = process
  const givenEnv = { ...env }
  delete env.SKIFFMQ_DEFAULT_EXTERNAL_PORT
  delete env.SKIFFMQ_DEFAULT_ADVERTISE_EXTERNAL
  Object.assign(env, { SKIFFMQ_DEFAULT_LIKE: '5', SKIFFMQ_DEFAULT_DATA: inUserHome('store') })

  const add = (name: string, options: Option[]): Command =>
    addOptions(program.command(name).allowExcessArguments(), options)
  const common = (port: number): Option[] => [...serverFlags(port), ...ruleFlags(), ...securityFlags()]
  add('mqnamesrv', [...common(NAME_SERVER_PORT), externalPortFlag(), allowFaultsFlag()]).action(runNameServer)
  add('mqbroker', [...brokerOptions(), ...proxyOptions(), new Option('--enable-proxy', 'run the proxy too')]).action(
    (_, command: Command) => runBroker(command, givenEnv),
  )
  const withoutPort = common(GRPC_PORT).filter(({ long }) => long !== '--port')
  add('mqproxy', [nameServerFlag(), ...withoutPort, ...proxyOptions()]).action(async (_, command: Command) => {
    const prepared = await prepare<ServerFlags & ProxyFlags>(command, 'refuse', await applyFiles(command))
    warnIfOpen(prepared.logger, prepared.flags)
    await serveProxy(prepared)
  })

  const args = given.map((arg) => FLAG_NAMES.get(arg) ?? arg)
  const isLocalProxy = script === 'mqproxy' && /(^| )--proxyMode local\b/i.test(args.join(' '))
  return isLocalProxy ? ['mqbroker', '--enable-proxy', ...args] : [script, ...args]
}

function proxyOptions(): Option[] {
  return [
    proxyConfigFlag(),
    new Option('--proxyMode <mode>', 'local: with a broker inside'),
    setting('--grpc-port <port>', "the proxy's port for gRPC").argParser(portNumber).default(GRPC_PORT),
    setting('--remoting-port <port>', "the proxy's port for routes").argParser(portNumber).default(PROXY_REMOTING_PORT),
  ]
}

/** Reads the files that the flags name, and those that RocketMQ finds in its home. */
async function applyFiles(command: Command): Promise<AppliedConf> {
  const isForOneBroker = command.name() === 'mqbroker'
  const isForProxy = !isForOneBroker || command.getOptionValue('enableProxy') === true
  const setIfPresent = (flag: string, path: string): void => {
    if (existsSync(inRocketMqHome(path))) command.setOptionValueWithSource(flag, inRocketMqHome(path), 'config')
  }
  if (isForProxy && command.getOptionValue('proxyConfig') === undefined)
    setIfPresent('proxyConfig', 'conf/rmq-proxy.json')
  setIfPresent('homeAclFile', 'conf/plain_acl.yml')
  const conf = await applyConf(command, { isForOneBroker, isForProxy })
  // In RocketMQ a file beats this property and NAMESRV_ADDR, so they are applied last.
  const property = javaProperty('rocketmq.namesrv.addr')?.trim() || undefined
  if (command.getOptionValue('nameserver') === undefined)
    command.setOptionValueWithSource('nameserver', nameServerAddresses(property), 'config')
  return conf
}

async function prepare<Flags extends ServerFlags>(
  ...[command, withoutAdmin, conf]: Parameters<typeof prepareServer>
): Promise<Prepared<Flags>> {
  const prepared = await prepareServer<Flags>(command, withoutAdmin, conf)
  if (command.args.length > 0) {
    const words = command.args.map(quote).join(', ')
    prepared.logger.warn({}, `As in RocketMQ, these arguments have no effect: ${words}. Put keys in the file of -c.`)
  }
  return prepared
}

async function runNameServer(_: unknown, command: Command): Promise<void> {
  // A name server's file gives its address with the keys that a broker's does.
  const conf = await applyConf(command, { isForOneBroker: true })
  const { flags, rules, security, stop, logger } = await prepare<NameServerFlags>(command, 'refuse', conf)
  const { startNameServerNode } = await import('@skiffmq/cluster')
  // It opens no port for gRPC, since a proxy in the same container needs 8081.
  await closing(startNameServerNode({ ...flags, ...security, rules, logger }), ({ address }) => {
    warnIfOpen(logger, flags)
    announce('namesrv', `The Name Server boot success. serializeType=JSON, address ${address}`)
    return untilAborted(stop)
  })
}

async function runBroker(command: Command, givenEnv: NodeJS.ProcessEnv): Promise<void> {
  const conf = await applyFiles(command)
  const { brokerFolderIn, ownerOf } = await import('@skiffmq/cluster')
  const store = String(command.getOptionValue('data'))
  const folder = brokerFolderIn(store, 'always apart')
  becomeOwnerOf(folder, givenEnv)
  // RocketMQ takes the host's name, which a new container on the same volume does not keep.
  if (command.getOptionValueSource('name') === 'default')
    command.setOptionValueWithSource('name', (await ownerOf(folder)) || hostname(), 'config')

  type Flags = BrokerCommandFlags & ProxyFlags & { enableProxy?: boolean }
  const withoutAdmin = command.getOptionValue('enableProxy') ? 'make a key' : 'sign nothing'
  const prepared = await prepare<Flags>(command, withoutAdmin, conf)
  const { flags, stop } = prepared
  await serveBroker(prepared, folder, (address) => {
    const nameServers = nameServerAddresses(flags.nameserver).join(';')
    announce(
      'broker',
      `The broker[${flags.name}, ${address}] boot success. serializeType=JSON and name server is ${nameServers}`,
    )
    return flags.enableProxy ? serveProxy(prepared) : untilAborted(stop)
  })
}

async function serveProxy({ flags, rules, security, stop, logger }: Prepared<ServerFlags & ProxyFlags>): Promise<void> {
  const { startGatewayNode } = await import('@skiffmq/cluster')
  const { host, grpcPort: port, remotingPort, nameserver: nameServer } = flags
  await closing(startGatewayNode({ ...security, host, port, remotingPort, nameServer, rules, logger }), () => {
    announce('proxy', `${new Date().toISOString()} rocketmq-proxy startup successfully`)
    return untilAborted(stop)
  })
}

function announce(log: string, line: string): void {
  appendToLog(log, line)
  printLine(line)
}
