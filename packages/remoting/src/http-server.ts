import {
  describeIssue,
  FRAME_BYTES_MAX,
  hostOf,
  Malformed,
  quote,
  Refusal,
  ResponseCode,
  writeJson,
  type Logger,
} from '@skiffmq/protocol'
import fastify, {
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
  type FastifyServerOptions,
  type FastifyTypeProvider,
  type RawReplyDefaultExpression,
  type RawRequestDefaultExpression,
  type RawServerDefault,
} from 'fastify'
import * as v from 'valibot'
import { httpErrorOf } from './http-errors.ts'
import type { Caller, HttpServer } from './port.ts'

interface ValibotTypes extends FastifyTypeProvider {
  validator: this['schema'] extends v.GenericSchema ? v.InferOutput<this['schema']> : unknown
  serializer: this['schema'] extends v.GenericSchema ? v.InferOutput<this['schema']> : unknown
}

/** A fastify instance whose route schemas are valibot's. */
export type HttpApp = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ValibotTypes
>

export interface HttpApi {
  title: string
  addRoutes(app: HttpApp): void
  /** Why a send would not work yet, or undefined. */
  whyNotReady(): string | undefined
}

export async function httpServer(api: HttpApi, logger: Logger): Promise<HttpServer> {
  const app = createApp(logger)
  addAllRoutes(app, api)

  let openApi: Promise<object> | undefined
  app.get('/openapi.json', () => {
    // From a second instance, so that serving requests never waits for the code that describes them.
    openApi ??= import('./openapi.ts').then(({ describeRoutes }) =>
      describeRoutes(createApp(logger), api.title, (described) => addAllRoutes(described, api)),
    )
    return openApi
  })

  await app.ready()
  // This server never listens itself, but its header timeouts start only on this event.
  app.server.emit('listening')
  return {
    accept: (socket) => void app.server.emit('connection', socket.setNoDelay(true)),
    async close() {
      app.server.close()
      await app.close()
    },
  }
}

export function callerOf({ socket }: Pick<FastifyRequest, 'socket'>): Caller {
  return { host: hostOf({ host: socket.remoteAddress ?? '0.0.0.0', port: socket.remotePort ?? 0 }) }
}

function addAllRoutes(app: HttpApp, api: HttpApi): void {
  const response = { 200: v.object({ status: v.string() }) }
  app.get('/healthz', { schema: { summary: 'Answers while the process runs', response } }, () => ({ status: 'ok' }))
  app.get('/readyz', { schema: { summary: 'Answers 503 until a send would work', response } }, () => {
    const problem = api.whyNotReady()
    if (problem) throw new Refusal(ResponseCode.SERVICE_NOT_AVAILABLE, problem)
    return { status: 'ready' }
  })
  api.addRoutes(app)
}

function createApp(logger: Logger): HttpApp {
  function replyWithError(error: unknown, _request: unknown, reply: FastifyReply): void {
    const { status, body } = httpErrorOf(error)
    if (status === 500) logger.error({ err: error }, 'A request failed')
    void reply.code(status).send(body)
  }

  const app = fastify({
    bodyLimit: FRAME_BYTES_MAX,
    // Room for any name that a handler should refuse by its own rule.
    routerOptions: { maxParamLength: 4096 },
    // `__proto__` is a legal property name, and bodies are only ever read into maps.
    onProtoPoisoning: 'ignore',
    onConstructorPoisoning: 'ignore',
    frameworkErrors: replyWithError,
    schemaController,
  })
  // A web page may post plain text to any address, but not JSON.
  app.removeContentTypeParser('text/plain')
  app.setErrorHandler(replyWithError).setNotFoundHandler(({ method, url }) => {
    const remark = `There is no route ${method} ${quote(url)}. GET /openapi.json lists them.`
    throw new Refusal(ResponseCode.REQUEST_CODE_NOT_SUPPORTED, remark)
  })
  return app.withTypeProvider<ValibotTypes>()
}

// Replacing both factories keeps fastify from loading its own, which would slow the first HTTP send.
// The cast is there because fastify types them as Ajv's.
const schemaController = {
  compilersFactory: {
    buildValidator: () => validatorFor,
    buildSerializer: () => () => (reply: unknown) => writeJson(reply),
  },
} as unknown as NonNullable<FastifyServerOptions['schemaController']>

function validatorFor({ schema, httpPart }: { schema: v.GenericSchema; httpPart: string }): (input: unknown) => object {
  return (input) => {
    const result = v.safeParse(schema, input, { abortEarly: true })
    if (result.success) return { value: result.output }
    return {
      error: new Malformed(`In the request's ${httpPart}, ${describeIssue(result.issues[0])}. See /openapi.json.`),
    }
  }
}
