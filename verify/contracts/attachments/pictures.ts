import { crc32, deflateSync } from 'node:zlib'
import { type Data, type PluginDesk, pluginTrials } from '../../support/trials/plugin-desk.ts'

export const STORE = 'attachment-local'

export const imageTrial = pluginTrials({
  rows: () => ['sandbox-policy', 'fs-sandbox', 'tool-fs', 'token-meter'],
  shelved: [STORE],
  env: { OTHER_KEY: 'other' },
})

export const GIF: Buffer = Buffer.from('R0lGODlhAQABAIAAAP8AAAAAACwAAAAAAQABAAACAkQBADs=', 'base64')
export const WEBP: Buffer = Buffer.from('UklGRiIAAABXRUJQVlA4IBYAAAAwAQCdASoBAAEADsD+JaQAA3AAAAAA', 'base64')

/** A JPEG of 4 by 2 pixels. Its EXIF data turns it upright, and names the artist `PRIVATE`. */
export const PHOTO: Buffer = Buffer.from(
  '/9j/4QDQRXhpZgAASUkqAAgAAAAHABIBAwABAAAABgAAABoBBQABAAAAYgAAABsBBQABAAAAagAAACgBAwABAAAAAgAAADsBAgAIAAAAcgAAABMCAwABAAAAAQAAAGmHBAABAAAAegAAAAAAAAA4YwAA6AMAADhjAADoAwAAUFJJVkFURQAGAACQBwAEAAAAMDIxMAGRBwAEAAAAAQIDAACgBwAEAAAAMDEwMAGgAwABAAAA//8AAAKgBAABAAAABAAAAAOgBAABAAAAAgAAAAAAAAD/2wBDAAYEBQYFBAYGBQYHBwYIChAKCgkJChQODwwQFxQYGBcUFhYaHSUfGhsjHBYWICwgIyYnKSopGR8tMC0oMCUoKSj/2wBDAQcHBwoIChMKChMoGhYaKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCgoKCj/wAARCAACAAQDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAAAAf/xAAUEAEAAAAAAAAAAAAAAAAAAAAA/8QAFQEBAQAAAAAAAAAAAAAAAAAABgj/xAAUEQEAAAAAAAAAAAAAAAAAAAAA/9oADAMBAAIRAxEAPwCdABykX//Z',
  'base64',
)

export function chunk(type: string, data: Buffer): Buffer {
  const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)])
  framed.writeUInt32BE(data.length)
  framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4)
  return framed
}

/** A black PNG, or a transparent one. It is not compressed, so its size is the same wherever it is made. */
export function png(width: number, height: number, { hasAlpha = false } = {}): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, hasAlpha ? 6 : 2, 0, 0, 0])
  header.writeUInt32BE(width)
  header.writeUInt32BE(height, 4)
  const pixels = deflateSync(Buffer.alloc(height * (1 + width * (hasAlpha ? 4 : 3))), { level: 0 })
  const signature = Buffer.from('89504e470d0a1a0a', 'hex')
  return Buffer.concat([signature, chunk('IHDR', header), chunk('IDAT', pixels), chunk('IEND', Buffer.alloc(0))])
}

export function save(desk: PluginDesk, data: Buffer, more: object = {}): Promise<Data> {
  return desk.ask('attachments.saveImage', { data, mediaType: 'image/png', ...more })
}

/** Stores a PNG, and gives the block with which a message refers to it. */
export async function imageBlock(desk: PluginDesk, data: Buffer): Promise<object> {
  return { type: 'image', attachment: await save(desk, data) }
}

/** The adapter's config for a default model that takes images. */
export function seeing(desk: PluginDesk, model: object = {}): object {
  return { models: [{ id: desk.route.model, inputModalities: ['text', 'image'], ...model }] }
}
