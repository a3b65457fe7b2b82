import { once } from 'node:events'
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import {
  addressOf,
  errnoOf,
  formatAddress,
  hostOf,
  Malformed,
  messageOf,
  type Address,
  type Clock,
  type Host,
  type Logger,
} from '@skiffmq/protocol'
import { Connection } from './connection.ts'
import type { Dispatch } from './dispatcher.ts'
import { sniff, type Protocol } from './sniff.ts'

export const DEFAULT_HOST = '127.0.0.1'
/** How long a socket may stay open before its first bytes. RocketMQ closes idle ones after as long. */
const FIRST_BYTES_TIMEOUT_MS = 120_000

/** Who is asking, over whichever protocol. */
export interface Caller {
  host: Host
  /** It came in through a port that is published outside the network. */
  isExternal: boolean
}

export interface RemotingCaller extends Caller {
  connection: Connection
}

export interface HttpServer {
  accept(socket: Socket, caller: Caller): void
  close(): Promise<void>
}

export interface Service {
  dispatch: Dispatch<RemotingCaller>
  /** Called on the first HTTP request, so that a server which gets none never loads the code for it. */
  loadHttp(): Promise<HttpServer>
  isExternal?: boolean
}

interface Surroundings {
  clock: Clock
  logger: Logger
}

/** Binds the port. Connections wait until `serve` is called, which is a step of its own as a service may need the address. */
export async function openPort(bind: Address, surroundings: Surroundings): Promise<Port> {
  const server = createServer()
  try {
    await once(server.listen(bind.port, bind.host), 'listening')
  } catch (cause) {
    throw new Error(`Cannot listen on ${formatAddress(bind)}: ${listenProblem(cause)}`, { cause })
  }
  return new Port(server, surroundings)
}

function listenProblem(error: unknown): string {
  switch (errnoOf(error)) {
    case 'EADDRINUSE':
      return 'the port is taken. Stop what is using it, or choose another with --port (0 picks a free one).'
    case 'EACCES':
      return 'this user may not open that port. Choose one above 1023 with --port.'
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
      return 'that is not an address of this machine. Check --host.'
    default:
      return messageOf(error)
  }
}

/** One listening port that serves both Remoting and HTTP. */
export class Port {
  readonly address: Address
  readonly #server: Server
  readonly #surroundings: Surroundings
  readonly #sockets = new Set<Socket>()
  readonly #service: Promise<Service>
  #provide: (service: Service) => void = ignore
  #http: Promise<HttpServer> | undefined

  constructor(server: Server, surroundings: Surroundings) {
    const { address: host, port } = server.address() as AddressInfo
    this.address = { host, port }
    this.#server = server.on('error', (err) => surroundings.logger.error({ err }, 'Cannot accept a connection'))
    this.#surroundings = surroundings
    this.#service = new Promise((resolve) => (this.#provide = resolve))
    server.on('connection', (socket) => this.#accept(socket))
  }

  serve(service: Service): void {
    this.#provide(service)
  }

  /** Drops every connection. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve))
    for (const socket of this.#sockets) {
      socket.uncork()
      socket.destroy()
    }
    await this.#http?.then((http) => http.close(), ignore)
    await closed
  }

  #accept(socket: Socket): void {
    const { clock, logger } = this.#surroundings
    const { remoteAddress: host, remotePort: port } = socket
    if (host === undefined || port === undefined) return void socket.destroy() // Already gone.
    const peer = { host, port }

    const cancelTimeout = clock.after(FIRST_BYTES_TIMEOUT_MS, () => socket.destroy())
    this.#sockets.add(socket)
    socket.on('error', ignore).on('close', () => {
      cancelTimeout()
      this.#sockets.delete(socket)
    })
    const handOver = (service: Service, protocol: Protocol): void => {
      cancelTimeout()
      const caller = { host: hostOf(peer), isExternal: service.isExternal ?? false }
      if (protocol === 'remoting') return this.#serveRemoting(socket, caller, service)
      if (protocol === 'http') return this.#serveHttp(socket, caller, service)
      logger.warn({ peer: formatAddress(peer) }, `A client spoke ${protocol}; this port serves plain Remoting and HTTP`)
      socket.destroy()
    }
    void this.#service.then((service) => sniff(socket, (protocol) => handOver(service, protocol)))
  }

  #serveRemoting(socket: Socket, who: Caller, { dispatch }: Service): void {
    const { clock, logger } = this.#surroundings
    const connection: Connection = new Connection(socket, { clock, serve: (request) => dispatch(request, caller) })
    const caller = { ...who, connection }
    // A client that leaves its replies unread gets no more requests served until it catches up.
    socket.on('data', () => socket.writableNeedDrain && socket.pause()).on('drain', () => socket.resume())
    void connection.closed.then((error) => {
      if (error instanceof Malformed)
        logger.warn({ peer: formatAddress(addressOf(who.host)) }, `Dropped a client: ${error.message}`)
    })
  }

  #serveHttp(socket: Socket, caller: Caller, service: Service): void {
    this.#http ??= service.loadHttp()
    this.#http.then(
      (http) => socket.destroyed || http.accept(socket, caller),
      (err: unknown) => {
        this.#surroundings.logger.error({ err }, 'Cannot serve HTTP')
        socket.destroy()
      },
    )
  }
}

function ignore(): void {
  // A socket's error is followed by its close, and a failure to load HTTP is logged where it matters.
}
