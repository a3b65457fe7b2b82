import { randomBytes } from 'node:crypto'
import { createHistogram } from 'node:perf_hooks'
import type { Client } from './clients.ts'
import type { Flood, Flooded } from './jobs.ts'

/** One send that fails, fails the job. */
export async function flood(client: Client, { inFlight, size, seconds, count }: Flood): Promise<Flooded> {
  const bodies = Array.from({ length: inFlight }, () => randomBytes(size))
  const latencyNs = createHistogram()
  const startMs = performance.now()
  const endMs = startMs + seconds * 1000
  let sent = 0

  async function keepSending(body: Buffer, lane: number): Promise<void> {
    for (let beforeMs = performance.now(); beforeMs < endMs && sent < count;) {
      sent++
      await client.send(body, lane)
      const afterMs = performance.now()
      // One lane is sample enough, and spares the others the cost.
      if (lane === 0) latencyNs.record(Math.ceil((afterMs - beforeMs) * 1e6))
      beforeMs = afterMs
    }
  }
  await Promise.all(bodies.map(keepSending))
  return { acknowledged: sent, seconds: (performance.now() - startMs) / 1000, p50Us: latencyNs.percentile(50) / 1000 }
}
