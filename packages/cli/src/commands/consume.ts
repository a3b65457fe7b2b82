import { Inspector } from '@skiffmq/client/internal'
import { bodyToText, messageToJson, type StoredMessage } from '@skiffmq/protocol'
import { Option, type Command } from 'commander'
import { addOptions, clientFlags, connectOptions, wholeNumber, type ClientFlags } from '../flags.ts'
import { closing, stopSignal } from '../lifetime.ts'
import { printable, printPaced, UsageError } from '../output.ts'

interface Flags extends ClientFlags {
  from: 'earliest' | 'latest'
  follow?: boolean
  count?: number
  raw?: boolean
}

const PROBLEMS_REMEMBERED_MAX = 100

export function consumeCommand(program: Command): void {
  const command = program.command('consume').description("print a topic's messages, oldest first").argument('<topic>')
  addOptions(command, [
    new Option('--from <where>', 'latest implies --follow').choices(['earliest', 'latest']).default('earliest'),
    new Option('-f, --follow', 'wait for more, until stopped'),
    new Option('--count <count>', 'stop after this many').argParser(wholeNumber(1, Number.MAX_SAFE_INTEGER)),
    new Option('--raw', 'write only the bodies, byte for byte, with nothing between them').conflicts('json'),
    ...clientFlags(),
  ]).action(run)
}

async function run(topic: string, flags: Flags): Promise<void> {
  if (flags.raw && process.stdout.isTTY)
    throw new UsageError('--raw is for a file or a pipe. Redirect it, or leave it out.')
  const problems = new Set<string>()
  function onProblem({ message }: Error): void {
    if (!problems.has(message)) console.error(`skiffmq: still trying. ${printable(message)}`)
    if (problems.size >= PROBLEMS_REMEMBERED_MAX) problems.clear()
    problems.add(message)
  }
  const options = { from: flags.from, follow: flags.follow ?? flags.from === 'latest', signal: stopSignal(), onProblem }

  await closing(new Inspector(connectOptions(flags)), async (inspector) => {
    let left = flags.count ?? Infinity
    for await (const message of inspector.read(topic, options)) {
      const output = flags.raw
        ? message.body
        : `${printable(flags.json ? JSON.stringify(messageToJson(message)) : asText(message))}\n`
      if (!(await printPaced(output)) || --left === 0) return
    }
  })
}

function asText({ queue, queueOffset, tag, keys, body, compression }: StoredMessage): string {
  const { body: text, encoding } = bodyToText(body)
  const labels = [
    tag && `tag=${tag}`,
    keys.length > 0 && `keys=${keys.join(',')}`,
    compression,
    encoding !== 'utf8' && encoding,
  ]
  const shown = labels.filter((label) => typeof label === 'string').join(' ')
  return `${queue.brokerName} queue ${queue.queueId} offset ${queueOffset}${shown && ` [${shown}]`}  ${text}`
}
