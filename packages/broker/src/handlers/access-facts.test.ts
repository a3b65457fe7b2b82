import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { encodeProperties, readOffsetMessageId, SysFlag } from '@skiffmq/protocol'
import { silentLogger } from '@skiffmq/runtime'
import { closedAfterTest, ManualClock } from '@skiffmq/runtime/testing'
import { dial, dispatcher } from '@skiffmq/remoting'
import { AccessValidator, ALL_CHECKS, superUser } from '@skiffmq/server'
import { expect, test } from 'vitest'
import { loneBroker } from '../../test/lone-broker.ts'

const keysOf = (accessKey) => ({ accessKey, secretKey: `secret-of-${accessKey}` })
const publisherTo = (topic) => ({
  ...superUser(keysOf(topic)),
  userType: 'Normal',
  policies: [{ policyType: 'Custom', entries: [{ resource: `Topic:${topic}`, actions: ['Pub'], decision: 'Allow' }] }],
})

test('a commit or rollback needs PUB on the topic of its half message, also after retention has moved that', async () => {
  const clock = new ManualClock()
  const acl = new AccessValidator([{ ...ALL_CHECKS, users: ['secret', 'public'].map(publisherTo) }])
  const { broker, data } = await loneBroker({ clock, acl, retentionMib: 1 })
  const [owner, other] = ['secret', 'public'].map((name) =>
    closedAfterTest(dial(broker.address, { clock: new ManualClock(), credentials: keysOf(name) })),
  )
  const header = { producerGroup: 'till', topic: 'secret', defaultTopic: 'TBW102', defaultTopicQueueNums: 1 }
  const usual = { ...header, queueId: 0, sysFlag: 0, bornTimestamp: 0, flag: 0, reconsumeTimes: 0, properties: '' }
  const properties = encodeProperties(new Map(Object.entries({ TRAN_MSG: 'true', PGROUP: 'till' })))
  const half = await owner.call('send', { ...usual, sysFlag: 4, properties, body: Buffer.from('x') }, 1000)
  for (let count = 0; count < 8; count++) await owner.call('send', { ...usual, body: Buffer.alloc(300_000) }, 1000)
  await clock.advance(5000)
  await expect.poll(() => readdirSync(join(data, 'log'))).not.toContain('0000000001.log')

  const { commitLogOffset } = readOffsetMessageId(half.offsetMessageId)
  const verdict = { commitLogOffset, tranStateTableOffset: 0, commitOrRollback: SysFlag.TRANSACTION_COMMIT }
  const end = (client, topic?) => client.call('endTransaction', { ...verdict, producerGroup: 'till', topic }, 1000)
  for (const topic of [undefined, 'public'])
    await expect(end(other, topic)).rejects.toMatchObject({ code: 16, message: expect.stringContaining('"secret"') })
  await end(owner)
})

test('a half message that fell due while its producer lacked PUB is checked once that is granted again', async () => {
  const clock = new ManualClock()
  const rights = (policies) => [{ ...ALL_CHECKS, users: [{ ...publisherTo('secret'), policies }] }]
  const { policies } = publisherTo('secret')
  const acl = new AccessValidator(rights(policies))
  const { broker } = await loneBroker({ clock, acl })
  const checks = []
  const dispatch = dispatcher({ checkTransaction: (check) => void checks.push(check) }, silentLogger)
  const owner = closedAfterTest(
    dial(broker.address, { clock: new ManualClock(), credentials: keysOf('secret'), dispatch }),
  )
  const header = { producerGroup: 'till', topic: 'secret', defaultTopic: 'TBW102', defaultTopicQueueNums: 1 }
  const usual = { ...header, queueId: 0, sysFlag: 4, bornTimestamp: 0, flag: 0, reconsumeTimes: 0 }
  const properties = encodeProperties(new Map(Object.entries({ TRAN_MSG: 'true', PGROUP: 'till' })))
  await owner.call('send', { ...usual, properties, body: Buffer.from('x') }, 1000)

  acl.update(rights([]))
  await clock.advance(10_000)
  expect(checks).toEqual([])
  acl.update(rights(policies))
  await clock.advance(1000)
  await expect.poll(() => checks).toHaveLength(1)
})
