// The flags of the commands that run servers: where they listen, how brokers store, and who may connect.
import type { BrokerSettings } from '@skiffmq/broker'
import type { AuthKeys } from '@skiffmq/cluster'
import { LIKES, REPLICATIONS, type Like } from '@skiffmq/protocol'
import type { Option } from 'commander'
import { portNumber, repeated, retentionHours, retryDelays, setting, splitList, wholeNumber } from './flags.ts'
import { keyFlags, type KeyFlags } from './key-flags.ts'

export interface ServerFlags extends KeyFlags, RuleFlags {
  port: number
  host: string
  logLevel: string
  allowFaults?: boolean
  json?: boolean
  acl?: string
  /** No flag sets this, but the keys of a broker.conf or an rmq-proxy.json do. */
  auth?: AuthKeys
  allowHost?: string[]
  tlsCert?: string
  tlsKey?: string
  advertise?: string | undefined
  advertiseExternal?: string | undefined
}

export function serverFlags(defaultPort: number): Option[] {
  return [
    setting('--port <port>', 'port to listen on; 0 picks a free one').argParser(portNumber).default(defaultPort),
    setting('--host <address>', 'address to bind; 0.0.0.0 for every interface').default('127.0.0.1'),
    setting('--log-level <level>', 'the least that is logged, to stderr')
      .choices(['info', 'warn', 'error', 'silent'])
      .default('info'),
    setting('--json', 'print one line of JSON when ready'),
  ]
}

export interface RuleFlags {
  like?: Like
  config?: string
  proxyConfig?: string
  autoCreate?: boolean
}

export function ruleFlags(): Option[] {
  return [
    setting('--like <release>', "follow this RocketMQ release's stock rules (default: lenient ones)").choices(LIKES),
    setting('-c, --config <file>', "RocketMQ's broker.conf; it beats --like, and flags and variables beat it"),
  ]
}

export function proxyConfigFlag(): Option {
  return setting('--proxy-config <file>', "RocketMQ's rmq-proxy.json, with the rules for gRPC clients")
}

export function allowFaultsFlag(): Option {
  return setting('--allow-faults', 'take the controls of skiffmq fault and the test kit, from anyone who is let in')
}

export type BrokerFlags = Pick<
  BrokerSettings,
  'flush' | 'permission' | 'replication' | 'retryDelaysMs' | 'retentionHours' | 'retentionMib' | 'vipPort'
> & { data?: string }

export function brokerFlags(): Option[] {
  return [
    setting('--data <folder>', 'where to keep messages (default: a temporary folder, removed at exit)'),
    setting('--flush <mode>', 'sync: acknowledge only what would survive power loss')
      .choices(['async', 'sync'])
      .default('async'),
    setting(
      '--replication <mode>',
      'sync: answer SEND_OK only once a slave has the message (default: async; up --data remembers it)',
    ).choices(REPLICATIONS),
    setting('--retention-hours <hours>', 'remove messages after this long (default: 72)').argParser(retentionHours),
    setting(
      '--retention-mib <size>',
      "remove the oldest messages when a broker's log passes this (default: no limit)",
    ).argParser(wholeNumber(1, 2 ** 31)),
    setting('--auto-create', 'let a send create its topic (the default)'),
    setting('--no-auto-create', 'refuse sends to topics that do not exist'),
    setting('--permission <permission>', 'r: read-only; w: write-only').choices(['rw', 'r', 'w', 'none']).default('rw'),
    setting(
      '--retry-delays-ms <list>',
      'the wait before each retry, as in 10,100; the last repeats (default: 10 s to 2 h)',
    ).argParser(retryDelays),
    setting('--no-vip-port', "do not also listen two ports below the broker's, for old Java clients and the dashboard"),
  ]
}

export interface NameServerFlags extends ServerFlags {
  externalPort?: number
  grpcPort?: number
}

export function externalPortFlag(): Option {
  const description = "a second port, on which routes give the brokers' --advertise-external addresses"
  return setting('--external-port <port>', description).argParser(portNumber)
}

export function grpcFlag(): Option {
  const description = "a port for gRPC clients, beside the name server's own (default: 8081, if that is free)"
  return setting('--grpc-port <port>', description).argParser(portNumber)
}

export function grpcPortFor({ grpcPort, port }: NameServerFlags): number | 'customary' {
  return grpcPort ?? (port === 0 ? 0 : 'customary')
}

export function securityFlags(): Option[] {
  return [
    setting('--acl <file>', "RocketMQ's plain_acl.yml: only its accounts are let in"),
    ...keyFlags("to sign requests to the other servers with (default: the ACL's first admin)"),
    setting('--tls-cert <file>', 'a certificate in PEM, for clients that speak TLS (default: a self-signed one)'),
    setting('--tls-key <file>', 'its private key, in PEM'),
    setting(
      '--allow-host <name>',
      'a public DNS name that HTTP callers may use; repeat it, or split by commas',
    ).argParser(repeated(splitList)),
  ]
}
