import { administration } from './administration.ts'
import { delays } from './delays.ts'
import { filters } from './filters.ts'
import { receiving } from './receiving.ts'
import { repliesAndTraces } from './replies-and-traces.ts'
import { retries } from './retries.ts'
import { sharing } from './sharing.ts'
import { transactions } from './transactions.ts'

/** What both servers must do. Where they differ, the scenario looks at `server` and says why. */
export const SCENARIOS = [
  receiving,
  filters,
  sharing,
  retries,
  delays,
  transactions,
  repliesAndTraces,
  administration,
].flat()
