import type { AddressInfo, Server, Socket } from 'node:net'
import {
  addressOf,
  commands,
  encodeRefusal,
  formatAddress,
  HEADER_BYTES_MAX,
  hostOf,
  Refusal,
  ResponseCode,
  responseName,
  withoutIpv4Mapping,
  type Address,
  type Rules,
} from '@skiffmq/protocol'
import { withResolver, type Clock, type Logger } from '@skiffmq/runtime'
import { Connection, type Dispatch, ReplyBackpressure } from '@skiffmq/remoting'
import type { Certificate } from './access/security.ts'
import { ClientLog } from './client-log.ts'
import { listen, listenWithVip } from './listen.ts'
import { MemoryLimit } from './memory-limit.ts'
import { sniff, type Caller, type Protocol, type SocketServer } from './protocols.ts'

export const DEFAULT_HOST = '127.0.0.1'
/** A socket that sends nothing for this long after connecting is closed. RocketMQ has the same idle timeout. */
const FIRST_BYTES_TIMEOUT_MS = 120_000
const CONNECTIONS_MAX = 10_000
/** This many more connections are accepted for a moment, so that they can be told why they are refused. */
const REFUSED_CONNECTIONS_MAX = 1000
const REFUSAL_GRACE_MS = 1000

export interface RemotingCaller extends Caller {
  connection: Connection
}

export interface Service {
  dispatch: Dispatch<RemotingCaller>
  rules?: Pick<Rules, 'version'> | undefined
  /** This is called on the first HTTP connection, so that a server which gets none never loads the code for it. */
  loadHttp(): Promise<SocketServer>
  /** This is called on the first gRPC connection. Several ports may share the server, and each of them closes it. */
  loadGrpc?: (() => Promise<SocketServer>) | undefined
  /** If this is given, clients may use any of the protocols over TLS. */
  certificate?: Certificate | 'self-signed' | undefined
  /** The port is published outside the network, so its callers are given the brokers' external addresses. */
  isExternal?: boolean
  /** Says whether routes send clients to this server by that address. */
  isAdvertised?: (address: string) => boolean
}

/** The code for these protocols is loaded on first use. */
type LoadedProtocol = Exclude<Protocol, 'remoting'>

interface PortOptions {
  clock: Clock
  logger: Logger
  /** Tests give lower limits than the defaults. */
  limits?: { connections?: number; heldBytes?: number; unreadBytes?: number } | undefined
}

/** Binds the port. Connections wait until `serve` is called, because the service may need the bound address first. */
export async function openPort(bind: Address, options: PortOptions, flag = '--port'): Promise<Port> {
  return new Port([await listen(bind, flag)], options)
}

/** As `openPort`, and the VIP port is a second way in to the same service, under the same limits. */
export async function openPortWithVip(bind: Address, options: PortOptions, yields: boolean): Promise<Port> {
  return new Port(await listenWithVip(bind, yields, options.logger), options)
}

/** Listens on one port, and serves each connection as Remoting, HTTP, gRPC or TLS according to its first bytes. */
export class Port {
  readonly address: Address
  readonly #listeners: Server[]
  readonly #options: PortOptions
  readonly #sockets = new Set<Socket>()
  readonly #servers = new Map<LoadedProtocol, Promise<SocketServer>>()
  readonly #service = withResolver<Service>()
  readonly #memoryLimit: MemoryLimit
  readonly #backpressure: ReplyBackpressure
  readonly #log: ClientLog
  #clients = 0

  constructor(listeners: [Server, ...Server[]], options: PortOptions) {
    const { address: host, port } = listeners[0].address() as AddressInfo
    this.address = { host, port }
    this.#listeners = listeners
    this.#options = options
    this.#memoryLimit = new MemoryLimit(options.logger, options.limits?.heldBytes)
    this.#backpressure = new ReplyBackpressure(options.clock, options.limits?.unreadBytes)
    this.#log = new ClientLog(options.logger, options.clock)
    const clientsMax = options.limits?.connections ?? CONNECTIONS_MAX
    for (const listener of listeners) {
      listener.maxConnections = clientsMax + REFUSED_CONNECTIONS_MAX
      listener.on('error', (err) => options.logger.error({ err }, 'Cannot accept a connection'))
      listener.on('connection', (socket) => this.#onConnection(socket, clientsMax))
    }
  }

  serve(service: Service): void {
    this.#service.resolve(service)
  }

  /** Drops every connection. */
  async close(): Promise<void> {
    const closed = Promise.all(this.#listeners.map((listener) => new Promise((resolve) => listener.close(resolve))))
    const grpc = this.#servers.get('grpc')
    // The gRPC server closes first, because it needs its sockets to end its calls cleanly.
    if (grpc) await grpc.then((server) => server.close(), ignore)
    for (const socket of this.#sockets) {
      socket.uncork()
      socket.destroy()
    }
    for (const loading of this.#servers.values()) await loading.then((server) => server.close(), ignore)
    await closed
  }

  #onConnection(socket: Socket, clientsMax: number): void {
    if (this.#clients >= clientsMax) {
      const message = `${formatAddress(this.address)} has ${clientsMax} connections already. Close some clients.`
      this.#log.closed(socket.remoteAddress, message)
      return refuseConnection(this.#track(socket), message, this.#options.clock)
    }
    this.#clients++
    this.#accept(socket.on('close', () => this.#clients--))
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket)
    return socket.on('error', ignore).on('close', () => this.#sockets.delete(socket))
  }

  #accept(socket: Socket): void {
    const { clock } = this.#options
    const { remoteAddress: host, remotePort: port, localAddress = '', localPort = 0 } = socket
    if (host === undefined || port === undefined) return void socket.destroy() // The client has gone already.
    const peer = { host, port }
    const local = formatAddress({ host: withoutIpv4Mapping(localAddress), port: localPort })

    const cancelTimeout = clock.after(FIRST_BYTES_TIMEOUT_MS, () => {
      this.#log.closed(host, `it sent nothing for ${FIRST_BYTES_TIMEOUT_MS / 1000} s after connecting`)
      socket.destroy()
    })
    this.#track(socket).on('close', cancelTimeout)
    const handOver = (service: Service, protocol: Protocol): void => {
      cancelTimeout()
      const isOwnAddress = (address: string): boolean => service.isAdvertised?.(address) === true || address === local
      const caller = { host: hostOf(peer), isExternal: service.isExternal ?? false, isOwnAddress }
      if (protocol === 'remoting') this.#serveRemoting(socket, caller, service)
      else this.#serveLoaded(protocol, socket, caller, service)
    }
    void this.#service.promise.then((service) => sniff(socket, (protocol) => handOver(service, protocol)))
  }

  #serveRemoting(socket: Socket, client: Caller, { dispatch, rules }: Service): void {
    const { host } = addressOf(client.host)
    const connection: Connection = new Connection(socket, {
      clock: this.#options.clock,
      version: rules?.version,
      backpressure: this.#backpressure,
      onRefused: (request, refusal) => {
        this.#log.refused(host, request, refusal)
        // Go's client takes any reply to a send-back as a success, and commits the message. Without one, it keeps it.
        return request.code !== commands.sendBack.code || request.language !== 'GO'
      },
      dispatch: (request, respond) => dispatch(request, caller, respond),
      headerBytesMax: HEADER_BYTES_MAX,
      onBytes: (bytes) => this.#memoryLimit.onBytes(bytes),
    })
    const release = this.#memoryLimit.add({ heldBytes: () => connection.heldBytes, drop: () => connection.close() })
    const caller = { ...client, connection }
    void connection.closed.then((error) => {
      release()
      this.#log.closed(host, error)
    })
  }

  #serveLoaded(protocol: LoadedProtocol, socket: Socket, caller: Caller, service: Service): void {
    const { logger } = this.#options
    const isNestedTls = protocol === 'tls' && 'encrypted' in socket
    const loading = isNestedTls ? undefined : (this.#servers.get(protocol) ?? this.#load(protocol, service))
    if (!loading) {
      this.#log.closed(addressOf(caller.host).host, `it spoke ${protocol}, which this port does not serve`)
      return void socket.destroy()
    }
    this.#servers.set(protocol, loading)
    loading.then(
      (server) => socket.destroyed || server.accept(socket, caller, this.#memoryLimit),
      (err: unknown) => {
        logger.error({ err }, `Cannot serve ${protocol}`)
        socket.destroy()
      },
    )
  }

  #load(protocol: LoadedProtocol, service: Service): Promise<SocketServer> | undefined {
    const { certificate } = service
    if (protocol === 'http') return service.loadHttp()
    if (protocol === 'grpc') return service.loadGrpc?.()
    return (
      certificate &&
      import('./tls-server.ts').then(({ tlsServer }) =>
        tlsServer(
          certificate,
          (secure) => this.#accept(secure),
          (socket, reason) => this.#log.closed(socket.remoteAddress, reason),
        ),
      )
    )
  }
}

function ignore(): void {
  // A socket's error is followed by its close, and a failure to load a server is logged where it matters.
}

/** Answers a Remoting or HTTP client with SYSTEM_BUSY and `message`, and then hangs up. Others are just closed. */
function refuseConnection(socket: Socket, message: string, clock: Clock): void {
  const code = ResponseCode.SYSTEM_BUSY
  const cancel = clock.after(REFUSAL_GRACE_MS, () => socket.destroy())
  socket.on('close', cancel)
  sniff(socket, (protocol) => {
    if (protocol === 'remoting') {
      const refusal = encodeRefusal(new Refusal(code, message))
      new Connection(socket, {
        clock,
        dispatch: (request, respond) => respond(request, refusal),
        headerBytesMax: HEADER_BYTES_MAX,
      })
    } else if (protocol === 'http') {
      const head = 'HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n'
      socket.resume().end(head + JSON.stringify({ code, error: responseName(code), message }))
    } else socket.destroy()
  })
}
