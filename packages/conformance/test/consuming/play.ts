import { beforeAll, describe, test } from 'vitest'
import { suiteLifetime } from '../lifetime.ts'
import { openScene } from './scene.ts'

const TEST_TIMEOUT_MS = 300_000

/**
 * Makes a test of each scenario for each of its `clients`. They run side by side, the `slow` ones first. Those that
 * are `alone` act on the whole cluster, and follow one by one.
 */
export function play(scenarios, startStage) {
  const keep = suiteLifetime()
  let stage
  beforeAll(async () => {
    stage = await startStage(keep)
  })

  function declare({ name, clients, topic, group, run }) {
    for (const client of clients) {
      test(`${client.name}: ${name}`, { timeout: TEST_TIMEOUT_MS }, async ({ onTestFinished }) => {
        const names = { topic: topic?.(client), group: group?.(client) }
        await run(await openScene(stage, client, { ...names, onFinished: onTestFinished }))
      })
    }
  }

  const together = scenarios.filter(({ alone }) => !alone).sort((a, b) => Number(!!b.slow) - Number(!!a.slow))
  const alone = scenarios.filter(({ alone }) => alone)
  if (together.length > 0) describe.concurrent('side by side', () => together.forEach(declare))
  if (alone.length > 0) describe('one by one', () => alone.forEach(declare))
}
