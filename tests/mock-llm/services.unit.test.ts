// Models, token counts, files and images, through the vendors' own clients.
import { hash } from 'node:crypto'
import Anthropic from '@anthropic-ai/sdk'
import { startMock } from 'dsh-kit/mock-llm'
import OpenAI from 'openai'
import { expect, test } from 'vitest'
import { bodyOf, post } from './clients.ts'

const BYTES = Buffer.from('\x89PNG\r\n--not a boundary\r\n', 'latin1')
const PNG = { mediaType: 'image/png', bytes: BYTES.length, sha256: hash('sha256', BYTES) }
const png = () => new File([BYTES], 'tide.png', { type: 'image/png' })

function clientsOf({ url }, apiKey = 'k') {
  const settings = { apiKey, maxRetries: 0 }
  return [new Anthropic({ ...settings, baseURL: url }), new OpenAI({ ...settings, baseURL: `${url}/a/v1` })]
}

test('both clients list the models and find any by name, with the right key only', async () => {
  await using mock = await startMock({ apiKey: 'k' })
  for (const [index, { models }] of clientsOf(mock).entries()) {
    const kind = index === 0 ? { type: 'model' } : { object: 'model' }
    expect(await Array.fromAsync(models.list())).toContainEqual(
      expect.objectContaining({ id: 'deepseek-flash', ...kind }),
    )
    expect(await models.retrieve('team/other')).toMatchObject({ id: 'team/other', ...kind })
  }
  for (const { models } of clientsOf(mock, 'wrong')) await expect(models.list()).rejects.toMatchObject({ status: 401 })
  expect((await post(`${mock.url}/models`, {})).headers.get('allow')).toBe('GET')
  expect(mock.requests).toEqual([])
})

test('count_tokens is as strict as a turn, needs no max_tokens and uses no step', async () => {
  await using mock = await startMock({ script: ['one'] })
  const [{ messages }] = clientsOf(mock)
  const count = async (text) =>
    (await messages.countTokens(bodyOf('messages', text, { max_tokens: undefined }))).input_tokens
  expect((await count('x'.repeat(401))) - (await count('x'))).toBe(100)
  await expect(count('')).rejects.toMatchObject({ status: 400, type: 'invalid_request_error' })
  expect([mock.requests.length, mock.unusedSteps().length, mock.problems.length]).toEqual([0, 1, 1])
})

test('both clients upload, list, read and delete a file', async () => {
  await using mock = await startMock()
  for (const [index, { files }] of clientsOf(mock).entries()) {
    const file = await (index === 0 ? files.upload({ file: png() }) : files.create({ file: png(), purpose: 'vision' }))
    const size =
      index === 0 ? { size_bytes: PNG.bytes, mime_type: 'image/png' } : { bytes: PNG.bytes, purpose: 'vision' }
    expect(file).toMatchObject({ filename: 'tide.png', ...size })
    expect(await Array.fromAsync(files.list())).toEqual([file])
    const read = () => (index === 0 ? files.retrieveMetadata(file.id) : files.retrieve(file.id))
    expect(await read()).toEqual(file)
    await files.delete(file.id)
    await expect(read()).rejects.toMatchObject({ status: 404 })
  }
  expect((await post(`${mock.url}/v1/files`, { file: 'text' })).status).toBe(400)
})

test('an image is in the journal and a rule matches it, however it was sent', async () => {
  const rules = ['tide.png', '/^image.png$/', true, false].map((image) => ({ when: { image }, replies: [`${image}`] }))
  await using mock = await startMock({ script: { rules } })
  const [anthropic, openai] = clientsOf(mock)
  const { id } = await anthropic.files.upload({ file: png() })
  const look = { type: 'text', text: 'Look' }
  const data = BYTES.toString('base64')
  const url = 'https://pictures.test/a.jpg'
  const cases = [
    ['messages', { type: 'image', source: { type: 'file', file_id: id } }, 0, { ...PNG, name: 'tide.png', fileId: id }],
    ['messages', { type: 'image', source: { type: 'base64', media_type: 'image/png', data } }, 1, PNG],
    ['messages', { type: 'image', source: { type: 'url', url } }, 2, { url }],
    ['messages', undefined, 3],
    ['chat', { type: 'file', file: { file_id: id } }, 0, { ...PNG, name: 'tide.png', fileId: id }],
    ['chat', { type: 'image_url', image_url: { url: `data:image/png;base64,${data}` } }, 1, PNG],
    ['chat', { type: 'image_url', image_url: { url: `${url}?signature=1` } }, 2, { url }],
  ]
  for (const [wire, block, rule, image] of cases) {
    mock.script({ rules })
    const body = { ...bodyOf(wire, []), messages: [{ role: 'user', content: block ? [block, look] : [look] }] }
    await (wire === 'chat' ? openai.chat.completions : anthropic.messages).create(body)
    const { step, messages } = mock.requests.at(-1)
    expect([step, messages]).toEqual([
      `rules[${rule}].replies[0]`,
      [{ role: 'user', text: 'Look', images: image && [image] }],
    ])
  }
})
