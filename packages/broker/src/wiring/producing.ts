import { Producers } from '../clients/producers.ts'
import { Recalls } from '../delay/recall.ts'
import { Scheduler } from '../delay/scheduler.ts'
import { Chaos } from '../faults/chaos.ts'
import { SendFaults } from '../faults/send-faults.ts'
import { VerdictFaults } from '../faults/verdict-faults.ts'
import { QueueLocks } from '../groups/locks.ts'
import { RetrySchedule } from '../groups/retries.ts'
import { MessageWriter } from '../put/message-writer.ts'
import type { SyncWaits } from '../replication/sync-waits.ts'
import { masterMsgCheck, slaveMsgCheck } from '../send/msg-check.ts'
import { Sender } from '../send/sender.ts'
import { Transactions } from '../transaction/transactions.ts'
import type { Base } from './base.ts'

/** The way in: sends, and the delayed and half messages that wait. */
export interface Producing {
  producers: Producers
  retries: RetrySchedule
  writer: MessageWriter
  chaos: Chaos | undefined
  faults: SendFaults
  transactions: Transactions
  scheduler: Scheduler
  recalls: Recalls
  locks: QueueLocks
  sender: Sender
}

export function buildProducing(base: Base, syncWaits: SyncWaits): Producing {
  const { options, name, identity, isSlave, rules, events, freezer } = base
  const { clock, store, topics, groups, messageClock, registrar, logger } = base

  const producers = new Producers({ events, clock })
  const retries = new RetrySchedule(options.retryDelaysMs, rules.messageDelayLevel)
  const writer = new MessageWriter({ identity, store, topics, messageClock, events, clock })
  const chaos = options.chaos && new Chaos({ seed: options.chaos.seed, sources: options.faultSources })
  const faults = new SendFaults({ name, chaos, events, clock })
  const transactions = new Transactions({
    name,
    rules,
    store,
    writer,
    producers,
    faults: new VerdictFaults({ rules, list: faults.list, chaos, producers, events, clock }),
    events,
    messageClock,
    clock,
    logger,
  })
  const scheduler = new Scheduler({ rules, store, writer, transactions, messageClock, freezer, clock, logger })
  // On a slave the messages wait for the master, whose deliveries and checks arrive in the log.
  if (isSlave) scheduler.close()
  const recalls = new Recalls({ name, rules, topics, store, events, messageClock })
  const locks = new QueueLocks({ graceMs: rules.lockGraceMs, events, clock })
  const sender = new Sender({
    identity,
    msgCheck: isSlave ? slaveMsgCheck(base) : masterMsgCheck(base),
    topics,
    groups,
    locks,
    rules,
    retries,
    recalls,
    faults,
    writer,
    syncWaits,
    registrar,
    events,
    clock,
  })
  return { producers, retries, writer, chaos, faults, transactions, scheduler, recalls, locks, sender }
}
