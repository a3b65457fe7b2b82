// Checks which broker's messages are in which folder, and refuses a start that would leave some of them unread.
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SkiffError } from '@skiffmq/client'
import {
  isNewer,
  messageOf,
  parseJsonAs,
  quote,
  REPLICATIONS,
  ROLE_FILE,
  roleSchema,
  type Replication,
  type Roles,
} from '@skiffmq/protocol'
import { counted, type Logger } from '@skiffmq/runtime'
import { checkNotInUse, isBrokerFolder } from './broker-folder.ts'
import { brokerNameAt, BROKERS_MAX, replicaFolder, SLAVES_MAX } from './layout.ts'

const BROKERS_BY_DEFAULT = 2
/** Both brokers have an `index` and a `config`, so ours has this folder to itself inside Apache's store. */
const APART = 'skiffmq'
const COPIED_FILES = ['config/topics.json', 'config/subscriptionGroup.json', 'config/messageRequestMode.json']
const NAME_FILE = 'config/broker-name'
/** It lies in a cluster's folder, beside those of the brokers. */
const REPLICATION_FILE = 'replication'

/** One master or slave of a cluster on this machine. */
export interface Place {
  name: string
  /** The broker's index, by name. */
  index: number
  /** The id that it has until a promotion. */
  firstId: number
  folder: string
  /** The newest that any of the broker's folders has. */
  roles?: Roles | undefined
}

/** Lists the masters and slaves to run on `data`: as many as were asked for, or else all that have a folder in it. */
export async function placesFor(
  data: string | undefined,
  asked: { brokers?: number | undefined; replicas?: number | undefined },
): Promise<Place[]> {
  if (data === undefined) return listPlaces(asked.brokers ?? BROKERS_BY_DEFAULT, asked.replicas ?? 0)
  const stored = await readPlaces(data)
  const storedNames = new Set(stored.map(({ name }) => name))
  const storedSlaves = Math.max(0, ...stored.map(({ firstId }) => firstId))
  const { brokers = Math.max(BROKERS_BY_DEFAULT, storedNames.size), replicas = storedSlaves } = asked
  const leftOut = stored.filter(({ index, firstId }) => index >= brokers || firstId > replicas)
  if (leftOut.length > 0) {
    const needed = Math.max(...stored.map(({ index }) => index)) + 1
    const counts = [
      needed > brokers ? counted(needed, 'broker') : [],
      storedSlaves > replicas ? counted(storedSlaves, 'replica') : [],
    ]
    throw invalidOption(
      `${data} holds the messages of ${leftOut.map(({ folder }) => folder).join(', ')}, which would not be started. ` +
        `Ask for ${counts.flat().join(' and ')}, or move what you no longer want out of that folder.`,
    )
  }
  const places = listPlaces(brokers, replicas)
  return Promise.all(
    places.map(async (place) => {
      await checkBrokerFolder(join(data, place.folder), place.name)
      const siblings = places.filter(({ name }) => name === place.name)
      return { ...place, roles: await newestRolesIn(data, siblings) }
    }),
  )
}

/** Says whether `placesFor` would list a slave. */
export function hasSlaves({ data, replicas }: { data?: string | undefined; replicas?: number | undefined }): boolean {
  if (replicas !== undefined || data === undefined) return Boolean(replicas)
  return listPlaces(BROKERS_MAX, SLAVES_MAX).some(
    ({ firstId, folder }) => firstId > 0 && isBrokerFolder(join(data, folder)),
  )
}

/** A cluster's folder brings its slaves back unasked, so it must also say whether the masters wait for them. */
export async function replicationIn(data: string): Promise<Replication | undefined> {
  const text = await readNote(join(data, REPLICATION_FILE))
  return REPLICATIONS.find((each) => each === text)
}

export function recordReplication(data: string, replication: Replication, logger: Logger): Promise<void> {
  return writeNote(join(data, REPLICATION_FILE), replication, `${data} has ${replication} replication`, logger)
}

/** Returns the newest roles in a broker's folders. A master that was down at a promotion has older ones in its own. */
async function newestRolesIn(data: string, places: Place[]): Promise<Roles | undefined> {
  let newest: Roles | undefined
  for (const { folder } of places) {
    // If a file cannot be read, its broker reports that when it starts.
    const roles = await readFile(join(data, folder, ROLE_FILE), 'utf8')
      .then((text) => parseJsonAs(roleSchema, text).roles)
      .catch(() => undefined)
    if (roles && (!newest || isNewer(roles, newest))) newest = roles
  }
  return newest
}

function listPlaces(brokers: number, slaves: number): Place[] {
  return Array.from({ length: brokers * (slaves + 1) }, (_, count) => {
    const [index, firstId] = [Math.floor(count / (slaves + 1)), count % (slaves + 1)]
    const name = brokerNameAt(index)
    return { name, index, firstId, folder: replicaFolder(name, firstId) }
  })
}

async function readPlaces(data: string): Promise<Place[]> {
  if (isBrokerFolder(data)) {
    throw invalidOption(
      `${data} is one broker's folder, and a cluster would not read its messages. ` +
        `Run skiffmq broker on it, or give a folder that has it inside under the broker's name, such as broker-a.`,
    )
  }
  // If the folder cannot be read, the brokers report that when they start.
  const stored = (await readdir(data).catch(() => [])).filter((name) => isBrokerFolder(join(data, name))).sort()
  const all = listPlaces(BROKERS_MAX, SLAVES_MAX)
  return stored.map((name) => {
    const place = all.find(({ folder }) => folder === name)
    if (place) return place
    throw invalidOption(
      `${join(data, name)} holds a broker's messages, but this cluster reads only the folders broker-a to broker-z, ` +
        `and their slaves', such as broker-a-1. Rename it, or move it out of ${data}.`,
    )
  })
}

/** Returns the folder for a broker that is given `data`. With 'always apart', Apache may use `data` later. */
export function brokerFolderIn(data: string, when: 'always apart' | 'apart from Apache'): string {
  const apart = join(data, APART)
  if (isBrokerFolder(data)) return data
  return when === 'always apart' || isBrokerFolder(apart) || isApacheStore(data) ? apart : data
}

/** A new broker inside Apache's store gets copies of the files of topics, groups and pop modes, which it imports. */
export async function takeOverConfig(folder: string, logger: Logger): Promise<void> {
  const store = dirname(folder)
  if (folder !== join(store, APART) || !isApacheStore(store)) return
  logger.warn(
    {},
    `${store} holds Apache RocketMQ's store. Its messages are not read, and stay as they are. New ones go to ${folder}.`,
  )
  if (isBrokerFolder(folder)) return
  try {
    await mkdir(join(folder, 'config'), { recursive: true })
    for (const path of COPIED_FILES)
      if (existsSync(join(store, path))) await writeFile(join(folder, path), await readFile(join(store, path)))
  } catch (error) {
    // If the folder cannot be written, the broker's start says what to do.
    logger.warn({}, `Cannot copy the topics and groups of ${store}: ${messageOf(error)}`)
  }
}

function isApacheStore(folder: string): boolean {
  return ['commitlog', 'consumequeue', 'checkpoint'].some((name) => existsSync(join(folder, name)))
}

/** Refuses a folder that belongs to a whole cluster, or to a broker of another name. */
export async function checkBrokerFolder(folder: string, name: string): Promise<void> {
  const inner = join(folder, brokerNameAt(0))
  if (isBrokerFolder(inner)) {
    throw invalidOption(
      `${folder} holds the folders of a whole cluster, and one broker would not read their messages. ` +
        `Run skiffmq up on it, or give each broker its own, such as ${inner}.`,
    )
  }
  const owner = await ownerOf(folder)
  if (owner !== '' && owner !== name) {
    // If that broker is running, the lock says so, and the advice below would be wrong.
    await checkNotInUse(folder)
    throw invalidOption(
      `${folder} holds the messages of ${quote(owner)}, not of ${quote(name)}. Give each broker its own folder. ` +
        `To rename the broker, delete ${join(folder, NAME_FILE)}.`,
    )
  }
}

/** Records the folder's owner. Call it after the broker has started, so that a failed start leaves no owner behind. */
export function recordBrokerName(folder: string, name: string, logger: Logger): Promise<void> {
  return writeNote(join(folder, NAME_FILE), name, `${folder} belongs to ${name}`, logger)
}

/** Returns an empty string if the folder has no recorded owner. */
export function ownerOf(folder: string): Promise<string> {
  return readNote(join(folder, NAME_FILE))
}

async function writeNote(path: string, text: string, meaning: string, logger: Logger): Promise<void> {
  if ((await readNote(path)) === text) return
  try {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, `${text}\n`)
  } catch (error) {
    // A broker on a full disk must still start, so that its messages can be read.
    logger.warn({}, `Cannot record that ${meaning}: ${messageOf(error)}`)
  }
}

async function readNote(path: string): Promise<string> {
  return (await readFile(path, 'utf8').catch(() => '')).trim()
}

function invalidOption(message: string): SkiffError {
  return new SkiffError('INVALID_OPTION', message)
}
