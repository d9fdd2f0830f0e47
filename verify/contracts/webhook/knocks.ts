// Requests that the route itself must judge, before any rule.
import type { Dsh, Row } from 'dsh-kit'
import { pluginRow } from '../../support/core/rows.ts'
import { MAX_BODY_BYTES, type Receiver, routeRow } from './receiver.ts'

const PORT_FILE = 'ingress-port.txt'
export const IGNORE = '{"action":"ignore"}'

/** A route at /ingress in a group of its own: with a second listener, or on the web app's. */
function ingress(hasOwnListener: boolean): Row {
  const listener = {
    id: 'ingress-server',
    name: '@deepseek-ai/dsh-host-webserver',
    config: { host: '127.0.0.1', port: 0 },
  }
  const notePort = { ...pluginRow('webhook/note-port', { file: PORT_FILE }), id: 'ingress-port' }
  const rows = [notePort, routeRow('ingress-route', '/ingress')]
  const group = { id: 'ingress', name: 'cordis:group', group: true }
  return hasOwnListener
    ? { ...group, isolate: { webServer: true }, config: [listener, ...rows] }
    : { ...group, config: rows }
}

export const KNOCKS = {
  method: 'PUT',
  type: 'application/x-www-form-urlencoded',
  excess: 1,
  secretEnv: 'UNSET_SECRET',
  brokenJson: '{"action":',
  hasOwnListener: true,
}

export function moreRoutes(given: typeof KNOCKS): Row[] {
  return [routeRow('keyless', '/keyless', given.secretEnv), ingress(given.hasOwnListener)]
}

/** Gives the status of each. */
export async function knock(dsh: Dsh, receiver: Receiver, given: typeof KNOCKS): Promise<Record<string, number>> {
  const deliver = receiver.deliver.bind(receiver)
  const tooLong = IGNORE.padEnd(MAX_BODY_BYTES + given.excess)
  const second = `http://127.0.0.1:${dsh.workspace.read(PORT_FILE)}`
  const listing = JSON.stringify({ type: 'client-request', rpcId: 'one', method: 'session.list', payload: {} })
  return {
    method: await deliver('method', IGNORE, { method: given.method }),
    type: await deliver('type', IGNORE, { headers: { 'content-type': given.type } }),
    charset: await deliver('charset', IGNORE, { headers: { 'content-type': 'application/json; charset=utf-8' } }),
    full: await deliver('full', IGNORE.padEnd(MAX_BODY_BYTES)),
    declared: await deliver('declared', tooLong),
    streamed: await deliver('streamed', tooLong, { streamed: true }),
    keyless: await deliver('keyless', IGNORE, { url: '/keyless' }),
    brokenJson: await deliver('broken-json', given.brokenJson),
    list: await deliver('list', '[]'),
    noId: await deliver('no-id', IGNORE, { headers: { 'x-github-delivery': undefined } }),
    noEvent: await deliver('no-event', IGNORE, { headers: { 'x-github-event': undefined } }),
    ingressOnFirst: await deliver('ingress-on-first', IGNORE, { url: '/ingress' }),
    apiOnSecond: await deliver('api', listing, { url: `${second}/api/session.list` }),
    ingressOnSecond: await deliver('ingress', IGNORE, { url: `${second}/ingress` }),
  }
}
