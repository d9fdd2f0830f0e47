// The routes beside the model itself. They use up no step and are not in the journal.
import { unescape } from 'node:querystring'
import type { Wire } from '../request.ts'
import type { ApiError, Json } from '../wire/types.ts'
import { describeModel, listModels } from './models.ts'
import { describeDeletion, describeUpload, upload, type Uploads } from './uploads.ts'

export interface Service {
  name: 'models' | 'files'
  id: string | undefined
}

export interface ServiceCall extends Service {
  wire: Wire
  method: string
  contentType: string
  body: Buffer
}

type Served = { json: Json } | { error: ApiError }

export function serviceOf(path: string): Service | undefined {
  const [, name, id] = /\/(models|files)(?:\/([^/]+))?\/?$/.exec(path) ?? []
  return name ? { name: name as Service['name'], id: id && unescape(id) } : undefined
}

export function methodsOf({ name, id }: Service): string[] {
  return name === 'models' ? ['GET'] : ['GET', id ? 'DELETE' : 'POST']
}

export async function serve(call: ServiceCall, uploads: Uploads): Promise<Served> {
  const { name, id, wire, method } = call
  if (name === 'models') return { json: id ? describeModel(wire, id) : page(wire, listModels(wire)) }
  if (method === 'POST') {
    const stored = await upload(uploads, call.body, call.contentType)
    const message = 'dsh-kit mock: an upload must be multipart form data with a file in the field "file".'
    return stored ? { json: describeUpload(wire, stored) } : { error: { status: 400, code: 'invalid_upload', message } }
  }
  if (!id)
    return {
      json: page(
        wire,
        [...uploads.values()].map((each) => describeUpload(wire, each)),
      ),
    }
  const stored = uploads.get(id)
  if (!stored)
    return { error: { status: 404, code: 'not_found', message: `dsh-kit mock: the file ${id} does not exist.` } }
  if (method === 'GET') return { json: describeUpload(wire, stored) }
  uploads.delete(id)
  return { json: describeDeletion(wire, id) }
}

function page(wire: Wire, data: Json[]): Json {
  const all = { data, has_more: false, first_id: data[0]?.id, last_id: data.at(-1)?.id }
  return wire === 'chat' ? { object: 'list', ...all } : all
}
