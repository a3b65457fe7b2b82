import { rulesFor } from '@skiffmq/protocol'
import { describe, expect, test } from 'vitest'
import { groupBroker } from '../../test/raw-client.ts'

const TIMERS = {
  TIMER_DELAY_SEC: () => '2',
  TIMER_DELAY_MS: () => '1500',
  TIMER_DELIVER_MS: (wallMs) => `${wallMs + 1501}`,
}

describe.each([undefined, '5'])('like %s', (like) => {
  async function start() {
    const scene = await groupBroker({ rules: rulesFor(like, { recallMessageEnable: true }) })
    return {
      ...scene,
      sendTimer: (name, value) => scene.send({ properties: { UNIQ_KEY: 'ID', [name]: value } }),
      recall: ({ recallHandle }) => scene.call('recall', { topic: 'orders', recallHandle }),
    }
  }

  test.each(Object.keys(TIMERS))('a copy with %s that arrives after the recall is refused', async (name) => {
    const { sendTimer, recall, clock } = await start()
    const value = TIMERS[name](clock.wallMs())
    await recall(await sendTimer(name, value))
    await clock.advance(1200)
    await expect(sendTimer(name, value)).rejects.toThrow('recalled')
  })

  test('a recalled message can be sent again for another delivery time', async () => {
    const { sendTimer, recall, bodies, clock } = await start()
    await recall(await sendTimer('TIMER_DELIVER_MS', `${clock.wallMs() + 1000}`))
    await sendTimer('TIMER_DELIVER_MS', `${clock.wallMs() + 3000}`)
    await clock.advance(4000)
    await expect.poll(bodies).toEqual(['x'])
  })

  test('a recall that was too late keeps no message out', async () => {
    const { sendTimer, recall, bodies, clock } = await start()
    const sent = await sendTimer('TIMER_DELAY_SEC', '1')
    await clock.advance(2000)
    await expect.poll(bodies).toEqual(['x'])
    await expect(recall(sent)).rejects.toThrow('too late')
    await sendTimer('TIMER_DELAY_SEC', '1')
    await clock.advance(2000)
    await expect.poll(bodies).toEqual(['x', 'x'])
  })
})
