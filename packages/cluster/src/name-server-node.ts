import { clusterApi, type SupervisedBroker } from '@skiffmq/console'
import { startNameServer, type NameServer, type NameServerOptions } from '@skiffmq/nameserver'
import { systemClock } from '@skiffmq/protocol'

export interface NameServerNodeOptions extends Omit<NameServerOptions, 'extend'> {
  allowFaults?: boolean | undefined
  supervised?: ((brokerName: string) => SupervisedBroker | undefined) | undefined
}

/** A name server, with the cluster-wide API on its ports. */
export function startNameServerNode(options: NameServerNodeOptions): Promise<NameServer> {
  const { allowFaults = false, supervised = () => undefined, clock = systemClock } = options
  return startNameServer({
    ...options,
    extend: (role, address) => clusterApi(role, address, { allowFaults, supervised, clock }),
  })
}
