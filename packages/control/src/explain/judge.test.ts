import { expect, test } from 'vitest'
import { judge } from './judge.ts'

const member = (clientId, protocol = 'Remoting') => ({ clientId, address: '127.0.0.1:1', protocol })
const tags = (subString) => ({ expressionType: 'TAG', subString })
const sql = (subString) => ({ expressionType: 'SQL92', subString })
const sample = (rest) => ({ size: 6, matched: 0, tags: [], properties: [], propertyNames: [], ...rest })
const backlog = (state, stillMs) => ({ lag: 1, backlogs: [{ queueId: 1, offset: 7, state, stillMs }] })
const sendFault = (rest) => ({ id: 'f', hits: 0, ...rest })
const slave = (rest) => ({ id: 1, state: 'up', copying: true, stalled: false, ...rest })
const onSecond = (rest) => ({ second: { state: { state: 'up', routed: true, faults: [], ended: [], ...rest } } })
const lost = (topic) => ({ count: 1, messages: [{ topic, id: 'm' }] })
const MASTER_DOWN = onSecond({ state: 'killed', replicas: [slave()] })
const MISSING = { exists: false, queues: 0, messages: 0 }

/** Two brokers with the same facts, which are those of a healthy group unless the row says otherwise. */
function factsOf({ filter = tags('*'), state, group, topic, second, ...rest }) {
  const broker = (name) => ({
    name,
    state: { state: 'up', routed: true, partitioned: false, faults: [], ended: [], ...state },
    group: {
      ...{ exists: true, similarGroups: [], members: [member('a')], isPulled: false, isSeen: true, broadcasts: false },
      ...{ subscriptions: [], faults: [], deadLetters: 0, ...group },
    },
    topics: [
      {
        ...{ topic: 'orders', exists: true, similarTopics: [], isReadable: true, isWritable: true, queues: 1 },
        ...{ messages: 6, lag: 0, hasDelivered: false, skipped: 0, backlogs: [], ...topic },
      },
    ],
  })
  const brokers = [broker('broker-a'), { ...broker('broker-b'), ...second }]
  const filters = [{ topic: 'orders', ...filter }]
  return { group: 'billing', filters, isTimedOut: false, nameServer: 'up', brokers, ...rest }
}

test.each([
  ['all is well', {}],
  ['the topic is empty', { filter: tags('paid'), topic: { messages: 0, sample: sample({ size: 0 }) } }],
  ['only one broker has the topic and the members', { second: { group: undefined, topics: [] } }],
  ['a client pulls before its next heartbeat', { group: { members: [], isPulled: true } }],
  [
    'one tag of two has messages',
    { filter: tags('paid || new'), topic: { sample: sample({ matched: 6, tags: [['new', 6]] }) } },
  ],
  [
    'a rare tag has matched before the newest messages',
    { filter: tags('paid'), topic: { messages: 5000, hasDelivered: true, sample: sample({ tags: [['new', 6]] }) } },
  ],
  ['there are as many members as queues', { group: { members: [member('a'), member('b')] } }],
  [
    'members that pop outnumber the queues',
    { group: { pops: true, members: ['a', 'a', 'b', 'c'].map((id) => member(id)) } },
  ],
  ['gRPC members outnumber the queues', { group: { members: ['a', 'b', 'c'].map((id) => member(id, 'gRPC')) } }],
  [
    'broadcasting members share an id',
    { group: { broadcasts: true, members: ['a', 'a', 'b', 'c'].map((id) => member(id)) } },
  ],
  ['a message has been held for under 3 s', { topic: backlog('pulled', 2999) }],
  ['a pull consumer is between two commits', { topic: backlog('polled', 14_999) }],
  ['a queue waits for its turn in a busy group', { topic: { ...backlog('pulled', 59_999), idleMs: 2999 } }],
  [
    'a transaction has just begun',
    { topic: { undecided: { count: 1, ageMs: 999, producerGroup: 'p', hasProducer: true } } },
  ],
  ['a fault is for another topic', { state: { faults: [sendFault({ action: 'fill-disk', topic: 'audit' })] } }],
  [
    'a fault lets the message be stored',
    { state: { faults: [sendFault({ action: 'reject', code: 10 }), sendFault({ action: 'drop-replies' })] } },
  ],
  [
    'one slave of two copies',
    onSecond({ replication: 'sync', replicas: [slave({ stalled: true }), slave({ id: 2 })] }),
  ],
  ['a slave is stalled under async', onSecond({ replication: 'async', replicas: [slave({ stalled: true })] })],
  ['another topic has lost messages', onSecond({ setAside: [lost('audit')] })],
  ['chaos is on', { state: { chaos: { seed: 7 } } }],
  ['a fault has ended', { state: { ended: [sendFault({ action: 'fill-disk', hits: 1 })] } }],
  ['an empty topic has a similar one', { topic: { messages: 0, similarTopics: [{ topic: 'Orders', messages: 1 }] } }],
])('there is no problem if %s', (_, row) => {
  expect(judge(factsOf(row))).toEqual([])
})

test.each([
  ['name-server-down', { nameServer: 'frozen' }, 'The name server is frozen'],
  ['broker-down', { brokers: [] }, 'No broker has registered'],
  [
    'broker-down',
    { second: { state: { state: 'killed', faults: [], ended: [] }, group: undefined, topics: [] } },
    'broker-b is killed',
  ],
  ['broker-down', { ...MASTER_DOWN, areSlavesRead: true }, 'billing can pull what slave 1 has copied'],
  ['broker-down', { ...MASTER_DOWN, areSlavesRead: false }, 'because slaveReadEnable is false'],
  ['broker-down', { ...MASTER_DOWN, areSlavesRead: true, group: { pops: true } }, 'read only masters'],
  [
    'no-slave',
    onSecond({ replication: 'sync', replicas: [slave({ stalled: true })] }),
    "broker-b's slave 1 is stalled",
  ],
  ['no-slave', onSecond({ replication: 'sync', replicas: [] }), 'it has no slave'],
  ['lost', onSecond({ setAside: [lost('orders'), lost('orders')] }), 'broker-b has lost 1 message of orders'],
  ['broker-down', { second: { failure: 'has not answered within 250 ms', topics: [] } }, 'broker-b has not answered'],
  [
    'fault',
    { state: { faults: [sendFault({ action: 'reject', code: 2, hits: 2 })] } },
    'reject (answers SYSTEM_BUSY) is set on broker-a and broker-b, and has hit 4 times',
  ],
  [
    'fault',
    { isTimedOut: true, state: { ended: [sendFault({ action: 'fill-disk', key: 'o-1', hits: 1 })] } },
    'with key "o-1" was set',
  ],
  [
    'fault',
    { group: { faults: [{ action: 'stall', tag: 'paid' }] }, topic: backlog('unread', 9000) },
    'stall, which holds back its messages with tag "paid"',
  ],
  [
    'no-members',
    { group: { members: [] }, topic: backlog('unread', 9000) },
    'billing has no members, and is 2 messages behind',
  ],
  [
    'no-members',
    { group: { exists: false, members: [], similarGroups: ['prod%billing'] } },
    "Did you mean prod%billing? A client's namespace",
  ],
  [
    'no-such-topic',
    { topic: { ...MISSING, similarTopics: [{ topic: 'Orders', messages: 0 }] } },
    'which no broker has. Did you mean Orders?',
  ],
  [
    'switched-off',
    { group: { refusedBy: 'consumeEnable' }, topic: backlog('unread', 9000) },
    'consumeEnable=false on broker-a and broker-b',
  ],
  ['switched-off', { topic: { isReadable: false, ...backlog('unread', 9000) } }, 'orders may not be read'],
  ['no-members', { group: { members: [], isSeen: false, subscriptions: [tags('*')] } }, '30 s to join again'],
  ['fault', { isTimedOut: true, state: { chaos: { seed: 7 } } }, 'with the seed 7'],
  ['members-disagree', { group: { disagreement: 'They differ.' } }, 'They differ.'],
  ['duplicate-client-id', { group: { members: [member('a'), member('a')] } }, 'share the client id a,'],
  [
    'filter-matches-nothing',
    { filter: tags('paid'), topic: { sample: sample({ tags: [['PAID', 6]] }) } },
    'billing subscribes to orders with tag paid; 12 messages have tag PAID.',
  ],
  [
    'filter-matches-nothing',
    {
      filter: tags('paid || new'),
      topic: {
        sample: sample({
          matched: 5,
          tags: [
            ['new', 5],
            ['Paid', 1],
          ],
        }),
      },
    },
    'with tag paid or new; 2 messages have tag Paid.',
  ],
  [
    'filter-matches-nothing',
    { filter: tags('paid,new'), topic: { sample: sample({ tags: [['paid', 6]] }) } },
    'Join tags with ||',
  ],
  [
    'filter-matches-nothing',
    { filter: tags('paid'), topic: { messages: 99, sample: sample({ tags: [['', 6]] }) } },
    'of the newest 12, 12 messages have no tag',
  ],
  [
    'filter-matches-nothing',
    { filter: tags('paid'), topic: { sample: sample({ tags: [['\x1b[2J', 6]] }) } },
    'tag "\\u001b[2J"',
  ],
  [
    'filter-matches-nothing',
    {
      filter: sql("regoin = 'eu'"),
      topic: { sample: sample({ properties: [{ name: 'regoin', values: [] }], propertyNames: ['region'] }) },
    },
    'no message has the property regoin. Did you mean region?',
  ],
  [
    'filter-matches-nothing',
    {
      filter: sql("region = 'eu'"),
      topic: { sample: sample({ properties: [{ name: 'region', values: [['EU', 6]] }] }) },
    },
    'no message passes: region is "EU".',
  ],
  [
    'filter-matches-nothing',
    { filter: sql('a ='), topic: { filterError: 'Bad SQL92 filter.' } },
    'refuses that. Bad SQL92',
  ],
  ['started-after', { topic: { skipped: 3 } }, 'skipped 6 earlier messages'],
  [
    'idle-member',
    { group: { members: ['c', 'a', 'b'].map((id) => member(id)) } },
    '3 members and orders has only 2 queues, so c gets nothing',
  ],
  [
    'queue-stuck',
    { topic: backlog('pulled', 3000) },
    'offset 7 of orders queue 1 on broker-a for 3 s, and is stuck in 1 more queue',
  ],
  ['queue-stuck', { topic: backlog('polled', 15_000) }, 'has not committed it'],
  ['queue-stuck', { topic: backlog('unread', 3000) }, 'No member has asked'],
  ['queue-stuck', { topic: { ...backlog('popped', 60_000), idleMs: 0 } }, 'has not acknowledged it'],
  [
    'retry-waiting',
    { group: { retries: { count: 2, soonestInMs: 9600 } } },
    'failed on 4 messages, and the next retry is due in 10 s',
  ],
  ['dead-letters', { group: { deadLetters: 1 } }, 'given up on 2 messages'],
  ['discarded', { group: { hasDiscarded: true } }, 'pop mode has no dead letters'],
  ['switched-off', { group: { unassigned: 'release' }, topic: backlog('unread', 9000) }, 'RocketMQ 4.9'],
  ['switched-off', { group: { unassigned: 'strategy' } }, 'AVG_BY_CIRCLE'],
  [
    'undecided',
    { topic: { undecided: { count: 1, ageMs: 1000, producerGroup: 'till', hasProducer: false } } },
    'No producer of the group till',
  ],
  [
    'delayed',
    { topic: { delayed: { count: 1, soonestInMs: 7_200_000 } } },
    '2 messages are delayed in orders, and the next is due in 2 h',
  ],
  [
    'similar-topic',
    { isTimedOut: true, topic: { messages: 0, similarTopics: [{ topic: 'Orders', messages: 1 }] } },
    'Did you mean Orders?',
  ],
])('%s is given once: %#', (problem, row, words) => {
  expect(judge(factsOf(row))).toEqual([{ problem, message: expect.stringContaining(words) }])
})

test('a count that leaves a broker out says so', () => {
  const second = { failure: 'cannot be asked', isUnsupported: true, group: undefined, topics: [] }
  expect(judge(factsOf({ group: { deadLetters: 3 }, second }))[0].message).toContain('at least 3 messages')
})
