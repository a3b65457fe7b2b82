// The options that make a cluster like production's, which `startCluster` and the container share.
import type { GroupOptions } from '@skiffmq/client'
import { isObject, LIKES, type Like } from '@skiffmq/protocol'
import { silentLogger, type Logger } from '@skiffmq/runtime'
import * as v from 'valibot'
import { confFrom } from '../conf/conf.ts'
import type { Conf, ConfKeys, ConfSource } from '../conf/types.ts'
import { hasSlaves } from '../data-folders.ts'
import { metadataFrom, type Seeds } from '../seeds.ts'

export interface ProductionOptions {
  /** The cluster follows the stock rules of this RocketMQ release, instead of lenient ones. */
  like?: Like | undefined
  /**
   * Keys of RocketMQ's broker.conf and rmq-proxy.json, or the path of such a file. They win over `like`. In a list, the
   * later ones win.
   */
  brokerConf?: ConfSource | readonly ConfSource[] | undefined
  /** These consumer groups are created on every broker. */
  groups?: readonly (string | (GroupOptions & { name: string }))[] | undefined
  /** The path of a file with topics and groups, as `mqadmin exportMetadata` writes it, or a list of such paths. */
  metadata?: string | readonly string[] | undefined
}

export const namedSchema = v.pipe(
  v.union([v.string(), v.looseObject({ name: v.string() })], 'a name, or an object with one'),
  v.transform((given) => (typeof given === 'string' ? { name: given } : given)),
)

function oneOrList<Item>(item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[]> {
  const toList = v.transform((given: unknown): unknown => (Array.isArray(given) ? given : [given]))
  return v.pipe(v.optional(v.unknown(), []), toList, v.array(item))
}

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean', 'undefined'].includes(typeof value)
const isKeys = (given: unknown): given is ConfKeys =>
  isObject(given) && Object.prototype.toString.call(given) === '[object Object]' && Object.values(given).every(isScalar)

export const productionEntries = {
  like: v.optional(v.picklist(LIKES, '"4.9" or "5"')),
  brokerConf: oneOrList(
    v.custom<ConfSource>(
      (given) => typeof given === 'string' || isKeys(given),
      'a path, or an object of strings, numbers and booleans',
    ),
  ),
  groups: v.optional(v.array(namedSchema, 'a list'), []),
  metadata: oneOrList(v.string('a path')),
}

/** Reads the files that the options name. Without a logger, warnings go to Node's, since a test must not miss them. */
export async function readFiles(
  options: {
    like?: Like | undefined
    brokerConf: readonly ConfSource[]
    metadata: readonly string[]
    replicas?: number | undefined
    data?: string | undefined
  },
  logger: Logger = silentLogger,
): Promise<Conf & Pick<Seeds, 'metadata'>> {
  const conf = await confFrom(options.brokerConf, { like: options.like, hasSlaves: hasSlaves(options) })
  const metadata = await metadataFrom(options.metadata, conf.warnings)
  for (const warning of conf.warnings) {
    if (logger === silentLogger) process.emitWarning(warning, 'SkiffmqWarning')
    else logger.warn({}, warning)
  }
  for (const note of conf.notes) logger.warn({}, note)
  return { ...conf, metadata }
}
