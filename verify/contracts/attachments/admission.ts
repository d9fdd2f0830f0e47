import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { modeOf } from '../../support/core/modes.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { returned } from '../model/probes.ts'
import { filesIn, objectOf, ownStore } from './disk.ts'
import { chunk, imageTrial as trial, png, save } from './pictures.ts'

const source = 'packages/attachment/attachment-local/README.md'

export default [
  trial({
    id: 'attachments/encoded-images',
    claim:
      "An uploaded image must be exact base64, and keeps its name. Its refusal counts as the sender's fault, which a broken store's does not.",
    source,
    given: { padding: '\n' },
    async act(desk, { padding }) {
      await ownStore(desk)
      const data = png(3, 2).toString('base64')
      return returned(
        desk,
        ['attachments'],
        `const admit = (data) => own.admitEncodedImages(ctx.attachments, [{ data, mediaType: 'image/png', name: 'a.png' }])
        const errors = await Promise.all(${JSON.stringify(['', data + padding, data.replace(/=+$/, '')])}.map((flawed) => admit(flawed).catch((error) => error)))
        const others = [new own.AttachmentError('Gone.', 'ATTACHMENT_NOT_FOUND'), { code: 'INVALID_IMAGE' }]
        return {
          name: (await admit('${data}'))[0].name,
          codes: errors.map((error) => error.code),
          blamed: [errors[0], ...others].map((error) => own.isImageAdmissionError(error)),
        }`,
        `import * as own from '@deepseek-ai/dsh-attachment'`,
      )
    },
    expected: { name: 'a.png', codes: Array(3).fill('INVALID_IMAGE_BASE64'), blamed: [true, false, false] },
    control: { why: 'One is exact.', given: { padding: '' }, mustFail: ['codes'] },
  }),

  trial({
    id: 'attachments/streamed-file',
    claim:
      'A file that arrives in pieces is stored as if it came whole, in private folders. One that breaks off or is cancelled leaves nothing behind.',
    source,
    needs: ['file-attachments'],
    given: { failure: `throw new Error('Lost.')` },
    async act(desk, { failure }) {
      await ownStore(desk)
      const streamed = (then: string): Promise<Data> =>
        returned(
          desk,
          ['attachments'],
          `const stop = new AbortController()
          async function* data() { yield Buffer.from('high '); ${then}; yield Buffer.from('tide') }
          return ctx.attachments.saveFileStream({ data: data(), name: 'a.txt', signal: stop.signal }).catch((error) => error.name)`,
        )
      const broken = [...(await inTurn([failure, 'stop.abort()'], streamed)), filesIn(desk)]
      const { attachmentId, ...described } = await streamed('')
      const whole = await desk.ask('attachments.saveFile', { data: Buffer.from('high tide'), name: 'a.txt' })
      return {
        broken,
        stored: [described, attachmentId === whole.attachmentId],
        folder: modeOf(dirname(await desk.ask('attachments.fileHostPath', whole))),
        refs: await inTurn([{ bytes: 8 }, { name: 'b.txt' }], (change) =>
          codeOf(desk.ask('attachments.readFileStream', { ...whole, ...change })),
        ),
      }
    },
    expected: {
      broken: ['AttachmentError', 'AbortError', 0],
      stored: [{ name: 'a.txt', bytes: 9 }, true],
      folder: '700',
      refs: ['ATTACHMENT_CORRUPT', 'ATTACHMENT_NOT_FOUND'],
    },
    control: { why: 'Nothing breaks off.', given: { failure: '' }, mustFail: ['broken'] },
  }),

  trial({
    id: 'attachments/request-copies',
    claim:
      'The copy of an image for a request is scaled or recoded only if it must be, and kept privately. A kept copy that does not fit is made anew.',
    source,
    needs: ['image-normalizing'],
    given: { planted: 30 },
    async act(desk, { planted }) {
      await ownStore(desk)
      const ref = await save(desk, png(20, 40))
      const copy = async (target: object): Promise<unknown> => {
        const version = await desk.ask('attachments.readImageRequest', ref, { ...ref, maxBytes: ref.bytes, ...target })
        return `${version.mediaType} ${version.width}x${version.height}`
      }
      const small = { width: 10, height: 20 }
      const copies = await inTurn([{}, small], copy)
      const [kept = ''] = readdirSync(desk.path, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile() && entry.parentPath.includes('request-images'))
        .map(({ parentPath, name }) => join(parentPath, name))
      const modes = [kept, dirname(kept)].map(modeOf)
      const replaced = await inTurn([png(5, 5), png(planted, 5), Buffer.from('Damaged.')], (data) => {
        writeFileSync(kept, data)
        return copy(small)
      })
      await ownStore(desk, { normalizedImageMaxBytes: ref.bytes - 1 })
      return {
        copies: [...copies, await copy({ maxBytes: ref.bytes - 1 }), (await save(desk, png(20, 40))).mediaType],
        modes,
        replaced,
        empty: await inTurn([{ width: 0 }, { height: 0 }, { maxBytes: 0 }], (target) => codeOf(copy(target))),
      }
    },
    expected: {
      copies: ['image/png 20x40', 'image/jpeg 10x20', 'image/jpeg 20x40', 'image/jpeg'],
      modes: ['600', '700'],
      replaced: ['image/png 5x5', 'image/jpeg 10x20', 'image/jpeg 10x20'],
      empty: Array(3).fill('INVALID_ATTACHMENT_REF'),
    },
    control: { why: 'The kept copy fits.', given: { planted: 6 }, mustFail: ['replaced'] },
  }),

  trial({
    id: 'attachments/odd-pngs',
    claim:
      'A PNG with a comment, with 16 bits or in shades of grey is recoded before it is stored, and the comment is lost.',
    source,
    needs: ['image-normalizing'],
    given: { depth: 16 },
    async act(desk, { depth }) {
      await ownStore(desk)
      const dot = (bits: number, colours: 1 | 3, ...more: Buffer[]): Buffer =>
        Buffer.concat([
          png(1, 1).subarray(0, 8),
          chunk('IHDR', Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, bits, colours - 1, 0, 0, 0])),
          ...more,
          chunk('IDAT', deflateSync(Buffer.alloc(1 + (colours * bits) / 8))),
          chunk('IEND', Buffer.alloc(0)),
        ])
      const commented = dot(8, 3, chunk('tEXt', Buffer.from('Author\0PRIVATE')))
      const refs = await inTurn([commented, dot(depth, 3), dot(8, 1), dot(8, 3)], (data) => save(desk, data))
      return {
        types: refs.map(({ mediaType }) => mediaType),
        comment: readFileSync(objectOf(desk, refs[0] ?? {})).includes('PRIVATE'),
      }
    },
    expected: { types: [...Array(3).fill('image/jpeg'), 'image/png'], comment: false },
    control: { why: 'One has 8 bits.', given: { depth: 8 }, mustFail: ['types'] },
  }),
]
