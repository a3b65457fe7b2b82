import type { ClusterControls, SupervisedBroker } from '@skiffmq/control'
import type { Gateway } from '@skiffmq/gateway'
import type { ControlledNameServer, Extension, NameServer, NameServerOptions } from '@skiffmq/nameserver'
import type { ChaosSettings, RequirementNote } from '@skiffmq/protocol'
import { silentLogger, systemClock } from '@skiffmq/runtime'
import { nameServerAccess } from './access/node-access.ts'
import { loadGateway } from './gateway-node.ts'

export interface NameServerNodeOptions extends Omit<NameServerOptions, 'extend' | 'isOpen' | 'startsOpen'> {
  allowFaults?: boolean | undefined
  /** The brokers inject the faults. A name server only reports the setting. */
  chaos?: ChaosSettings | undefined
  findSupervised?: ((address: string) => SupervisedBroker | undefined) | undefined
  /** The cluster's name servers, on which the gateway can fall back. */
  allNameServers?: (() => string[]) | undefined
}

export interface NameServerNode extends NameServer {
  /** Resolves once it has asked each registered broker for its users. */
  learnUsers(): Promise<void>
  controls: Pick<ClusterControls, 'listBrokers' | 'awaitSlaves'> | undefined
}

/** A name server, with the control plane, the console and the gRPC gateway on its ports. */
export async function startNameServerNode(options: NameServerNodeOptions): Promise<NameServerNode> {
  // A broker's process has no use for this code, and a cluster forks its brokers before it loads it.
  const [{ startNameServer }, { startControlPlane }, { startConsole }] = await Promise.all([
    import('@skiffmq/nameserver'),
    import('@skiffmq/control'),
    import('@skiffmq/console'),
  ])
  const { allowFaults = false, findSupervised = () => undefined, clock = systemClock, logger = silentLogger } = options
  const { rules, chaos } = options
  const access = nameServerAccess(options, clock, logger)
  const { acl, keyForCallers: credentials, isOpen, startsOpen, learnUsers } = access
  let clusterControls: ClusterControls | undefined
  let gateway: Promise<Gateway> | undefined
  const onReset = async (): Promise<void> => (await gateway)?.forgetFaults()
  const listGatewayNotes = async (): Promise<RequirementNote[]> => (await gateway)?.listUnsentNotes() ?? []

  function extend(nameServer: ControlledNameServer, address: string): Extension {
    access.followBrokers?.(nameServer.directory)
    const control = startControlPlane({
      nameServer,
      address,
      credentials,
      allowFaults,
      chaos,
      findSupervised,
      onReset,
      listGatewayNotes,
      clock,
    })
    const { controls, brokers } = control
    clusterControls = controls
    const cluster = { nameServer: address, credentials }
    const webConsole = startConsole({ nameServer, cluster, controls, brokers, clock, logger })
    return {
      handlers: control.handlers,
      async loadRoutes() {
        const adders = await Promise.all([control.loadRoutes(), webConsole.loadRoutes()])
        return (app) => adders.forEach((addRoutes) => addRoutes(app))
      },
      loadGrpc() {
        const nameServers = [...new Set([address, ...(options.allNameServers?.() ?? [])])]
        return (gateway ??= loadGateway({ nameServer: nameServers, acl, credentials, rules, clock, logger }))
      },
      async close() {
        await Promise.all([webConsole.close(), control.close(), access.close?.()])
      },
    }
  }
  const nameServer = await startNameServer({ ...options, acl, isOpen, startsOpen, extend })
  return { ...nameServer, learnUsers, controls: clusterControls }
}
