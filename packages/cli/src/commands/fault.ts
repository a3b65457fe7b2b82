// `skiffmq fault`. Apart from `list`, its commands are made from the table of controls in protocol/src/controls/controls.ts.
import { SkiffError } from '@skiffmq/client'
import { CONTROL_TIMEOUT_MS, ControlClient } from '@skiffmq/client/internal'
import {
  ALL_BROKER_CONTROLS,
  BROKER_CONTROLS,
  CLUSTER_CONTROLS,
  describeChaos,
  describeScope,
  describeSlaveLag,
  findSendFault,
  GROUP_CONTROLS,
  GROUP_FAULTS,
  listParameters,
  listSlaveProblems,
  NAME_SERVER_ACTIONS,
  NAME_SERVER_CONTROLS,
  Refusal,
  SLAVE_CONTROLS,
  replicaName,
  ResponseCode,
  slaveIdSchema,
  type BrokerControl,
  type BrokerState,
  type ClusterControl,
  type Control,
  type ControlParameter,
  type GroupControl,
  type GroupFaultState,
  type GroupState,
  type LostMessage,
  type UndoneReset,
  type NameServerAction,
  type Promotion,
  type SlaveControl,
  type SendFaultState,
} from '@skiffmq/protocol'
import { counted } from '@skiffmq/runtime'
import { Argument, Option, type Command } from 'commander'
import * as v from 'valibot'
import { clientFlags, connectOptions, type ClientFlags } from '../client-flags.ts'
import { addOptions, parserFor, retryDelays } from '../flags.ts'
import { closing } from '../lifetime.ts'
import { printJson, printLine, printNote, printTable, UsageError } from '../output.ts'

const LOSSES_SHOWN = 20

const numberOrText = (text: string): number | string => (/^\d+$/.test(text) ? Number(text) : text)

/** These only turn text into a value. The parameter's schema then checks it. */
const READERS: Record<ControlParameter['kind'], (text: string) => unknown> = {
  flag: () => true,
  text: (text) => text,
  number: numberOrText,
  milliseconds: numberOrText,
  'response-code': (text) => numberOrText(text.toUpperCase()),
  'delay-list': retryDelays,
}

export function faultCommand(program: Command): void {
  const fault = program.command('fault').description('break and mend a cluster that allows it')

  addCommand(fault, 'list', 'show every broker and slave with its state and faults, and the faults of groups').action(
    (flags: ClientFlags) => runAndList(flags, () => Promise.resolve()),
  )

  // The casts hold because the values have passed the schemas of that action's row.
  for (const control of ALL_BROKER_CONTROLS.filter((each) => each !== BROKER_CONTROLS.heal)) {
    addControl(fault, control, ['broker'], ({ broker, ...request }, flags) =>
      runOnBroker(flags, broker as string, request as BrokerControl),
    )
  }

  for (const control of [...Object.values(GROUP_FAULTS), GROUP_CONTROLS.rebalance]) {
    addControl(fault, control, ['group'], ({ group, ...request }, flags) =>
      runOnGroup(flags, group as string, request as GroupControl),
    )
  }
  addHeal(fault)

  const replica = fault.command('replica').description("break, mend or promote one of a broker's slaves")
  for (const control of Object.values(SLAVE_CONTROLS)) {
    addControl(replica, control, ['broker', 'id'], ({ broker, id, ...request }, flags) =>
      runOnSlave(flags, broker as string, id as string, request as SlaveControl),
    )
  }

  const actions = Object.values(NAME_SERVER_CONTROLS).map(({ name, help }) => `\n  ${name.padEnd(8)} ${help}`)
  addCommand(fault, 'nameserver', 'do this to each name server that -n names')
    .addArgument(new Argument('<action>').choices(NAME_SERVER_ACTIONS))
    .addHelpText('after', `\nActions:${actions.join('')}`)
    .action((action: NameServerAction, flags: ClientFlags) =>
      runAndList(flags, (client) =>
        Promise.all(client.nameServers.map((address) => client.controlNameServer(address, action))),
      ),
    )

  for (const control of Object.values(CLUSTER_CONTROLS)) {
    addControl(fault, control, [], (request, flags) =>
      runAndList(flags, (client) => client.controlCluster(request as ClusterControl)),
    )
  }
}

/** Brokers and groups both have a `heal`, so they share its command. */
function addHeal(fault: Command): void {
  const groupOption = new Option('--group <group>', GROUP_CONTROLS.heal.help)
  addCommand(fault, 'heal', `${BROKER_CONTROLS.heal.help}. With --group, ${GROUP_CONTROLS.heal.help}`, [groupOption])
    .argument('[broker]')
    .action((broker: string | undefined, { group, ...flags }: ClientFlags & { group?: string }) => {
      if (broker !== undefined && group === undefined)
        return runOnBroker(flags, broker, { action: 'heal' }).catch(suggestGroupFlag)
      if (broker === undefined && group !== undefined) return runOnGroup(flags, group, { action: 'heal' })
      throw new UsageError('Name either a broker or a group, as in: fault heal broker-a, or fault heal --group billing')
    })
}

function suggestGroupFlag(error: unknown): never {
  const cause = error instanceof SkiffError ? error.cause : undefined
  if (!(cause instanceof Refusal) || cause.code !== ResponseCode.QUERY_NOT_FOUND) throw error
  throw new SkiffError('REFUSED', `${cause.message} To heal a group, put --group before its name.`, { cause })
}

function addCommand(fault: Command, name: string, help: string, options: Option[] = []): Command {
  return addOptions(fault.command(name).description(help), [...options, ...clientFlags(CONTROL_TIMEOUT_MS)])
}

/** `targets` names the arguments that come before the control's own. `run` gets those and the control's, by name. */
function addControl(
  fault: Command,
  control: Control,
  targets: string[],
  run: (values: Record<string, unknown>, flags: ClientFlags) => Promise<void>,
): void {
  const options = listParameters(control.options).map(([name, parameter]) => {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
    if (parameter.kind === 'flag') return new Option(`--${flag}`, parameter.help)
    return new Option(`--${flag} <${parameter.placeholder ?? name}>`, parameter.help).argParser(createParser(parameter))
  })
  const command = addCommand(fault, control.name, control.help, options)
  for (const target of targets) command.argument(`<${target}>`)
  for (const [name, parameter] of listParameters(control.args)) {
    const { placeholder = name, schema, help } = parameter
    command.argument(v.is(schema, undefined) ? `[${placeholder}]` : `<${placeholder}>`, help, createParser(parameter))
  }

  command.action(() => {
    const values: Record<string, unknown> = { action: control.name }
    const argumentNames = [...targets, ...Object.keys(control.args)]
    for (const [index, name] of argumentNames.entries()) values[name] = command.processedArgs[index]
    for (const name of Object.keys(control.options)) values[name] = command.getOptionValue(name)
    return run(values, command.opts<ClientFlags>())
  })
}

function createParser({ kind, schema }: ControlParameter): (text: string) => unknown {
  return (text) => parserFor(schema)(READERS[kind](text))
}

async function runOnBroker(flags: ClientFlags, name: string, control: BrokerControl): Promise<void> {
  const state = await closing(new ControlClient(connectOptions(flags)), (client) => client.controlBroker(name, control))
  if (flags.json) printJson(state)
  else printBrokers([state])
}

async function runOnSlave(flags: ClientFlags, name: string, idText: string, control: SlaveControl): Promise<void> {
  const id = numberOrText(idText)
  if (!v.is(slaveIdSchema, id))
    throw new UsageError(`A slave's id is a number from 1, as in: ${control.action} ${name} 1`)
  const state = await closing(new ControlClient(connectOptions(flags)), (client) =>
    client.controlSlave(name, id, control),
  )
  if (flags.json) printJson(state)
  else printBrokers([state])
  if (state.promotion && !flags.json) printLosses(state.promotion)
}

function printLosses({ isComplete, count, messages, undoneRecalls, undoneResets }: Promotion): void {
  if (!isComplete) printLine('The old master is down. Once it is back, fault list shows what only it had.')
  else printLine(`The promotion lost ${counted(count, 'message')}.`)
  printLost(count, messages)
  printUndoneRecalls('The promotion has undone', undoneRecalls)
  printUndoneResets('The promotion has undone', undoneResets)
}

function printSetAside({ name, setAside }: BrokerState): void {
  for (const { replica, path, count, messages } of setAside.filter((each) => each.count > 0)) {
    printLine(`${replicaName(name, replica)} has set ${counted(count, 'message')} aside, in ${path}:`)
    printLost(count, messages)
  }
  for (const { replica, undoneRecalls, undoneResets } of setAside) {
    const subject = `Only ${replicaName(name, replica)} had`
    printUndoneRecalls(subject, undoneRecalls)
    printUndoneResets(subject, undoneResets)
  }
}

function printUndoneRecalls(subject: string, messages: LostMessage[] = []): void {
  if (messages.length === 0) return
  printLine(`${subject} the recall of ${counted(messages.length, 'message')}, which the master delivers when due:`)
  printLost(messages.length, messages)
}

function printUndoneResets(subject: string, resets: UndoneReset[] = []): void {
  if (resets.length === 0) return
  printLine(`${subject} ${counted(resets.length, 'offset reset')}, which you may want to repeat:`)
  const rows = resets.map(({ group, topic, queueId, offset }) => [group, topic, String(queueId), String(offset)])
  printFirstRows(['GROUP', 'TOPIC', 'QUEUE', 'OFFSET'], rows, rows.length)
}

function printLost(count: number, messages: LostMessage[]): void {
  const rows = messages.map(({ topic, id, keys }) => [topic, id, keys.join(' ')])
  printFirstRows(['TOPIC', 'ID', 'KEYS'], rows, count)
}

function printFirstRows(headings: string[], all: string[][], count: number): void {
  const rows = all.slice(0, LOSSES_SHOWN)
  if (rows.length > 0) printTable(headings, rows)
  if (count > rows.length)
    printLine(`For the other ${count - rows.length}, run skiffmq store set-aside on the replica's folder.`)
}

async function runOnGroup(flags: ClientFlags, name: string, control: GroupControl): Promise<void> {
  const state = await closing(new ControlClient(connectOptions(flags)), (client) => client.controlGroup(name, control))
  const rebalance = control.action === 'rebalance' ? state.ended.find(({ id }) => id === state.faultId) : undefined
  if (flags.json) printJson(state)
  else if (!rebalance) printGroups([state])
  else if (rebalance.hits > 0) printLine(`Rebalanced ${name}.`)
  else
    printNote(`There was nothing to rebalance: no member of ${name} is allocated queues. See skiffmq explain ${name}.`)
}

async function runAndList(flags: ClientFlags, work: (client: ControlClient) => Promise<unknown>): Promise<void> {
  const state = await closing(new ControlClient(connectOptions(flags)), (client) =>
    work(client).then(() => client.state()),
  )
  if (flags.json) {
    printJson(state)
    return
  }
  printBrokers(state.brokers)
  if (state.groups.length > 0) printGroups(state.groups)
  for (const broker of state.brokers) printSetAside(broker)
  for (const { name, ended } of [...state.brokers, ...state.groups])
    if (ended.length > 0) printLine(`Ended for ${name}: ${ended.map(describeEnded).join('; ')}`)
  if (state.chaos) printLine(describeChaos(state.chaos))
  if (state.nameServer !== 'up') printLine(`The name server is ${state.nameServer}.`)
}

function printBrokers(brokers: BrokerState[]): void {
  const rows = brokers.flatMap(({ name, address, state, routed, partitioned, faults, replicas }) => {
    const all = [...(partitioned ? ['partition'] : []), ...faults.map(describeFault)]
    const slaves = replicas.map((slave) => {
      const problems = listSlaveProblems(slave, state).filter((problem) => problem !== 'stalled')
      const facts = [...new Set([slave.state, ...problems]), describeSlaveLag(slave, state)].join(', ')
      const fault = slave.stalled ? 'stall' : 'none'
      return [replicaName(name, slave.id), slave.address, facts, slave.routed ? 'yes' : 'no', fault]
    })
    return [[name, address, state, routed ? 'yes' : 'no', all.join('; ') || 'none'], ...slaves]
  })
  printTable(['BROKER', 'ADDRESS', 'STATE', 'ROUTED', 'FAULTS'], rows)
}

function printGroups(groups: GroupState[]): void {
  const rows = groups.map(({ name, faults }) => [name, faults.map(describeFault).join('; ') || 'none'])
  printTable(['GROUP', 'FAULTS'], rows)
}

function describeEnded(fault: SendFaultState | GroupFaultState): string {
  return describeFault({ ...fault, times: undefined }) + (fault.hits === 0 ? ', no hits' : '')
}

/** Gives text such as `slow 5 ms on orders, 1 hit, 2 more`. */
function describeFault(fault: SendFaultState | GroupFaultState): string {
  const values: Record<string, unknown> = { ...fault }
  const args = listParameters(findSendFault(fault)?.args ?? {}).map(
    ([name, { kind }]) => String(values[name]) + (kind === 'milliseconds' ? ' ms' : ''),
  )
  const hits = fault.hits === 0 ? '' : `, ${counted(fault.hits, 'hit')}`
  return [fault.action, ...args].join(' ') + describeScope(fault) + hits + (fault.times ? `, ${fault.times} more` : '')
}
