import { silentLogger } from '@skiffmq/runtime'
import { expect, test } from 'vitest'
import { listen, listenWithVip } from './listen.ts'

test("a free pair's VIP port is never a number that another server can get as its free port", async () => {
  const bind = { host: '127.0.0.1', port: 0 }
  const [own, vip] = [new Set(), new Set()]
  for (let count = 0; count < 50; count++) {
    const servers = [await listen(bind, '--port'), ...(await listenWithVip(bind, false, silentLogger))]
    const [alone, main, below] = servers.map((server) => server.address().port % 4)
    own.add(alone).add(main)
    vip.add(below)
    for (const server of servers) server.close()
  }
  expect([...vip].filter((remainder) => own.has(remainder))).toEqual([])
})
