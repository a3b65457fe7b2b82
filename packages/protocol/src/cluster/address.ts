import ipaddr from 'ipaddr.js'
import { Malformed, quote } from '../errors.ts'

export const NAME_SERVER_PORT = 9876
export const GRPC_PORT = 8081
export const BROKER_PORT = 10_911

export interface Address {
  host: string
  port: number
}

/** Reads `host:port` and `[::1]:port`, and the `::1:port` that Java writes. */
export function parseAddress(text: string): Address {
  const [, bracketed, bare, digits] = /^(?:\[([\w:.%-]+)\]|([\w:.%-]+)):(\d{1,5})$/.exec(text) ?? []
  const host = bracketed ?? bare
  const port = Number(digits)
  if (!host || host.endsWith(':') || port < 1 || port > 65_535) {
    throw new Malformed(`${quote(text)} is not an address. Write it as host:port, such as 127.0.0.1:9876.`)
  }
  return { host, port }
}

export function formatAddress({ host, port }: Address): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`
}

/** Splits at `;` or `,`, and checks each address. */
export function parseAddressList(list: string | readonly string[]): string[] {
  const items = [list].flat().flatMap((text) => text.split(/[;,]/))
  const addresses = items.map((item) => item.trim()).filter((item) => item !== '')
  if (addresses.length === 0) throw new Malformed('The list of addresses is empty. Give one, such as 127.0.0.1:9876.')
  return [...new Set(addresses.map((address) => formatAddress(parseAddress(address))))]
}

/** A dual-stack socket gives an IPv4 address as `::ffff:a.b.c.d`. */
export function withoutIpv4Mapping(ip: string): string {
  return ip.replace(/^::ffff:(?=\d+\.)/, '')
}

/** An address as records and message ids hold it. */
export interface Host {
  /** It has 4 bytes for IPv4, and 16 for IPv6. */
  ip: Buffer
  port: number
}

/** `address.host` must be an IP address. An IPv4 peer of a dual-stack socket (`::ffff:a.b.c.d`) counts as IPv4. */
export function hostOf({ host, port }: Address): Host {
  return { ip: Buffer.from(ipaddr.process(host.replace(/%.*/, '')).toByteArray()), port }
}

export function addressOf({ ip, port }: Host): Address {
  // A consumer formats an address for every message, and the library is slow at that.
  const host = ip.length === 4 ? `${ip[0]}.${ip[1]}.${ip[2]}.${ip[3]}` : ipaddr.fromByteArray([...ip]).toString()
  return { host, port }
}

/** A client works this out from the address in a route, so it cannot be set. */
export function vipPortOf(brokerPort: number): number {
  return brokerPort - 2
}
