/** One of this broker's queues, as one group sees it. */
export interface GroupQueue {
  group: string
  topic: string
  queueId: number
}

export function keyOf({ group, topic, queueId }: GroupQueue): string {
  return `${group} ${topic} ${queueId}`
}
