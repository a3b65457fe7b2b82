/** How long a broker is avoided after an attempt. */
export interface FaultTable {
  /** The row with the highest `fromMs` that the attempt's latency reaches gives the time. */
  penalties: readonly { fromMs: number; avoidMs: number }[]
  /** A failure or a refusal is penalised as this latency would be. 30000 by default. */
  failureLatencyMs?: number | undefined
}

function rows(fromMs: number[], avoidMs: number[]): FaultTable['penalties'] {
  return fromMs.map((from, row) => ({ fromMs: from, avoidMs: avoidMs[row] ?? 0 }))
}

export const FAULT_TABLES = {
  '4.x': {
    penalties: rows([50, 100, 550, 1000, 2000, 3000, 15_000], [0, 0, 30_000, 60_000, 120_000, 180_000, 600_000]),
  },
  '5.x': {
    penalties: rows([50, 100, 550, 1800, 3000, 5000, 15_000], [0, 0, 2000, 5000, 6000, 10_000, 30_000]),
    failureLatencyMs: 10_000,
  },
} satisfies Record<string, FaultTable>

export function latencyPenaltyMs({ penalties }: FaultTable, latencyMs: number): number {
  let reached: FaultTable['penalties'][number] | undefined
  for (const row of penalties) if (latencyMs >= row.fromMs && row.fromMs >= (reached?.fromMs ?? 0)) reached = row
  return reached?.avoidMs ?? 0
}

export function failurePenaltyMs(table: FaultTable): number {
  return latencyPenaltyMs(table, table.failureLatencyMs ?? 30_000)
}

export function failuresOnly(avoidMs: number): FaultTable {
  return { penalties: [{ fromMs: Infinity, avoidMs }], failureLatencyMs: Infinity }
}
