import ipaddr from 'ipaddr.js'
import type { Address } from '../cluster/address.ts'

/** An address as records and message ids hold it. */
export interface Host {
  /** 4 or 16 bytes. */
  ip: Buffer
  port: number
}

/** `address.host` must be an IP address. An IPv4 peer of a dual-stack socket (`::ffff:a.b.c.d`) counts as IPv4. */
export function hostOf({ host, port }: Address): Host {
  return { ip: Buffer.from(ipaddr.process(host.replace(/%.*/, '')).toByteArray()), port }
}

export function addressOf({ ip, port }: Host): Address {
  return { host: ipaddr.fromByteArray([...ip]).toString(), port }
}
