import { formatAddress, NAME_SERVER_PORT, silentLogger, systemClock, type Clock, type Logger } from '@skiffmq/protocol'
import { dispatcher, type Handlers } from '@skiffmq/remoting'
import type { HttpApp } from '@skiffmq/remoting/http'
import {
  DEFAULT_HOST,
  hangUp,
  openPort,
  reachableAddress,
  type Port,
  type RemotingCaller,
} from '@skiffmq/remoting/server'
import { NameServerRole } from './role.ts'

/** More requests for a name server's ports to serve. No fault of the name server touches them. */
export interface Extension {
  handlers: Handlers<RemotingCaller>
  loadRoutes(): Promise<(app: HttpApp) => void>
  close(): Promise<void>
}

export interface NameServerOptions {
  host?: string | undefined
  /** 0 picks a free one. */
  port?: number | undefined
  /** A second port, on which routes give the brokers' external addresses. */
  externalPort?: number | undefined
  extend?: ((role: NameServerRole, address: string) => Extension) | undefined
  /** A reason of the caller's to answer `/readyz` with 503. */
  whyNotReady?: (() => string | undefined) | undefined
  clock?: Clock | undefined
  logger?: Logger | undefined
}

export interface NameServer extends AsyncDisposable {
  /** `host:port` */
  address: string
  /** Where the external port listens, if there is one. */
  externalAddress: string | undefined
  close(): Promise<void>
}

export async function startNameServer(options: NameServerOptions = {}): Promise<NameServer> {
  const { host = DEFAULT_HOST, clock = systemClock, logger = silentLogger, whyNotReady = () => undefined } = options
  const main = await openPort({ host, port: options.port ?? NAME_SERVER_PORT }, { clock, logger })
  const external =
    options.externalPort === undefined
      ? undefined
      : await openPort({ host, port: options.externalPort }, { clock, logger }).catch(async (error: unknown) => {
          await main.close()
          throw error
        })

  const role = new NameServerRole(clock, logger)
  const extension = options.extend?.(role, addressOf(main))
  const service = {
    dispatch: dispatcher(
      extension?.handlers ?? {},
      logger,
      (request, caller) => role.run?.dispatch(request, caller) ?? hangUp(caller),
    ),
    async loadHttp() {
      const [{ httpApi }, addControlRoutes] = await Promise.all([import('./http-api.ts'), extension?.loadRoutes()])
      return httpApi({ role, addControlRoutes, whyNotReady, logger })
    },
  }
  main.serve(service)
  external?.serve({ ...service, isExternal: true })

  async function close(): Promise<void> {
    role.obey('kill')
    await Promise.all([main.close(), external?.close(), extension?.close()])
  }
  return {
    address: addressOf(main),
    externalAddress: external && addressOf(external),
    close,
    [Symbol.asyncDispose]: close,
  }
}

function addressOf({ address }: Port): string {
  return formatAddress(reachableAddress(address))
}
