import { networkInterfaces } from 'node:os'
import type { Address } from '@skiffmq/protocol'

/** Where others can dial a listener. For one bound to every interface that is a guess. */
export function reachableAddress({ host, port }: Address): Address {
  return { host: host === '0.0.0.0' || host === '::' ? outwardHost() : host, port }
}

/** This machine's first IPv4 address that is not loopback, if it has one. */
export function outwardHost(): string {
  const addresses = Object.values(networkInterfaces()).flat()
  return addresses.find((each) => each?.family === 'IPv4' && !each.internal)?.address ?? '127.0.0.1'
}
