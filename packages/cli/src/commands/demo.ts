import { Producer } from '@skiffmq/client'
import { Option, type Command } from 'commander'
import { DEMO_TOPIC, Traffic } from '../demo/traffic.ts'
import { addOptions, transportFlag, wholeNumber } from '../flags.ts'
import { closing, stopSignal } from '../lifetime.ts'

interface Flags {
  rate: number
  selection: 'latency-fault' | 'round-robin'
  transport: 'tcp' | 'http'
  json?: boolean
}

export function demoCommand(program: Command): void {
  const description =
    'watch a producer steer around a killed broker; off a terminal, it plays a script and checks the result'
  addOptions(
    program.command('demo').summary('watch a producer steer around a killed broker').description(description),
    [
      new Option('--rate <count>', 'messages each second').argParser(wholeNumber(10, 10_000)).default(300),
      new Option('--selection <selection>', 'how queues are picked')
        .choices(['latency-fault', 'round-robin'])
        .default('latency-fault'),
      transportFlag(),
      new Option('--json', 'play the script, and print only its counts, as JSON'),
    ],
  ).action(run)
}

async function run({ rate, selection, transport, json = false }: Flags): Promise<void> {
  const stop = stopSignal()
  const { startLocalCluster } = await import('@skiffmq/cluster')
  const isLive = process.stdout.isTTY && process.stdin.isTTY && !json
  const play = isLive ? (await import('../demo/live.ts')).playLive : (await import('../demo/script.ts')).playScript

  await closing(startLocalCluster({ brokers: 3, port: 0, topics: [{ name: DEMO_TOPIC }] }), (cluster) =>
    closing(Producer.connect({ nameServer: cluster.nameServer, group: 'demo', selection, transport }), (producer) =>
      closing(new Traffic(producer, rate), (traffic) => play({ cluster, traffic, rate, json, stop })),
    ),
  )
}
