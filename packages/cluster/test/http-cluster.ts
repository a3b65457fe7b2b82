import { messageFromJson } from '@skiffmq/protocol'

/** The test kit's handle, made of nothing but the HTTP routes, as a user of another language would write it. */
export function httpCluster(nameServer) {
  async function request(method, path, body?) {
    const json = body && { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
    const response = await fetch(`http://${nameServer}/v1/${path}`, { method, ...json })
    const reply = await response.json()
    if (!response.ok) throw new Error(`${reply.message} ${JSON.stringify(reply.messages?.map(({ body }) => body))}`)
    return reply
  }

  async function read(topic, query = {}) {
    const messages = []
    for (let page = { more: true, cursor: '' }; page.more; messages.push(...page.messages.map(messageFromJson))) {
      page = await request('GET', `topics/${topic}/messages?${new URLSearchParams({ ...query, cursor: page.cursor })}`)
    }
    return messages
  }

  const brokers = async () => (await request('GET', 'cluster')).brokers
  const actions = (path, names) =>
    Object.fromEntries(names.map((action) => [action, () => request('POST', `${path}/${action}`)]))
  return {
    nameServer,
    brokers,
    broker: (name) => ({
      ...actions(`brokers/${name}`, ['kill', 'restart', 'freeze', 'partition', 'heal']),
      slow: (ms, scope) => request('POST', `brokers/${name}/slow`, { ms, ...scope }),
      reject: (code, scope) => request('POST', `brokers/${name}/reject`, { code, ...scope }),
      dropReplies: (scope) => request('POST', `brokers/${name}/drop-replies`, scope),
      fillDisk: (scope) => request('POST', `brokers/${name}/fill-disk`, scope),
      state: async () => (await brokers()).find((broker) => broker.name === name),
    }),
    nameServerAt: () => actions('nameserver', ['kill', 'restart', 'freeze', 'heal']),
    messages: read,
    waitForMessages: read,
    reset: () => request('POST', 'reset'),
  }
}
