import { Property, propertyIn, type MessageRecord, type RequestOf, type Rules } from '@skiffmq/protocol'
import type { Cancel, Clock } from '@skiffmq/runtime'
import type { Producers } from '../clients/producers.ts'
import type { Events } from '../events.ts'
import type { Chaos } from './chaos.ts'
import type { FaultList } from './fault-list.ts'

/** A verdict that chaos has taken counts after all if no check has decided within this time. */
const CHAOS_CHECK_WAIT_MS = 1000

/** Chaos makes up for a verdict that it has taken in these two ways. */
interface Recovery {
  check(): Promise<unknown>
  end(): Promise<unknown>
}

interface Parts {
  rules: Rules
  list: Pick<FaultList, 'take'>
  chaos: Chaos | undefined
  producers: Pick<Producers, 'inGroup'>
  events: Events
  clock: Pick<Clock, 'after'>
}

/** This is `drop-verdicts`, whether it was set or the chaos switch picks it. */
export class VerdictFaults {
  readonly #parts: Parts
  readonly #lateVerdicts = new Set<Cancel>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Says whether the commit or rollback of this half message is lost. */
  drops(record: MessageRecord, request: RequestOf<'endTransaction'>, recovery: Recovery): boolean {
    const { list, events } = this.#parts
    const fault = list.take('drop-verdicts', record.topic, [record])
    if (!fault) return this.#dropByChaos(record, request, recovery)
    events.emit('faultHit', { fault: fault.action }, { kind: 'verdict', record })
    return true
  }

  clear(): void {
    for (const cancel of this.#lateVerdicts) cancel()
    this.#lateVerdicts.clear()
  }

  /** Checks back at once. The producer may close before it answers, and its message must still arrive soon. */
  #dropByChaos(record: MessageRecord, request: RequestOf<'endTransaction'>, recovery: Recovery): boolean {
    const { rules, chaos, producers, events, clock } = this.#parts
    if (!chaos?.picks('drop-verdicts', record.topic, record) || request.fromTransactionCheck) return false
    const isImmune = propertyIn(record.properties, Property.CHECK_IMMUNITY_SECONDS) !== undefined
    const canBeChecked =
      rules.transactionCheckMax > 0 && producers.inGroup(request.producerGroup, record.topic).length > 0
    if (isImmune || !canBeChecked) return false
    events.emit('faultHit', { fault: 'drop-verdicts', seed: chaos.seed }, { kind: 'verdict', record })
    // If either fails, the message is gone, or the next regular check decides.
    recovery.check().catch(() => undefined)
    const cancel = clock.after(CHAOS_CHECK_WAIT_MS, () => {
      this.#lateVerdicts.delete(cancel)
      recovery.end().catch(() => undefined)
    })
    this.#lateVerdicts.add(cancel)
    return true
  }
}
