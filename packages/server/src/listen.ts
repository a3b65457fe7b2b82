// Binds ports: a server's own, and a broker's VIP port, which Java clients before 4.5.1 and the dashboard dial.
import { once } from 'node:events'
import { unlinkSync } from 'node:fs'
import { connect, createServer, type AddressInfo, type Server } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { errnoOf, formatAddress, messageOf, vipPortOf, type Address } from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'

const PAIR_ATTEMPTS = 100
const RELEASE_TIMEOUT_MS = 5000

/** If a broker of this user has the port as its VIP port, that broker gives it up. */
export async function listen(bind: Address, flag: string): Promise<Server> {
  try {
    if (bind.port === 0) return await bindToFreePort(bind)
    return await bindTo(bind).catch(async (error: unknown) => {
      if (errnoOf(error) !== 'EADDRINUSE') throw error
      await askToRelease(bind.port)
      return bindTo(bind)
    })
  } catch (cause) {
    throw new Error(`Cannot listen on ${formatAddress(bind)}: ${listenProblem(cause, flag)}`, { cause })
  }
}

/**
 * Binds a broker's port, and then its VIP port. Port 0 picks a free pair. With any other port, the broker goes without
 * a VIP port that is taken, and if `yields` is set, it gives the port up to a server that starts there later.
 */
export async function listenWithVip(bind: Address, yields: boolean, logger: Logger): Promise<[Server, ...Server[]]> {
  for (let attempt = 1; ; attempt++) {
    const main = await listen(bind, '--port')
    // A name would be looked up again, and meanwhile the first port would accept connections that nothing serves.
    const { address: host, port } = main.address() as AddressInfo
    const address = { host, port: vipPortOf(port) }
    const warn = (why: string): void =>
      logger.warn(
        {},
        `The VIP port ${address.port} is not served: ${why}. Java clients before 4.5.1 and the dashboard dial it. ` +
          'Move this broker to another port, or run them with -Dcom.rocketmq.sendMessageWithVIPChannel=false.',
      )
    try {
      return [main, await (yields ? bindUntilAsked(address, warn) : bindTo(address))]
    } catch (error) {
      if (bind.port === 0 && attempt < PAIR_ATTEMPTS) {
        main.close()
        continue
      }
      warn(errnoOf(error) === 'EADDRINUSE' ? 'it is taken' : messageOf(error))
      return [main]
    }
  }
}

/**
 * Linux does not hand out a port that was in use a moment ago, but it does not choose a VIP port. So free ports come from
 * one half of the numbers and their VIP ports from the other, or a broker could answer at a killed server's address.
 */
async function bindToFreePort(bind: Address): Promise<Server> {
  for (let attempt = 1; ; attempt++) {
    const server = await bindTo(bind)
    if ((server.address() as AddressInfo).port % 4 >= 2 || attempt === PAIR_ATTEMPTS) return server
    server.close()
  }
}

async function bindTo({ host, port }: Address, server = createServer()): Promise<Server> {
  await once(server.listen(port, host), 'listening')
  return server
}

/** Two brokers on ports 2 apart must both start, in either order. So the VIP port closes when its local socket is dialled. */
function bindUntilAsked(address: Address, warn: (why: string) => void): Promise<Server> {
  const server = createServer()
  const requests = createServer((request) => {
    warn('another server has started on it')
    server.close()
    requests.close()
    request.destroy()
  })
  const path = releaseSocketOf(address.port)
  try {
    if (process.platform !== 'win32') unlinkSync(path)
  } catch {
    // Only a broker that was killed leaves its socket behind.
  }
  // This comes first, so that whoever finds the port taken can ask. If it fails, the broker just keeps the port.
  requests.on('error', ignore).listen(path).unref()
  server.once('close', () => requests.close()).once('error', () => requests.close())
  return bindTo(address, server)
}

function askToRelease(port: number): Promise<unknown> {
  const request = connect(releaseSocketOf(port)).on('error', ignore).resume()
  request.setTimeout(RELEASE_TIMEOUT_MS, () => request.destroy())
  return new Promise((resolve) => request.on('close', resolve))
}

function releaseSocketOf(port: number): string {
  const name = `skiffmq.vip-${process.getuid?.() ?? 0}-${port}`
  return join(process.platform === 'win32' ? '\\\\.\\pipe' : tmpdir(), name)
}

function ignore(): void {
  // The caller goes on without the local socket.
}

function listenProblem(error: unknown, flag: string): string {
  switch (errnoOf(error)) {
    case 'EADDRINUSE':
      return `the port is taken. Stop what is using it, or choose another with ${flag} (0 picks a free one).`
    case 'EACCES':
      return `this user may not open that port. Choose one above 1023 with ${flag}.`
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
      return 'that is not an address of this machine. Check --host.'
    default:
      return messageOf(error)
  }
}
