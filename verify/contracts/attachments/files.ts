import { readFileSync } from 'node:fs'
import { modeOf } from '../../support/core/modes.ts'
import { codeOf } from '../../support/core/outcomes.ts'
import { historyText } from '../../support/core/sessions.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { ownStore, replace } from './disk.ts'
import { imageTrial as trial } from './pictures.ts'

const source = 'packages/attachment/attachment-local/README.md'

export default [
  trial({
    id: 'attachments/file-names',
    claim:
      "An attached file's name is made safe: no folder, no character or device that Windows reserves, and at most 255 bytes.",
    source,
    needs: ['file-attachments'],
    given: { first: '../../up.txt' },
    async act(desk, { first }) {
      await ownStore(desk)
      const names = [first, 'C:\\me\\a<b>?.txt. ', '..', 'nul.txt', 'é'.repeat(200), undefined]
      const refs = await inTurn(names, (name) => desk.ask('attachments.saveFile', { data: Buffer.from('x'), name }))
      return {
        names: refs.map(({ name }) => name),
        forged: await codeOf(desk.ask('attachments.fileHostPath', { ...refs[0], name: '../up.txt' })),
      }
    },
    expected: {
      names: ['up.txt', 'a_b__.txt', 'file', '_nul.txt', 'é'.repeat(127), 'file'],
      forged: 'INVALID_ATTACHMENT_REF',
    },
    control: { why: 'The name is another.', given: { first: 'down.txt' }, mustFail: ['names'] },
  }),

  trial({
    id: 'attachments/file-by-path',
    claim:
      'The model gets the name, size and path of a read-only copy of an attached file, and not its bytes. A changed copy is noticed.',
    source,
    needs: ['file-attachments'],
    given: { data: Buffer.from('CONTENT').toString('base64') },
    async act(desk, { data }) {
      await ownStore(desk)
      const attachment = await desk.ask('attachments.admitEncodedFile', { data, name: 'notes.txt' })
      const told =
        historyText(
          await desk.send([
            { type: 'text', text: 'Read.' },
            { type: 'file', attachment },
          ]),
        ) ?? ''
      const path = /"(\/[^"]+notes\.txt)"/.exec(told)?.[1] ?? ''
      const copy = [
        readFileSync(path, 'utf8'),
        modeOf(path),
        String(Buffer.concat(await desk.ask('attachments.readFileStream', attachment))),
      ]
      replace(path, Buffer.from('CHANGED'))
      return {
        told: [/"notes\.txt" \((\d+) bytes/.exec(told)?.[1], told.includes('CONTENT')],
        copy,
        changed: await codeOf(desk.ask('attachments.readFileStream', attachment)),
        'bad-base64': await codeOf(desk.ask('attachments.admitEncodedFile', { data: 'not base64' })),
      }
    },
    expected: {
      told: ['7', false],
      copy: ['CONTENT', '400', 'CONTENT'],
      changed: 'ATTACHMENT_CORRUPT',
      'bad-base64': 'INVALID_FILE_BASE64',
    },
    control: { why: 'The file is empty.', given: { data: '' }, mustFail: ['told', 'copy'] },
  }),
]
