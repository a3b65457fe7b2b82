import { isAbsolute, relative } from 'node:path'
import { bodyToText, messageToJson, storedMessage } from '@skiffmq/protocol'
import { silentLogger } from '@skiffmq/runtime'
import type { SetAsideMessage, Survey } from '@skiffmq/store'
import type { Command } from 'commander'
import {
  labelsOf,
  printable,
  printJson,
  printLine,
  printNote,
  printTable,
  printWithBackpressure,
  UsageError,
} from '../output.ts'

const FINDINGS_SHOWN = 50

interface Flags {
  salvage?: string
  json?: boolean
}

export function storeCommand(program: Command): void {
  const store = program.command('store').description("inspect a broker's folder")
  store
    .command('check')
    .description("read a stopped broker's whole log and report any damage; it changes nothing")
    .argument('<folder>', "a broker's --data, or with skiffmq up one of the folders in it")
    .option('--salvage <folder>', 'also copy all that is sound to this new folder')
    .option('--json', 'print JSON')
    .action(check)
  store
    .command('set-aside')
    .description('print the messages that only this replica had when it began to follow another master')
    .argument('<folder>', "a broker's --data, or with skiffmq up one of the folders in it")
    .option('--json', 'print one JSON object for each message')
    .action(printSetAside)
}

/** Finds the folder that a broker with this `--data` uses. */
async function findFolder(data: string): Promise<string> {
  const { brokerFolderIn, isBrokerFolder } = await import('@skiffmq/cluster')
  const folder = brokerFolderIn(data, 'apart from Apache')
  if (isBrokerFolder(folder)) return folder
  throw new UsageError(`${data} has no format.json. Give a broker's folder, such as DATA/broker-a.`)
}

/** It takes no lock, since a running broker does not change what it has set aside. */
async function printSetAside(data: string, { json }: Flags): Promise<void> {
  const folder = await findFolder(data)
  const { listSetAside, LocalDisk, readSetAside, readUndoneRecalls, readUndoneResets } = await import('@skiffmq/store')
  const disk = new LocalDisk(folder, { readOnly: true })
  try {
    const records = listSetAside(disk)
    if (records.length === 0) printNote('No messages are set aside in this folder.')
    for (const setAside of records) {
      const at = new Date(setAside.atMs).toISOString()
      if (!json) printLine(`Set aside at ${at}. Messages: ${setAside.messages}.`)
      for (const message of readSetAside(disk, setAside)) {
        if (message.isCopy) continue
        const line = json ? JSON.stringify(toJson(message, at)) : toLine(message)
        if (!(await printWithBackpressure(`${printable(line)}\n`))) return
      }
      // These are not to be sent again, so they stay out of the JSON.
      const print = json ? printNote : printLine
      for (const message of readUndoneRecalls(disk, setAside))
        print(printable(`The master lacks the recall of: ${toLine(message)}`))
      for (const { group, topic, queueId, offset } of readUndoneResets(disk, setAside))
        print(printable(`The master lacks the reset of ${group} to: ${topic} queue ${queueId} offset ${offset}`))
    }
  } finally {
    disk.close()
  }
}

function toLine({ record, queueOffset, wait }: SetAsideMessage): string {
  const message = storedMessage(record, '')
  const { body, encoding } = bodyToText(message.body)
  const place = wait
    ? wait.kind === 'delay'
      ? 'delayed'
      : 'undecided'
    : `queue ${record.queueId} offset ${queueOffset}`
  return `${message.topic} ${place} ${message.messageId}${labelsOf(message, encoding)}  ${body}`
}

function toJson({ record, queueId, queueOffset, wait }: SetAsideMessage, setAsideAt: string): object {
  return {
    ...messageToJson(storedMessage(record, '')),
    queue: undefined,
    queueId,
    queueOffset,
    waited: wait?.kind,
    setAsideAt,
  }
}

async function check(data: string, { salvage: target, json }: Flags): Promise<void> {
  const folder = await findFolder(data)
  if (target !== undefined && isWithin(folder, target))
    throw new UsageError(`${target} lies in the folder that is checked, which is to stay as it is. Choose another.`)
  const { LocalDisk, salvage, survey } = await import('@skiffmq/store')
  const [disk, copy] = [
    new LocalDisk(folder, { readOnly: true }),
    target === undefined ? undefined : new LocalDisk(target),
  ]
  try {
    for (const each of [disk, copy]) each?.lock(silentLogger)
    const found = survey(disk)
    const isSound = found.findings.every(({ kind }) => kind === 'unfinished')
    if (copy) await salvage(disk, found, copy)
    if (json) printJson({ sound: isSound, ...found, salvagedTo: target })
    else print(found, isSound, target)
    if (!isSound && !copy) throw new Error('The log is damaged. Add --salvage NEW_FOLDER to copy the rest of it.')
  } finally {
    for (const each of [disk, copy]) each?.close()
  }
}

function isWithin(folder: string, path: string): boolean {
  const relativePath = relative(folder, path)
  return !/^\.\.($|[\\/])/.test(relativePath) && !isAbsolute(relativePath)
}

function print({ format, segments, messages, findings }: Survey, isSound: boolean, target: string | undefined): void {
  printLine(`Format ${format}. Segments: ${segments}. Sound messages: ${messages}.`)
  const rows = findings
    .slice(0, FINDINGS_SHOWN)
    .map(({ path, position, bytes, problem }) => [path, position, bytes, problem])
  if (rows.length > 0) printTable(['FILE', 'AT BYTE', 'BYTES', 'PROBLEM'], rows)
  if (findings.length > rows.length) printLine(`--json lists all ${findings.length}.`)
  if (isSound) printLine('There is no damage.')
  if (target !== undefined)
    printLine(`All that is sound is now in ${target}. Start the broker with that as its --data.`)
}
