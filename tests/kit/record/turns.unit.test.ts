import { expect, test } from 'vitest'
import { turnsOf } from '../../../kit/harness/session/turns.ts'

const text = { type: 'text', text: 'Look' }
const image = { type: 'image', attachment: { attachmentId: 'sha256:1', mediaType: 'image/png' } }

test.for([
  ['0.2', { toolCallId: 'c', content: [text, image, image] }],
  ['0.1', { content: [{ type: 'tool-result', toolCallId: 'c', content: [text, image, image] }] }],
])('the images in a log of %s are named as left out', ([, message]) => {
  const events = [
    { type: 'turn/start', data: {} },
    { type: 'user/message', data: { content: [text, image], source: { kind: 'user' } } },
    { type: 'tool/result', data: { message } },
    { type: 'turn/start', data: {} },
    { type: 'user/message', data: { content: [text], source: { kind: 'user' } } },
  ]
  const gaps = []
  expect(turnsOf(events, gaps)).toHaveLength(2)
  expect(gaps).toEqual([
    expect.stringMatching(/^Turn 1: 1 image\(s\) in user messages are not recorded/),
    expect.stringMatching(/^Turn 1: 2 image\(s\) in tool results are not recorded/),
  ])
})
