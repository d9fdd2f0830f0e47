import { randomBytes } from 'node:crypto'
import type { Wire } from '../request.ts'
import { describeBytes } from '../wire/images.ts'
import type { Json } from '../wire/types.ts'

const KEPT = 10_000

export interface Upload {
  id: string
  /** What is known of the bytes, which are not kept. */
  content: ReturnType<typeof describeBytes> & { name: string }
  purpose: string
  /** In seconds since 1970. */
  createdAt: number
  expiresAt: number | undefined
}

export type Uploads = Map<string, Upload>

/** Stores the file of a multipart body. Returns nothing if the body has none. */
export async function upload(uploads: Uploads, body: Buffer, contentType: string): Promise<Upload | undefined> {
  const response = new Response(new Uint8Array(body), { headers: { 'content-type': contentType } })
  const form = await response.formData().catch(() => undefined)
  const file = form?.get('file')
  if (!form || !(file instanceof File)) return undefined
  const createdAt = Math.floor(Date.now() / 1000)
  const lifetime = Number(form.get('expires_after[seconds]'))
  const stored = {
    id: `file_${randomBytes(12).toString('hex')}`,
    content: { ...describeBytes(await file.bytes(), file.type), name: file.name },
    purpose: String(form.get('purpose') ?? 'user_data'),
    createdAt,
    expiresAt: lifetime > 0 ? createdAt + lifetime : undefined,
  }
  uploads.set(stored.id, stored)
  if (uploads.size > KEPT) uploads.delete(uploads.keys().next().value as string)
  return stored
}

export function describeUpload(wire: Wire, { id, content, purpose, createdAt, expiresAt }: Upload): Json {
  const { name: filename, bytes, mediaType } = content
  if (wire === 'chat') {
    return { id, object: 'file', filename, bytes, purpose, created_at: createdAt, expires_at: expiresAt }
  }
  const created = new Date(createdAt * 1000).toISOString()
  return { id, type: 'file', filename, size_bytes: bytes, mime_type: mediaType, created_at: created }
}

export function describeDeletion(wire: Wire, id: string): Json {
  return wire === 'chat' ? { id, object: 'file', deleted: true } : { id, type: 'file_deleted' }
}
