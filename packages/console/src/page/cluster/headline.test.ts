import { expect, test } from 'vitest'
import { describeNoGroups, describeNoProducers, headline } from './headline.ts'

const up = { state: 'up', routed: true, partitioned: false, takesControls: true, faults: [], perSecond: 60 }
const idle = { perSecond: 0 }
const killed = { state: 'killed', routed: false, perSecond: 0 }
const frozen = { state: 'frozen', perSecond: 0 }
const apache = { takesControls: false, perSecond: null }
const slowFault = { action: 'slow', phrase: 'is slow by 600 ms' }
const slow = { faults: [slowFault] }
const busy = { faults: [{ action: 'reject', phrase: 'answers SYSTEM_BUSY' }], perSecond: 0, refusedPerSecond: 60 }
const asFailed = { avoided: { reason: 'failed', leftMs: 600_000 } }
const asSlow = { avoided: { reason: 'slow', leftMs: 30_000 } }
const withSlave = (...problems) => ({
  slaves: [{ id: 1, state: problems[0] === 'killed' ? 'killed' : 'up', problems }],
})
const roundRobin = { demo: { selection: 'round-robin' } }
const failing = (code, isTotal = true) => ({ demo: { failing: { code, isTotal }, lastError: 'connect ECONNREFUSED' } })

/** The brokers are named a, b and c. The demo runs unless it is null, and has tried each of them. */
function situation(changes, { nameServer = 'up', demo = {}, chaos = undefined } = {}) {
  const brokers = changes.map((change, index) => {
    const broker = { ...up, slaves: [], name: 'abc'[index], ...change }
    const states = [broker.state, ...(broker.partitioned ? ['partitioned'] : [])].filter((state) => state !== 'up')
    return { ...broker, problems: [...states, ...broker.faults.map(({ phrase }) => phrase)] }
  })
  const faults = brokers.map(({ name, avoided }) => ({ brokerName: name, reason: null, leftMs: null, ...avoided }))
  return {
    nameServer,
    chaos,
    brokers,
    demo: demo && { group: 'console-demo', selection: 'latency-fault', faults, ...demo },
  }
}

// prettier-ignore
test.each([
  ['no demo', [{}, {}], { demo: null },
    'Switch the demo traffic on, then break a broker and watch where its share goes.'],
  ['no demo and no controls', [apache], { demo: null },
    'Switch the demo traffic on.'],
  ['a master down, and its slave up', [{ ...killed, ...withSlave() }, withSlave()], {},
    'a takes no sends while its master is killed, but has a slave that is up. Sends go to b.'],
  ['a master and its slave down', [{ ...killed, ...withSlave('killed') }, withSlave()], {},
    "a takes no sends while its master is killed. a's slave 1 is killed. Sends go to b."],
  ['only a slave left', [{ ...killed, ...withSlave() }], {},
    'All masters are down, so no message can be sent. A slave is up, and takes sends once it is promoted.'],
  ['a stalled slave', [withSlave('stalled')], { demo: null },
    "a's slave 1 is stalled. Switch the demo traffic on."],
  ['no demo, and a broker down', [killed, {}], { demo: null },
    'a is killed. Switch the demo traffic on.'],
  ['a demo that has just started', [idle, idle], { demo: { faults: [] } },
    'The demo traffic is on. Take a broker down or slow it, and watch.'],
  ['all is well', [{}, {}], {},
    'Sends are shared among all the brokers. Take a broker down or slow it, and watch.'],
  ['one broker', [apache], {},
    'Sends go to a.'],
  ['a kill', [{ ...killed, ...asFailed }, {}, {}], {},
    'a is killed, and the producer avoids it until it proves to be well or the countdown ends. Sends go to b and c instead.'],
  ['a kill before the demo started', [killed, {}], {},
    'a is killed, and has left the routes. Sends go to b.'],
  ['a slow broker', [{ ...slow, ...asSlow }, {}], {},
    'a is slow by 600 ms, and the producer avoids it until the countdown ends. Sends go to b instead.'],
  ['slow, under adaptive', [{ ...slow, avoided: { reason: 'slow' } }, {}], { demo: { selection: 'adaptive' } },
    'a is slow by 600 ms, and the producer gives it only a few sends. Sends go to b instead.'],
  ['slow, and not yet noticed', [slow, {}], {},
    'a is slow by 600 ms, and the producer does not avoid it. Sends are shared among all the brokers.'],
  ['slowed and healed', [asSlow, {}], {},
    'a is up, but has answered slowly, so the producer avoids it until the countdown ends. Sends go to b instead.'],
  ['slowed and killed', [{ ...killed, ...asSlow }, {}], {},
    'a is killed. It has answered slowly before, so the producer avoids it until the countdown ends. Sends go to b instead.'],
  ['all slow', [{ ...slow, ...asSlow }, { ...slow, ...asSlow }], {},
    'Every broker is slow by 600 ms. The producer has no better broker, so it tries the least bad.'],
  ['one killed and the other slow', [{ ...killed, ...asFailed }, { ...slow, ...asSlow }], {},
    'a is killed. b is slow by 600 ms. The producer has no better broker, so it tries the least bad.'],
  ['round-robin and a kill', [killed, {}], roundRobin,
    'a is killed, and has left the routes. Sends go to b.'],
  ['round-robin and a freeze', [frozen, {}], roundRobin,
    'a is frozen, but round-robin tries every broker in its route. Sends go to b.'],
  ['round-robin and refusals', [busy, busy, {}], roundRobin,
    'Each of a and b answers SYSTEM_BUSY, but round-robin tries every broker in its route. Sends go to c.'],
  ['several faults on a broker', [{ partitioned: true, routed: false, faults: [slowFault, { action: 'fill-disk', phrase: 'has a full disk' }], perSecond: 0 }, {}], {},
    'a is cut off from the name servers, is slow by 600 ms and has a full disk. Sends go to b.'],
  ['a fault for another topic', [{ faults: [{ ...slowFault, phrase: 'is slow by 600 ms for orders', topic: 'orders' }] }, {}], roundRobin,
    'a is slow by 600 ms for orders, which does not affect the demo. Sends are shared among all the brokers.'],
  ['a fault for one key', [{ faults: [{ action: 'reject', phrase: 'answers SYSTEM_BUSY with key "k"' }] }, {}], {},
    'a answers SYSTEM_BUSY with key "k", and the producer does not avoid it. Sends are shared among all the brokers.'],
  ['lost verdicts', [{ faults: [{ action: 'drop-verdicts', phrase: 'drops verdicts' }] }], {},
    'a drops verdicts, which does not affect the demo. Sends go to a.'],
  ['chaos', [asFailed, asFailed], { chaos: { seed: 4 } },
    'Every broker has failed a send. Chaos refuses some sends on purpose. The producer has no better broker, so it tries the least bad.'],
  ['all refuse', [{ ...busy, ...asFailed }, { ...busy, ...asFailed }], failing('REFUSED'),
    'Sends are failing. Every broker answers SYSTEM_BUSY.'],
  ['a topic that is gone', [idle], failing('NO_ROUTE'),
    "Sends are failing. No broker has a writable queue of the demo's topic."],
  ['a few failures', [{}], failing('TIMEOUT', false),
    'Some sends are failing. They get no answer in time.'],
  ['all down', [killed, frozen], failing('UNREACHABLE'),
    'All brokers are down, so no message can be sent or received.'],
  ['all down, and no demo', [killed], { demo: null },
    'All brokers are down, so no message can be sent or received.'],
  ['a killed name server', [{ routed: false }, { routed: false }], { nameServer: 'killed' },
    'The name server is killed, so no client learns of a change. Sends are shared among all the brokers.'],
  ['a frozen name server, and no demo', [{}], { nameServer: 'frozen', demo: null },
    'The name server is frozen, so no client learns of a change.'],
  ['a killed name server and broker', [killed, { routed: false }], { nameServer: 'killed', ...roundRobin },
    'The name server is killed, so no client learns of a change. a is killed, but round-robin tries every broker in its route. Sends go to b.'],
  ["a killed name server and Apache's broker", [{ ...apache, ...killed, state: 'unreachable' }], { nameServer: 'killed', demo: null },
    'The name server is killed, so no client learns of a change.'],
])('the headline with %s', (_, brokers, rest, expected) => {
  expect(headline(situation(brokers, rest))).toBe(expected)
})

test('the headline claims nothing once the page has lost the name server', () => {
  expect(headline(situation([{}]), true)).toMatch(/does not answer.*unknown/)
})

test.each([
  [[idle, idle], 'Nobody is sending.', 'There are none yet.'],
  [[idle, {}], 'Measuring…', 'There are none yet.'],
  [[idle, busy], 'Sends are being refused.', 'There are none yet.'],
  [[idle, frozen], 'No broker reports a send.', 'No broker reports a group.'],
  [[idle, apache], 'No broker reports a send.', 'No broker reports a group.'],
  [[killed, frozen], 'All brokers are down, so nobody can send.', 'The groups are unknown until a broker is back.'],
])('the empty columns, case %#', (brokers, producers, groups) => {
  expect([describeNoProducers(situation(brokers)), describeNoGroups(situation(brokers))]).toEqual([producers, groups])
})
