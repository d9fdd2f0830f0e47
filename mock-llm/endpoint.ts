import { messageOf } from '../files/errors.ts'
import { inMib, LIMITS } from '../files/limits.ts'
import { Model, refusalOf } from './model.ts'
import type { MockModel, ModelOptions } from './options.ts'
import type { Wire } from './request.ts'
import type { Scrub } from './script/describe.ts'
import { methodsOf, serve, type Service, serviceOf } from './services/serve.ts'
import type { Uploads } from './services/uploads.ts'
import { keysOf, type RawHeaders, withoutKeys } from './wire/credentials.ts'
import { type Delivery, errorDelivery, jsonDelivery, tokensIn } from './wire/delivery.ts'
import { type ReadRequest, readRequest } from './wire/read-request.ts'
import { JOURNAL_PATH, ROUTE_LIST, routeOf } from './wire/routes.ts'
import type { ApiError, Json } from './wire/types.ts'

export interface HttpRequest {
  method: string
  /** Without the query, which may hold a key. */
  path: string
  headers: RawHeaders
  /** Absent when it is past the limit. */
  body: Buffer | undefined
}

const WRONG_KEY: ApiError = {
  status: 401,
  code: 'invalid_api_key',
  message:
    'dsh-kit mock: the API key is missing or wrong. Send the one it was started with, as x-api-key or a bearer token.',
}

/** The model's HTTP side, with no sockets: the server and the msw handlers both stand on it. */
export class Endpoint {
  readonly #model: Model
  readonly #options: ModelOptions
  readonly #uploads: Uploads = new Map()

  constructor(options: ModelOptions) {
    this.#model = new Model(options)
    this.#options = options
  }

  /** The model's public face, with `extras` added. Its methods work when they are passed around. */
  expose<Extras extends object>(extras: Extras): MockModel & Extras {
    const model = this.#model
    return {
      script: (script) => model.script(script),
      requests: model.requests,
      get dropped() {
        return model.dropped
      },
      problems: model.problems,
      seed: model.seed,
      onRequest: (listener) => model.onRequest(listener),
      unusedSteps: () => model.unusedSteps(),
      unused: () => model.unused(),
      assertDone: () => model.assertDone(),
      ...extras,
    }
  }

  /** Never rejects: a listener or classifier that throws fails one request, not the server. */
  async respond(http: HttpRequest): Promise<Delivery> {
    try {
      return await this.#dispatch(http)
    } catch (error) {
      const cause = this.#scrubber(keysOf(http.headers))(messageOf(error))
      const message = `dsh-kit mock: could not answer: ${cause}`
      this.#model.addProblem(message)
      return this.#turnAway(http, { status: 400, code: 'mock_failed', message })
    }
  }

  #dispatch(http: HttpRequest): Delivery | Promise<Delivery> {
    const { method, path, headers, body } = http
    if (method === 'GET' && path === JOURNAL_PATH) return jsonDelivery(200, this.#model.journal.toJson())
    const route = routeOf(path)
    const service = route ? undefined : serviceOf(path)
    const methods = service ? methodsOf(service) : route && ['POST']
    if (!methods?.includes(method)) {
      const message = `dsh-kit mock: there is no route ${method} ${path}. ${ROUTE_LIST}`
      if (!methods) return this.#turnAway(http, { status: 404, code: 'unknown_route', message })
      return this.#turnAway(http, { status: 405, code: 'method_not_allowed', message }, { allow: methods.join(', ') })
    }
    if (!body) {
      const message = `dsh-kit mock: the request body is over the limit of ${inMib(LIMITS.requestBodyBytes)}.`
      return this.#turnAway(http, { status: 413, code: 'request_too_large', message })
    }

    const keys = keysOf(headers)
    const { apiKey } = this.#options
    const denial = apiKey === undefined || keys.includes(apiKey) ? undefined : WRONG_KEY
    if (denial && (!route || route.countsTokens)) return this.#turnAway(http, denial)
    if (!route) return this.#serve(http, service as Service, body)
    let read: ReadRequest
    try {
      read = readRequest(route, headers, body, this.#uploads)
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error
      // The parser's own message quotes the body, which may hold a secret.
      const place = /at position \d+/.exec(error.message)?.[0]
      const message = `dsh-kit mock: the request body is not valid JSON${place ? ` ${place}` : ''}.`
      return this.#turnAway(http, denial ?? { status: 400, code: 'invalid_json', message })
    }
    const { request, complaint } = read
    const scrub = this.#scrubber(keys)
    if (!route.countsTokens) {
      return this.#model.answer({ request, complaint, bytes: body.length, apiKey: keys.join(), scrub, denial })
    }
    if (!complaint || this.#options.lenient) return this.#grant(http, { input_tokens: tokensIn(body.length) })
    const message = scrub(refusalOf(complaint.problem))
    this.#model.addProblem(message)
    return this.#turnAway(http, { status: 400, code: 'invalid_request_error', message })
  }

  async #serve(http: HttpRequest, service: Service, body: Buffer): Promise<Delivery> {
    const contentType = String(http.headers['content-type'])
    const served = await serve(
      { ...service, wire: wireOf(http), method: http.method, contentType, body },
      this.#uploads,
    )
    return 'json' in served ? this.#grant(http, served.json) : this.#turnAway(http, served.error)
  }

  #grant({ method, path, headers }: HttpRequest, json: Json): Delivery {
    this.#options.log?.(this.#scrubber(keysOf(headers))(`200 ${method} ${path}`))
    return jsonDelivery(200, JSON.stringify(json))
  }

  #scrubber(keys: string[]): Scrub {
    const { redact, apiKey = '' } = this.#options
    return (text) => withoutKeys(redact ? redact(text) : text, [apiKey, ...keys])
  }

  #turnAway(http: HttpRequest, error: ApiError, extraHeaders?: Record<string, string>): Delivery {
    const { method, path, headers } = http
    const line = `${error.status} ${method} ${path} ${error.message.replace('dsh-kit mock: ', '')}`
    this.#options.log?.(this.#scrubber(keysOf(headers))(line))
    return errorDelivery(wireOf(http), error, extraHeaders)
  }
}

/** Both wires have models and files at the same paths. */
function wireOf({ path, headers }: HttpRequest): Wire {
  return routeOf(path)?.wire ?? (headers['anthropic-version'] ? 'messages' : 'chat')
}
