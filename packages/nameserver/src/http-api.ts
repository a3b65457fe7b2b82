import { routeSchema, type Logger, type Route } from '@skiffmq/protocol'
import { httpServer } from '@skiffmq/remoting/http'
import type { HttpServer } from '@skiffmq/remoting/server'
import * as v from 'valibot'

interface Parts {
  registry: { route(topic: string): Promise<Route> }
  table: { hasWritableQueue(): boolean }
  logger: Logger
}

export function httpApi({ registry, table, logger }: Parts): Promise<HttpServer> {
  const schema = {
    summary: 'The brokers and queues of a topic',
    params: v.object({ topic: v.string() }),
    response: { 200: routeSchema },
  }
  return httpServer(
    {
      title: 'skiffmq name server',
      whyNotReady: () => (table.hasWritableQueue() ? undefined : 'No writable broker has registered yet.'),
      addRoutes: (app) => void app.get('/v1/routes/:topic', { schema }, ({ params }) => registry.route(params.topic)),
    },
    logger,
  )
}
