import { BlockList, isIP, isIPv4, isIPv6, SocketAddress } from 'node:net'
import { Malformed, quote, withoutIpv4Mapping } from '@skiffmq/protocol'

/** Parses a comma-separated list of RocketMQ's patterns: `*`, `10.0.*.*`, `10.0.0.1-9`, `10.0.0.{1,2}`, or one IPv6 address. */
export function addressPattern(text: string): (ip: string) => boolean {
  const patterns = text.split(/,(?![^{]*})/).map((each) => each.trim().toLowerCase())
  const matchers = patterns.filter((each) => each !== '').map(toMatcher)
  return (ip) => matchers.some((matches) => matches(withoutIpv4Mapping(ip)))
}

/** Parses the `sourceIps` of a policy, each an address or a network such as `10.0.0.0/8`. */
export function networkPattern(networks: readonly string[]): (ip: string) => boolean {
  const familyOf = (ip: string): 'ipv4' | 'ipv6' => (isIPv4(ip) ? 'ipv4' : 'ipv6')
  const list = new BlockList()
  for (const network of networks) {
    const [, address = '', given] = /^([^/]*)(?:\/(\d{1,3}))?$/.exec(network) ?? []
    const bitsMax = isIPv4(address) ? 32 : 128
    const bits = Number(given ?? bitsMax)
    if (!isIP(address) || bits > bitsMax)
      throw new Malformed(`${quote(network)} is not an address, or a network such as 10.0.0.0/8`)
    list.addSubnet(address, bits, familyOf(address))
  }
  // The list is slow, and most requests come from the same address as the one before.
  let [lastIp, isInside] = ['', false]
  return (ip) => {
    if (ip !== lastIp) [lastIp, isInside] = [ip, list.check(ip, familyOf(ip))]
    return isInside
  }
}

function toMatcher(pattern: string): (ip: string) => boolean {
  if (pattern === '*' || pattern === '*.*.*.*') return () => true
  if (isIPv6(pattern)) {
    // An address has many spellings, and Node gives a caller's address in the shortest.
    const { address } = new SocketAddress({ address: pattern, family: 'ipv6' })
    return (ip) => ip === withoutIpv4Mapping(address)
  }
  const octets = pattern.split('.').map(parseOctet)
  if (octets.length !== 4 || octets.some((values) => values.length === 0 || values.some((value) => value > 255)))
    throw new Malformed(
      `${quote(pattern)} is not an address, or a pattern such as 10.0.*.*, 10.0.0.1-9 or 10.0.0.{1,2}`,
    )
  const allowed = octets.map((values) => new Set(values))
  return (ip) => isIPv4(ip) && ip.split('.').every((octet, at) => allowed[at]?.has(Number(octet)))
}

/** Lists the values that one part of a pattern allows. The list is empty if the part is malformed. */
function parseOctet(part: string): number[] {
  if (/^{\s*\d+(\s*,\s*\d+)*\s*}$/.test(part)) return part.slice(1, -1).split(',').map(Number)
  const range = part === '*' ? '0-255' : part
  if (!/^\d{1,3}(-\d{1,3})?$/.test(range)) return []
  const [low = 0, high = low] = range.split('-').map(Number)
  return Array.from({ length: high - low + 1 }, (_, index) => low + index)
}
