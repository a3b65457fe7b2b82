// What the commands that run servers do before they start one, and what they log once it is up.
import type { AppliedAccess, WithoutAdmin } from '@skiffmq/cluster'
import { messageOf, type Rules } from '@skiffmq/protocol'
import type { Logger } from '@skiffmq/runtime'
import type { Certificate, ServerSecurity } from '@skiffmq/server'
import type { Command } from 'commander'
import { applyConf, type AppliedConf } from './broker-conf.ts'
import { isLoopback } from './flags.ts'
import { credentialsIn, readPem } from './key-flags.ts'
import { stopSignal } from './lifetime.ts'
import { printable, UsageError } from './output.ts'
import type { ServerFlags } from './server-flags.ts'

export interface Prepared<Flags> {
  /** They include what a broker.conf has set. */
  flags: Flags
  rules: Rules
  namedKeys: string[]
  security: AppliedAccess & ServerSecurity
  stop: AbortSignal
  logger: Logger
}

/** Reads the broker.conf unless that is given, the ACL and the certificate, starts to listen for a stop, and opens the log. */
export async function prepareServer<Flags extends ServerFlags>(
  command: Command,
  withoutAdmin: WithoutAdmin,
  conf?: AppliedConf,
): Promise<Prepared<Flags>> {
  const { rules, namedKeys, warnings } = conf ?? (await applyConf(command))
  const flags = command.opts<Flags>()
  const { accessFrom, applyAccess } = await import('@skiffmq/cluster')
  const access = await accessFrom(flags, credentialsIn(flags), withoutAdmin).catch((error: unknown) => {
    const isFromFile = command.getOptionValueSource('acl') === 'config'
    const why = isFromFile
      ? `${flags.config} turns access control on, which needs a plain_acl.yml beside it or --acl. `
      : ''
    throw new UsageError(why + messageOf(error))
  })
  // Routes send clients to the advertised names.
  const names = [...(flags.allowHost ?? []), flags.advertise ?? [], flags.advertiseExternal ?? []].flat()
  const allowHosts = names.map((name) => name.replace(/:\d+$/, ''))
  const certificate = await certificateIn(flags)
  const [stop, logger] = [stopSignal(), await serverLog(flags)]
  for (const warning of warnings) logger.warn({}, warning)
  if (flags.acl !== undefined && flags.auth)
    logger.warn({}, `The keys for users are ignored, because --acl names a file.`)
  const security = { ...applyAccess(access, withoutAdmin, logger), allowHosts, certificate }
  return { flags, rules, namedKeys, security, stop, logger }
}

/** The certificate is checked at start-up, since TLS itself starts only with its first client. */
async function certificateIn({ tlsCert, tlsKey }: ServerFlags): Promise<Certificate | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined
  if (tlsCert === undefined || tlsKey === undefined)
    throw new UsageError('Give both --tls-cert and --tls-key, or neither.')
  const { createSecureContext } = await import('node:tls')
  try {
    const certificate = { cert: readPem(tlsCert), key: readPem(tlsKey) }
    createSecureContext(certificate)
    if (certificate.cert === '' || certificate.key === '') throw new Error('one is empty')
    return certificate
  } catch (error) {
    const remedy = 'Give a certificate and its key, both in PEM and without a passphrase.'
    throw new UsageError(`Cannot use ${tlsCert} and ${tlsKey} for TLS: ${messageOf(error)}. ${remedy}`)
  }
}

/** Creates a logger that writes to stderr, as readable text on a terminal and as JSON otherwise. */
export async function serverLog({ logLevel: level }: ServerFlags): Promise<Logger> {
  const { default: pino } = await import('pino')
  const pretty = process.stderr.isTTY ? await import('pino-pretty') : undefined
  const stream = pretty?.build({
    destination: process.stderr,
    singleLine: true,
    translateTime: 'SYS:HH:MM:ss.l',
    // Messages hold names that clients chose.
    messageFormat: (line, key) => printable(String(line[key])),
  })
  // Without this annotation, pino's own type looks like a promise to the compiler.
  const logger: Logger = pino({ level, base: null }, stream ?? process.stderr)
  return logger
}

export function warnIfOpen(logger: Logger, { host, acl, auth }: ServerFlags): void {
  if (acl !== undefined || auth?.broker.authenticationEnabled || isLoopback(host)) return
  const risk = 'anyone who can connect may read, send and delete'
  logger.warn(
    {},
    `Listening on ${host} without access control: ${risk}. Add --acl, or keep the port to a network that you trust.`,
  )
}

export function noteTemporaryData(logger: Logger, folder: string): void {
  logger.info({}, `Messages are kept in the temporary folder ${folder}, and removed at exit. Use --data to keep them.`)
}

/** A broker that is bound to every interface can only guess which one its clients will use. */
export function noteGuessedAddress(logger: Logger, flags: ServerFlags, address: string): void {
  if (flags.advertise !== undefined || !['0.0.0.0', '::'].includes(flags.host)) return
  logger.info({}, `Routes send clients to ${address}. If they cannot reach that, set --advertise.`)
}
