import { lookup } from 'node:dns/promises'
import { isIPv6 } from 'node:net'
import { formatAddress, hostOf, parseAddress, quote, type Address, type Host } from '@skiffmq/protocol'
import { reachableAddress } from '@skiffmq/remoting/server'

/** Who a broker says it is. */
export interface Identity {
  cluster: string
  name: string
  /** The `host:port` that routes give to clients. */
  address: string
  /** The same as an IP address, which is all that records and offset message ids have room for. */
  storeHost: Host
}

export interface Advertised {
  host: string
  port: number | undefined
  /** Undefined for a name that only the clients can resolve. */
  ip: string | undefined
}

export function checkBrokerName(name: string): void {
  if (/^\w[\w.-]{0,126}$/.test(name)) return
  throw new Error(`${quote(name)} cannot name a broker. Use up to 127 ASCII letters, digits and _ . -, as in broker-a.`)
}

/** Reads `HOST` or `HOST:PORT`. */
export async function resolveAdvertised(text: string): Promise<Advertised> {
  const isHostAlone = isIPv6(text) || /^[\w.-]+$/.test(text)
  const { host, port } = isHostAlone ? { host: text, port: undefined } : parseAddress(text)
  const found = await lookup(host, { all: true }).catch(() => [])
  return { host, port, ip: (found.find(({ family }) => family === 4) ?? found[0])?.address }
}

export function addressesOf(
  bound: Address,
  advertised: Advertised | undefined,
): Pick<Identity, 'address' | 'storeHost'> {
  const own = reachableAddress(bound)
  const port = advertised?.port ?? own.port
  return {
    address: formatAddress({ host: advertised?.host ?? own.host, port }),
    storeHost: hostOf({ host: advertised?.ip ?? own.host, port }),
  }
}
