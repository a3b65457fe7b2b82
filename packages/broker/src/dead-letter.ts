import { DEAD_LETTER_PREFIX, Refusal, ResponseCode, RETRY_PREFIX } from '@skiffmq/protocol'

const RETRIES_BY_DEFAULT = 16

export interface RetryCount {
  reconsumeTimes: number
  maxReconsumeTimes?: number | undefined
}

/** The dead-letter topic, if this is a send to a group's retry topic of a message that has used up its retries. */
export function deadLetterTopic(
  topic: string,
  { reconsumeTimes, maxReconsumeTimes = -1 }: RetryCount,
): string | undefined {
  if (!topic.startsWith(RETRY_PREFIX)) return undefined
  const group = topic.slice(RETRY_PREFIX.length)
  if (group === '') {
    throw new Refusal(
      ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST,
      `The topic names no group. Use ${RETRY_PREFIX}<group>.`,
    )
  }
  const limit = maxReconsumeTimes < 0 ? RETRIES_BY_DEFAULT : maxReconsumeTimes
  return reconsumeTimes >= limit ? DEAD_LETTER_PREFIX + group : undefined
}
