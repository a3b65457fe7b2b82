// The Java kit is written by hand, so this reads its source and fails when it lacks what the TypeScript kit has.
import { readFileSync } from 'node:fs'
import {
  BROKER_CONTROLS,
  CLUSTER_CONTROLS,
  clusterStateSchema,
  GROUP_CONTROLS,
  GROUP_FAULTS,
  historySchema,
  lostMessageSchema,
  NAME_SERVER_CONTROLS,
  PROBLEMS,
  promotionSchema,
  SLAVE_CONTROLS,
  replicaStateSchema,
  requirementsSchema,
  ResponseCode,
  SEND_FAULTS,
  setAsideSchema,
  undoneResetSchema,
  WAIT_REASONS,
  waitingFilterEntries,
  waitingPageSchema,
} from '@skiffmq/protocol'
import { closedAfterTest } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { startCluster } from '../src/kit/start-cluster.ts'

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
const java = (name, folder = 'main') =>
  read(`../../jvm/skiffmq-test/src/${folder}/java/dev/skiffmq/${name}.java`).replace(/\/\*\*.*?\*\//gs, '')

/** Lists a class's public methods and those of its parents, each with its parameters and its body. */
function methodsOf(name) {
  const found = java(name).matchAll(/^ {2}public [\w<>[\] ]+ (\w+)\((.*?)\) \{(.*?)^ {2}\}/gms)
  const parent = new RegExp(`class ${name} extends (\\w+)`).exec(java(name))?.[1]
  const own = [...found].map(([, method, parameters, body]) => ({ method, parameters, body }))
  return parent?.endsWith('Handle') ? [...own, ...methodsOf(parent)] : own
}
const namesIn = (name) => methodsOf(name).map(({ method }) => method)
const overloads = (name, wanted) => methodsOf(name).filter(({ method }) => method === wanted)

const TABLES = {
  BrokerHandle: { ...BROKER_CONTROLS, ...SEND_FAULTS },
  ReplicaHandle: SLAVE_CONTROLS,
  GroupHandle: { ...GROUP_FAULTS, ...GROUP_CONTROLS },
  NameServerHandle: NAME_SERVER_CONTROLS,
  SkiffCluster: CLUSTER_CONTROLS,
}
const controls = Object.entries(TABLES).flatMap(([name, table]) =>
  Object.entries(table).map(([method, control]) => [name, method, control]),
)

test.each(controls)('%s.%s sends its control with every parameter', (name, method, control) => {
  const sending = overloads(name, method).filter(({ body }) => body.includes(`"${control.path ?? control.name}"`))
  expect(sending).not.toEqual([])
  for (const { body } of sending) {
    const source = body + (body.includes('scope.json') ? java('Scope') : '')
    const sent = [...source.matchAll(/\.with\("(\w+)"/g)].map(([, member]) => member)
    expect(sent.sort()).toEqual(Object.keys({ ...control.args, ...control.options }).sort())
  }
})

test("every member of the kit's cluster and handles is a method", async () => {
  const cluster = closedAfterTest(await startCluster({ brokers: 1 }))
  const objects = {
    SkiffCluster: cluster,
    BrokerHandle: cluster.broker('broker-a'),
    ReplicaHandle: cluster.broker('broker-a').replica(1),
    GroupHandle: cluster.group('billing'),
    NameServerHandle: cluster.nameServerAt(0),
    FaultHandle: await cluster.group('billing').stall(),
  }
  for (const [name, object] of Object.entries(objects))
    for (const member of Object.keys(object)) expect(namesIn(name), name).toContain(member)
})

test("every option of the kit's questions is a parameter", () => {
  const PARAMETERS = { partial: 'Read read', count: 'int count', timeoutMs: 'Duration timeout', where: '> where' }
  for (const option of [...Object.keys(waitingFilterEntries), 'limit']) {
    expect(namesIn('WaitingFilter')).toContain(option)
    PARAMETERS[option] = 'WaitingFilter filter'
  }
  const types = read('../src/kit/cluster.ts') + read('../../client/src/admin/waiting.ts')
  function optionsOf(type) {
    if (type === 'WaitingFilter') return Object.keys(waitingFilterEntries)
    if (type === 'PartialOption') return ['partial']
    const [, parents, members] = new RegExp(`interface ${type}(?: extends (.*?))? \\{(\\}|.*?^\\})`, 'ms').exec(types)
    const own = [...members.matchAll(/^ {2}(\w+)\??:/gm)].map(([, name]) => name)
    return [...own, ...(parents?.split(', ').flatMap(optionsOf) ?? [])]
  }
  const questions = [...types.matchAll(/^ {2}(\w+)\(.*options\?: (\w+)\)/gm)]
  expect(questions.length).toBeGreaterThanOrEqual(7)
  for (const [, method, type] of questions) {
    const parameters = overloads('SkiffCluster', method).map((each) => each.parameters)
    for (const option of optionsOf(type))
      expect(parameters.join(), `${method}'s ${option}`).toContain(PARAMETERS[option] ?? option)
  }
})

const event = historySchema.entries.events.item
const requirement = requirementsSchema.entries.requirements.item
const broker = clusterStateSchema.entries.brokers.item

test.each([
  [['StoredMessage', 'WaitingMessage'], waitingPageSchema.entries.messages.item],
  [['HistoryEvent'], event],
  [['Requirement'], requirement],
  [['BrokerState'], broker],
  [['ReplicaState'], replicaStateSchema],
  [['SetAside'], setAsideSchema],
  [['Promotion'], promotionSchema],
  [['LostMessage'], lostMessageSchema],
  [['UndoneReset'], undoneResetSchema],
  [['GroupState'], clusterStateSchema.entries.groups.wrapped.item],
])('%j reads every member of its answer', (names, schema) => {
  const source = names.map((name) => java(name)).join()
  for (const member of Object.keys(schema.entries)) expect(source).toContain(`("${member}"`)
})

const faults = Object.values({ ...SEND_FAULTS, ...GROUP_FAULTS, rebalance: GROUP_CONTROLS.rebalance })

test.each([
  ['Rejection', Object.keys(ResponseCode).filter((name) => name !== 'SUCCESS')],
  ['Problem', PROBLEMS],
  ['HistoryEvent', event.entries.event.options],
  ['Requirement', requirement.entries.kind.options],
  ['BrokerState', broker.entries.state.options],
  ['WaitingMessage', WAIT_REASONS],
  ['FaultState', faults.map(({ name }) => name)],
])('the enum of %s has every word', (name, words) => {
  const constants = /enum \w+ \{(.*?)\}/s.exec(java(name))[1].match(/\w+/g)
  expect(constants).toEqual(words.map((word) => word.toUpperCase().replaceAll('-', '_')))
})

test('the JUnit tests call every control and question', () => {
  const tests = ['SkiffClusterTest', 'AttachTest', 'ReplicaTest'].map((name) => java(name, 'test')).join()
  for (const name of [...Object.keys(TABLES), 'FaultHandle', 'Scope', 'WaitingFilter'])
    expect(namesIn(name).filter((method) => !new RegExp(`[.:]${method}\\b`).test(tests))).toEqual([])
})
