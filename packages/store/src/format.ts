import { integer, type Logger } from '@skiffmq/protocol'
import * as v from 'valibot'
import type { Disk } from './disk.ts'
import { StateFile } from './state-file.ts'

const FORMAT = 1

/** Marks a new folder with the format that this version writes, and refuses any other before touching it. */
export function claimFormat(disk: Disk, logger: Logger): void {
  const file = new StateFile(disk, 'format.json', v.object({ format: integer }))
  const format = file.load(logger)?.format
  if (format === undefined) return file.save({ format: FORMAT })
  if (format !== FORMAT) {
    throw new Error(`${disk.locate('.')} has data in format ${format}; this skiffmq reads ${FORMAT}. Upgrade skiffmq.`)
  }
}
