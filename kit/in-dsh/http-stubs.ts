// Answers the process's outbound HTTP requests from the scenario's stubs. It is loaded only where there are some.
import { setTimeout as pause } from 'node:timers/promises'
import { http, HttpResponse, matchRequestUrl, passthrough } from 'msw'
import { setupServer } from 'msw/node'
import { addressOf, allowConnections, MODEL_URL, takeAnnounced } from './network-guard.ts'
import { countOnce, currentMoment, currentStubs, type HttpStub, recordRequest } from './stubs.ts'

/** The end of a path that tells the model which route is meant. */
const MODEL_ROUTE = /\/(?:chat\/completions|messages(?:\/count_tokens)?|models|files)$/

async function answer(request: Request): Promise<Response> {
  const url = new URL(request.url)
  if (url.origin === MODEL_URL.origin) return passthrough()
  const moment = takeAnnounced(addressOf(url), url.href)?.moment ?? currentMoment()
  const { method } = request
  const stub = currentStubs(moment).http.find(
    (candidate, index) => fits(candidate, method, url) && (countOnce(`http ${index}`, moment) === 0 || !candidate.once),
  )
  const body = await request.clone().text()
  recordRequest({ method, url: url.href, headers: Object.fromEntries(request.headers), body, blocked: !stub }, moment)

  // A client that gives up must not leave a timer behind, which would be taken for the plugin's leak.
  if (stub?.delayMs) await pause(stub.delayMs, undefined, { ref: false })
  if (!stub || stub.error) return HttpResponse.error()
  if (stub.passthrough) {
    allowConnections(url)
    return passthrough()
  }
  if (stub.model) {
    const headers = [...request.headers].filter(([name]) => !['host', 'connection', 'content-length'].includes(name))
    const route = MODEL_ROUTE.exec(url.pathname)?.[0] ?? url.pathname
    const answered = await fetch(`${MODEL_URL.origin}/v1${route}`, { method, headers, body: body || undefined })
    return new HttpResponse(answered.body, {
      status: answered.status,
      headers: { 'content-type': answered.headers.get('content-type') ?? '' },
    })
  }
  const init = { status: stub.status, headers: stub.headers }
  return stub.json === undefined ? new HttpResponse(stub.body, init) : HttpResponse.json(stub.json, init)
}

function fits(stub: HttpStub, method: string, url: URL): boolean {
  const [path = '', ...query] = stub.url.split('?')
  return (
    (stub.method?.toUpperCase() ?? method) === method &&
    matchRequestUrl(url, path).matches &&
    [...new URLSearchParams(query.join('?'))].every(([name, value]) => url.searchParams.has(name, value))
  )
}

setupServer(http.all('*', ({ request }) => answer(request))).listen()
