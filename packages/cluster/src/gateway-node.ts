import { ClusterCalls } from '@skiffmq/client/internal'
import type { Gateway, GatewayOptions } from '@skiffmq/gateway'
import {
  encodeRefusal,
  formatAddress,
  GRPC_PORT,
  messageOf,
  quote,
  Refusal,
  ResponseCode,
  writeJson,
  type Route,
  type Rules,
} from '@skiffmq/protocol'
import { silentLogger, systemClock, type Logger } from '@skiffmq/runtime'
import { dispatcher, reachableAddress, type Dispatch, type Handlers } from '@skiffmq/remoting'
import { DEFAULT_HOST, openPort, type RemotingCaller, type ServerSecurity, type Service } from '@skiffmq/server'
import { gatewayAccess } from './access/node-access.ts'

export interface GatewayNodeOptions extends ServerSecurity {
  nameServer?: string | readonly string[] | undefined
  rules?: Rules | undefined
  host?: string | undefined
  /** 0 picks a free one. */
  port?: number | undefined
  /** A second port, as RocketMQ's proxy has. It also gives routes, which send Remoting clients to the brokers. */
  remotingPort?: number | undefined
  logger?: Logger | undefined
}

/** Loads the gRPC code on first use. The ports that the gateway serves also close it. */
export async function loadGateway(options: GatewayOptions): Promise<Gateway> {
  return (await import('@skiffmq/gateway')).startGateway(options)
}

/** Starts a gateway on a port of its own, with the health checks that every server has. */
export async function startGatewayNode(
  options: GatewayNodeOptions,
): Promise<{ address: string; close(): Promise<void> }> {
  const { nameServer, host = DEFAULT_HOST, certificate = 'self-signed', logger = silentLogger } = options
  const { rules } = options
  const calls = new ClusterCalls({ nameServer, credentials: options.credentials })
  const port = await openPort({ host, port: options.port ?? GRPC_PORT }, { clock: systemClock, logger })
  const address = formatAddress(reachableAddress(port.address))
  const access = await gatewayAccess(options, calls, logger)
  const { acl, keyForCallers: credentials } = access
  const health = {
    title: 'skiffmq gateway',
    security: { ...options, acl },
    addRoutes: () => undefined,
    whyNotReady: () => calls.requireBrokers().then(() => undefined, messageOf),
    // The brokers count the gateway's traffic.
    metrics: () => ({ labels: { node_type: 'proxy', node_id: address }, families: [] }),
  }
  let gateway: Promise<Gateway> | undefined
  const service: Service = {
    dispatch: dispatcher({}, logger),
    loadHttp: async () => (await import('@skiffmq/server/http')).httpServer(health, logger),
    loadGrpc: () => (gateway ??= loadGateway({ nameServer, acl, credentials, rules, clock: systemClock, logger })),
    certificate,
  }
  port.serve(service)
  const ports = [port]
  async function close(): Promise<void> {
    await Promise.all([...ports.map((each) => each.close()), access.close?.()])
    await calls.close()
  }
  if (options.remotingPort === undefined) return { address, close }
  try {
    const second = await openPort(
      { host, port: options.remotingPort },
      { clock: systemClock, logger },
      '--remoting-port',
    )
    second.serve({ ...service, rules, dispatch: routesOnly(calls, logger) })
    ports.push(second)
  } catch (error) {
    logger.warn({}, `Remoting clients must ask a name server. ${messageOf(error)}`)
  }
  return { address, close }
}

/** As on a name server, a route needs no access key. */
function routesOnly(calls: ClusterCalls, logger: Logger): Dispatch<RemotingCaller> {
  const limit = "Unlike RocketMQ's, this proxy's Remoting port gives routes, and carries no messages."
  const notice = `${limit} Clients must be able to reach the brokers, so publish their ports and set brokerIP1.`
  let hasWarned = false
  const handlers: Handlers<RemotingCaller> = {
    async getRoute({ topic, acceptStandardJsonOnly }) {
      // A client that cannot reach the brokers sees only a failed connection.
      if (!hasWarned) logger.warn({}, notice)
      hasWarned = true
      const reply = await calls.askNameServer('getRoute', { topic })
      if (!reply) throw new Refusal(ResponseCode.TOPIC_NOT_EXIST, `No broker has the topic ${quote(topic)}.`)
      return acceptStandardJsonOnly ? { body: JSON.parse(writeJson(reply.body)) as Route } : reply
    },
  }
  const refusal = new Refusal(ResponseCode.REQUEST_CODE_NOT_SUPPORTED, `${limit} Ask a name server or a broker.`)
  return dispatcher(handlers, logger, (request, _, respond) => respond(request, encodeRefusal(refusal)))
}
