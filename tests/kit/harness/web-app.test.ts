import { openDsh } from 'dsh-kit'
import { afterAll, describe, expect, test } from 'vitest'
import { scratch } from '../../support/cli.ts'
import { browserHalf, pluginPackage } from '../../support/packages.ts'

const HOST = `import z from '@deepseek-ai/schemastery'
const motto = () => z.string().default('Ahoy')
export const inject = ['commands', 'settings', 'webServer', 'userQuestions']
export const Config = z.object({ motto: motto().volatile?.() ?? motto() })
export function apply(ctx, config) {
  const section = ctx.settings.register?.('flag', z.object({ motto: motto() }))
  const current = () => (section ? section.get().motto : config.motto.get())
  const command = (name, handler, input) => ctx.commands.register({ name, description: 'Does ' + name, handler, ...input })
  command('hail', ({ rawInput }) => ({ kind: 'success', text: current() + rawInput }), { input: { hint: '<name>' } })
  command('refuse', () => ({ kind: 'error', text: 'Not today.' }))
  command('boom', () => { throw new Error('snapped') })
  command('pick', async ({ agent, signal }) => {
    const questions = [{ id: 'a', question: 'Colour?', options: [{ label: 'Teal' }] }, { id: 'b', question: 'Why?' }]
    return { kind: 'success', text: JSON.stringify(await ctx.userQuestions.ask({ agent, signal, questions })) }
  })
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/flag', handler: (_request, reply) => reply.end(current()) }))
}`

const UNRULY = browserHalf(
  'dsh-flag',
  `const { createElement: h } = require('react')`,
  `return { inject: ['slots'], apply(ctx) {`,
  `  const seat = (options, component) => ctx.slots.inject(options.name, () => ctx.slots.register(options, component))`,
  `  seat({ name: 'conversation.composer.dock', id: 'sound' }, () => h('b', null, 'Flag is up'))`,
  `  seat({ name: 'conversation.composer.dock', id: 'crash' }, () => { throw new Error('in render') })`,
  `  seat({ name: 'plugins.bundle.config', key: 'dsh-flag' }, () => h('b', null, 'Flag form'))`,
  `  seat({ name: 'settings.plugin.item', key: 'flag' }, () => h('b', null, 'Flag form'))`,
  `  ctx.inject(['slots'], () => { throw new Error('in a callback') })`,
  `  ctx.effect(() => () => { throw new Error('in a disposer') })`,
  `  setTimeout(async () => { throw new Error('later') })`,
  `  console.warn('careful')`,
  `  ctx.logger.error('logged')`,
  `  fetch('http://localhost:' + location.port + '/x').catch(() => {})`,
  `} }`,
)

const folder = scratch({
  ...pluginPackage('dsh-flag', { 'index.js': HOST, 'client.js': UNRULY }),
  ...pluginPackage('dsh-throws', {
    'client.js': browserHalf('dsh-throws', `return { apply() {`, `throw new Error('in apply') } }`),
  }),
  ...pluginPackage('dsh-waits', {
    'client.js': browserHalf('dsh-waits', `return { inject: ['nothing'], apply() {} }`),
  }),
  ...pluginPackage('dsh-needs', { 'client.js': browserHalf('dsh-needs', `require('no-such-module')`) }),
  ...pluginPackage('dsh-renamed', { 'client.js': `\n${browserHalf('old-name', 'return { apply() {} }')}` }),
})
afterAll(() => folder[Symbol.dispose]())

describe.each(['0.2.1-rc.2', '0.1.0-rc.8'])('the web app of DSH %s', (version) => {
  test('is driven with no browser, and through its page', async () => {
    await using dsh = await openDsh({ dsh: version, plugins: [folder.at('dsh-flag')], model: ['Scripted hello.'] })
    const web = await dsh.web()
    expect(await web.commands()).toContainEqual({ name: 'hail', description: 'Does hail', hint: '<name>' })
    expect(await web.command('/hail Ada')).toMatchObject({ outcome: 'success', text: 'Ahoy Ada' })
    expect(await web.command('/refuse')).toMatchObject({ outcome: 'error', text: 'Not today.' })
    expect(await web.command('/boom')).toMatchObject({ outcome: 'threw', text: expect.stringContaining('snapped') })
    expect(await web.command('/nosuch')).toMatchObject({ outcome: 'unknown' })

    await web.setSettings('flag', { motto: 'Avast' })
    expect((await web.settings()).flag.value).toEqual({ motto: 'Avast' })
    await expect(web.setSettings('flag', { motto: 7 })).rejects.toThrow(/expected string/)
    await expect(web.setSettings('flog', {})).rejects.toThrow(/Did you mean "flag"/)
    expect(await (await web.fetch('/flag')).text()).toBe('Avast')
    expect((await web.fetch('/')).status).toBe(200)

    const [[provider, models]] = Object.entries((await web.models()).providers)
    await web.selectModel('session-chosen', { provider, model: models.at(-1) })

    await web.answer(({ question }) => (question === 'Colour?' ? 'Teal' : 'It is calm.'))
    expect(JSON.parse((await web.command('/pick')).text).answers).toEqual([
      { id: 'a', selected: ['Teal'] },
      { id: 'b', selected: [], custom: 'It is calm.' },
    ])
    await web.answer(() => undefined)
    expect(await web.command('/pick')).toMatchObject({ outcome: 'threw' })

    const tab = await web.page()
    await tab.send('Hello?')
    await tab.page.getByText('Scripted hello.').waitFor()
    await tab.page.getByText('Flag is up').waitFor()
    await tab.send('/hail Bo')
    await tab.page.getByText('Avast Bo').waitFor()
    await tab.openSettings('dsh-flag')
    await tab.page.getByText('Flag form').waitFor()
    await tab.reload('dsh-flag')

    const { failure, halves, problems, blocked } = await tab.state()
    expect({ failure, blocked }).toEqual({
      failure: undefined,
      blocked: [`${web.url.replace('127.0.0.1', 'localhost')}/x`],
    })
    expect(halves).toMatchObject([{ package: 'dsh-flag', state: 'active' }])
    expect(halves[0].slots.map(({ declared, drawn }) => declared && drawn)).toEqual([
      true,
      version.startsWith('0.2'),
      version.startsWith('0.1'),
    ])
    const at = (line) => folder.at(`dsh-flag/client.js:${line}`)
    expect(problems.map(({ kind, level, message, place }) => [place, kind, level, message]).sort()).toEqual([
      [at(10), 'thrown', 'error', 'Error: in a disposer'],
      [at(11), 'uncaught', 'error', 'Error: later'],
      [at(12), 'logged', 'warning', 'careful'],
      [at(13), 'logged', 'error', 'logged'],
      [at(6), 'slot', 'error', 'Error: in render'],
      [at(9), 'thrown', 'error', 'Error: in a callback'],
    ])
  })

  test('names the real error of each half that takes the page down', async () => {
    // DSH 0.1 stops at the first half that cannot be imported, so those get a boot of their own.
    const seen = []
    for (const names of version.startsWith('0.2')
      ? [['throws', 'waits', 'needs', 'renamed']]
      : [['throws'], ['needs', 'renamed']]) {
      await using dsh = await openDsh({ dsh: version, plugins: names.map((name) => folder.at(`dsh-${name}`)) })
      seen.push(await (await (await dsh.web()).page()).state())
    }
    for (const { failure } of seen) expect(failure).toContain('Failed to load plugins')
    const problems = seen.flatMap((state) => state.problems)
    const halves = seen.flatMap((state) => state.halves)
    expect(problems).toContainEqual(
      expect.objectContaining({ message: 'Error: in apply', place: folder.at('dsh-throws/client.js:3') }),
    )
    expect(problems).toContainEqual(
      expect.objectContaining({ kind: 'load', place: folder.at('dsh-needs/client.js:2') }),
    )
    expect(halves.find((half) => half.package === 'dsh-renamed')).toMatchObject({
      state: 'unregistered',
      registeredAs: { id: 'old-name', place: folder.at('dsh-renamed/client.js:2') },
    })
    if (version.startsWith('0.2'))
      expect(halves).toContainEqual(expect.objectContaining({ state: 'pending', waitsFor: ['nothing'] }))
  })
})
