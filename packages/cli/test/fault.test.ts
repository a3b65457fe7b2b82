import { scratchFolder } from '@skiffmq/runtime/testing'
import { expect, test } from 'vitest'
import { isRunning, jsonLines, runCli, startCli, startServer } from './processes.ts'

async function up(args = [], env = {}) {
  const cluster = await startServer(['up', '--port', '0', ...args], { env: { TMPDIR: scratchFolder(), ...env } })
  return { ...cluster, cli: (command) => runCli([...command.split(' '), '-n', cluster.nameServer]) }
}

test('faults are set, listed and reset', async () => {
  const { cli, brokers } = await up()
  for (const command of [
    'slow broker-a 5 --topic orders',
    'reject broker-a system_busy --times 2',
    'drop-replies broker-a',
    'partition broker-a',
    'stall audit',
    'heal --group audit',
    'duplicate billing --tag paid --key o-1 --times 1',
  ]) {
    expect((await cli(`fault ${command}`)).code).toBe(0)
  }
  expect(jsonLines(await cli('fault kill broker-b --json'))).toMatchObject([{ name: 'broker-b', state: 'killed' }])
  expect(isRunning(brokers[1].pid)).toBe(false)
  expect((await cli('fault nameserver freeze')).stdout.split('\n').slice(1)).toEqual([
    expect.stringMatching(
      /^broker-a .* up +no +partition; slow 5 ms for orders; reject SYSTEM_BUSY, 2 more; drop-replies$/,
    ),
    expect.stringMatching(/^broker-b .* killed +no +none$/),
    expect.stringMatching(/^GROUP +FAULTS$/),
    expect.stringMatching(/^audit +none$/),
    'billing  duplicate with tag "paid" and key "o-1", 1 more',
    'Ended for audit: stall, no hits',
    'The name server is frozen.',
    '',
  ])

  const well = { state: 'up', routed: true, faults: [] }
  expect(jsonLines(await cli('fault reset --json'))).toMatchObject([
    { nameServer: 'up', brokers: [well, well], groups: [] },
  ])
})

test.each([
  ['fault kill broker-z', 1, 'The brokers are: broker-a'],
  ['fault reject broker-a BUSY', 2, 'SYSTEM_BUSY'],
  ['fault heal', 2, 'either a broker or a group'],
  ['fault heal billing', 1, 'To heal a group, put --group before its name'],
  ['fault rebalance biling', 0, 'nothing to rebalance: no member of biling'],
  ['fault nameserver slow', 2, 'kill, restart, freeze, heal'],
])('%s ends with status %i', async (command, code, cause) => {
  const { cli } = await up(['--brokers', '1'])
  expect(await cli(command)).toMatchObject({ code, stderr: expect.stringContaining(cause) })
})

test.each([
  [['--no-allow-faults'], {}],
  [[], { SKIFFMQ_ALLOW_FAULTS: 'false' }],
])('up with %j and %j takes no controls', async (args, env) => {
  const { cli } = await up(['--brokers', '1', ...args], env)
  expect(await cli('fault kill broker-a')).toMatchObject({ code: 1, stderr: expect.stringContaining('--allow-faults') })
})

test('up --chaos takes a word as its seed', async () => {
  const { cli } = await up(['--brokers', '1', '--chaos', 'nightly-3fa9'])
  expect((await cli('fault list')).stdout).toContain('Chaos is on, with the seed nightly-3fa9.')
})

test('up --chaos prints its seed, and the chaos outlasts a restart and a reset', async () => {
  const { cli, chaos } = await up(['--brokers', '1', '--chaos'])
  expect((await cli('fault restart broker-a')).code).toBe(0)
  expect((await cli('fault reset')).stdout).toContain(`Chaos is on, with the seed ${chaos.seed}.`)
})

test.each([
  [['--chaos', 'off'], 'For no chaos, leave it out'],
  [['--chaos', '7', '--no-allow-faults'], 'cannot go with --no-allow-faults'],
])('up %j is refused', async (args, cause) => {
  expect(await runCli(['up', '--port', '0', ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  })
})

test('the demo can send to a running cluster, and says who is avoided and why', async () => {
  const { cli, nameServer } = await up()
  const demo = startCli(['demo', '-n', nameServer, '--rate', '50'])
  await expect.poll(() => demo.output().stdout).toMatch(/broker-a +[1-9]\d*\/s/)
  await cli('fault kill broker-a')
  await expect.poll(() => demo.output().stdout).toMatch(/broker-a +0\/s \(avoided: failed, \d+ s left\)/)
  expect(await demo.stop('SIGTERM')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ acknowledged, 0 failed\n$/),
  })
})
