import { expect, test } from 'vitest'
import { groupBroker } from '../../test/raw-client.ts'

const DELETIONS = {
  async topic({ call, putTopic, send }) {
    await call('deleteTopic', { topic: 'orders' })
    await putTopic('orders')
    for (const body of 'xyz') await send({ body })
  },
  group: ({ call }) => call('deleteGroup', { groupName: 'g', cleanOffset: true }),
}

test.each(Object.keys(DELETIONS))(
  'what a group had fetched is not in flight after its %s was deleted',
  async (what) => {
    const scene = await groupBroker()
    const { broker, send, member } = scene
    async function counts() {
      const metrics = await (await fetch(`http://${broker.address}/metrics`)).text()
      const count = (name) => Number(new RegExp(`_${name}_messages{topic="orders".* (\\d+)`).exec(metrics)?.[1])
      return { inFlight: count('inflight'), ready: count('ready') }
    }
    for (const body of 'abc') await send({ body })
    const one = await member('one')
    await one.pull()
    expect(await counts()).toEqual({ inFlight: 3, ready: 0 })
    await one.commit(3)

    await DELETIONS[what](scene)
    await one.join()
    expect(await counts()).toEqual({ inFlight: 0, ready: 3 })
  },
)

test('messages that a group may have missed are not reported once their topic is deleted', async () => {
  const { send, call, member, putTopic } = await groupBroker()
  const disagreement = async () => (await call('getGroupProgress', { consumerGroup: 'g' })).disagreement
  const [one, two] = [await member('one', { subString: 'a' }), await member('two', { subString: 'b' })]
  await send({ properties: { TAGS: 'a' } })
  await one.pull({ sysFlag: 0 })
  await two.call('unregisterClient', { clientID: 'two', consumerGroup: 'g' })
  expect(await disagreement()).toBeDefined()
  await call('deleteTopic', { topic: 'orders' })
  await putTopic('orders')
  expect(await disagreement()).toBeUndefined()
})
