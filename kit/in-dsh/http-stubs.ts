// Answers the process's outbound HTTP requests from the stage's stubs. It is loaded only where there are some.
import { setTimeout as pause } from 'node:timers/promises'
import { http, HttpResponse, matchRequestUrl, passthrough } from 'msw'
import { setupServer } from 'msw/node'
import { addressOf, allowConnections, MODEL_URL, takeAnnounced } from './network-guard.ts'
import { countOnce, currentStubs, type HttpStub, recordRequest } from './stubs.ts'

const RECORDED_BODY_CHARACTERS = 1024 * 1024

async function answer(request: Request): Promise<Response> {
  const url = new URL(request.url)
  if (url.origin === MODEL_URL.origin) return passthrough()
  takeAnnounced(addressOf(url))
  const { method } = request
  const stub = currentStubs().http.find(
    (candidate, index) => fits(candidate, method, url) && !(candidate.once && countOnce(`http ${index}`) > 0),
  )
  const body = (await request.clone().text()).slice(0, RECORDED_BODY_CHARACTERS)
  recordRequest({ method, url: url.href, headers: Object.fromEntries(request.headers), body, blocked: !stub })

  // A client that gives up must not leave a timer behind, which would be taken for the plugin's leak.
  if (stub?.delayMs) await pause(stub.delayMs, undefined, { ref: false })
  if (!stub || stub.error) return HttpResponse.error()
  if (stub.passthrough) {
    allowConnections(url)
    return passthrough()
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
