// The program that each broker of a local cluster runs. It ends when its parent does, however the parent ends.
import { once } from 'node:events'
import { startBroker } from '@skiffmq/broker'
import { messageOf, type Logger } from '@skiffmq/protocol'
import type { BrokerOrders, BrokerReport } from './broker-channel.ts'
import { removeFolder } from './temporary-folder.ts'

function report(message: BrokerReport): Promise<unknown> {
  // With a callback, a closed channel is not an error event.
  return new Promise((resolve) => process.send?.(message, resolve))
}

function logAt(level: keyof Logger): Logger['info'] {
  return (fields, message) => void report({ kind: 'log', level, fields, message })
}

async function main(): Promise<number> {
  // Ctrl-C reaches the whole process group, and the parent decides the order of stopping.
  process.on('SIGINT', () => undefined).on('SIGHUP', () => undefined)
  const told = Promise.race([once(process, 'disconnect'), once(process, 'SIGTERM')])
  const [{ settings, temporaryFolder }] = (await once(process, 'message')) as [BrokerOrders]
  const logger = { debug: logAt('debug'), info: logAt('info'), warn: logAt('warn'), error: logAt('error') }
  try {
    const broker = await startBroker({ ...settings, logger })
    await report({ kind: 'ready', address: broker.address, port: broker.port })
    await told
    await broker.close()
    return 0
  } catch (error) {
    await report({ kind: 'failed', problem: messageOf(error) })
    return 1
  } finally {
    if (temporaryFolder !== undefined && !process.connected) removeFolder(temporaryFolder)
  }
}

void main().then((code) => process.exit(code))
