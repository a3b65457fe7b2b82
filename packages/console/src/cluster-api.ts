import type { Extension, NameServerRole } from '@skiffmq/nameserver'
import { Malformed, NAME_SERVER_ACTIONS, quote } from '@skiffmq/protocol'
import { ClusterControls, type ControlOptions } from './cluster-controls.ts'
import { ClusterMessages } from './cluster-messages.ts'

const PAGE_MESSAGES = 1000

/** What a name server serves beyond routes: the controls, and messages across brokers, over Remoting and HTTP. */
export function clusterApi(role: NameServerRole, address: string, options: ControlOptions): Extension {
  const controls = new ClusterControls(role, options)
  const messages = new ClusterMessages(address, controls)
  return {
    handlers: {
      offerControl({ brokerName: name, brokerAddr }, { connection }) {
        role.roster.note({ name, address: brokerAddr, control: connection })
        // If it fails, the broker has gone again.
        if (options.allowFaults) controls.welcome(name).catch(() => undefined)
      },
      getClusterState: async (_, caller) => ({ body: await controls.state(caller) }),
      controlBroker: async ({ brokerName, body }, caller) => ({
        body: await controls.controlBroker(brokerName, body, caller),
      }),
      controlNameServer(request) {
        const action = [...NAME_SERVER_ACTIONS, 'revive' as const].find((known) => known === request.action)
        if (!action) throw new Malformed(`${quote(request.action)} is not one of ${NAME_SERVER_ACTIONS.join(', ')}`)
        return controls.controlNameServer(action)
      },
      resetCluster: () => controls.reset(),
      advanceTime: ({ body }) => controls.advanceTime(body.ms),
      setRetryDelays: ({ body }) => controls.setRetryDelays(body.delaysMs),
      readBacklog: async ({ group }) => ({ body: await messages.backlog(group) }),
      readMessages: async (request) => ({
        body: await messages.read({ ...request, limit: PAGE_MESSAGES, encoding: 'base64' }),
      }),
    },
    async loadRoutes() {
      const [{ addControlRoutes }, { addMessageRoutes }] = await Promise.all([
        import('./control-routes.ts'),
        import('./message-routes.ts'),
      ])
      return (app) => {
        addControlRoutes(app, controls)
        addMessageRoutes(app, messages, options.clock)
      }
    },
    close: () => messages.close(),
  }
}
