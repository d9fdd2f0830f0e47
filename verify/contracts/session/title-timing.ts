import { until } from 'dsh-kit'
import { codeOf } from '../../support/core/outcomes.ts'
import { ofType } from '../../support/core/events.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { loading, returned } from '../model/probes.ts'
import { sideTrial as trial } from './boot.ts'

const source = 'packages/session/session-title/README.md'
const TITLER = 'session-title-llm'
const PATIENCE_MS = 10_000

export default [
  trial({
    id: 'session/title-each-task',
    claim: {
      '0.2':
        'A title provider for `all-prompts` is asked at the first step of each task, until the user renames the session.',
      '0.1': 'A title provider for `all-prompts` is asked for a later task only at its second step.',
    },
    hazard: { '0.2': undefined, '0.1': 'A task of one step keeps the old title.' },
    source,
    needs: ['model-titles'],
    given: { automatic: 'all-prompts' },
    async act(desk, { automatic }) {
      await desk.plugin(
        ['sessionTitle'],
        `let steps = 0
        ctx.on('session/event', (session, { type }) => void (type === 'step/start' && steps++))
        ctx.sessionTitle.register({ id: 'mine', automatic: '${automatic}', async generate({ session, messages, route }) {
          note(session.id, [messages.length, route.provider, steps])
          return { title: messages.at(-1).text + '!', messageSeqs: [messages.at(-1).seq], model: { provider: 'a', model: 'b' } }
        } })`,
      )
      const current = (): Promise<Data> => desk.ask('sessionTitle.get', desk.session)
      const titles = await inTurn(['One', 'Two'], async (task) => {
        const { events } = await desk.run(task, [{ tool: 'look' }, 'Done.'])
        await until('the title', async () => (await current())?.title === `${task}!`, PATIENCE_MS).catch(() => {})
        const { title, source: from, messageSeqs } = await current()
        return [title, from, `${messageSeqs}` === `${ofType(events, 'user/message')[0]?.seq}`]
      })
      await desk.ask('sessionTitle.rename', desk.session, 'Mine')
      await inTurn(['Three', 'Four'], (task) => desk.run(task))
      return { titles, asked: desk.noted() }
    },
    expected(line) {
      const from = { kind: 'provider', provider: 'mine', model: { provider: 'a', model: 'b' } }
      return {
        titles: [
          ['One!', from, true],
          ['Two!', from, true],
        ],
        asked: [
          [1, 'deepseek-official', 1],
          [2, 'deepseek-official', line.pick({ '0.2': 3, '0.1': 4 })],
        ],
      }
    },
    control: { why: 'It is for the first task.', given: { automatic: 'first-prompt' }, mustFail: ['titles', 'asked'] },
  }),

  trial({
    id: 'session/title-refresh',
    claim:
      "A refresh replaces the user's title, by the first words if nothing gives titles. A model that takes over `timeoutMs` leaves it as it was.",
    source,
    needs: ['model-titles'],
    given: { isSlow: true },
    async act(desk, { isSlow }) {
      await inTurn(['First words.', 'Later words.'], (task) => desk.run(task))
      await desk.ask('sessionTitle.rename', desk.session, 'Mine')
      const { title, source: from } = await desk.ask('sessionTitle.refresh', desk.session)
      const answer = Promise.withResolvers<string>()
      desk.dsh.model.script({ replies: ['Done.'], side: { title: isSlow ? () => answer.promise : 'Quick' } })
      await desk.mount(TITLER, { timeoutMs: isSlow ? 20 : PATIENCE_MS })
      const slow = await codeOf(desk.ask('sessionTitle.refresh', desk.session))
      answer.resolve('Late')
      return { refreshed: [title, from.kind], slow: [slow, (await desk.ask('sessionTitle.get', desk.session)).title] }
    },
    expected: { refreshed: ['First words.', 'fallback'], slow: ['SESSION_TITLE_TIMEOUT', 'First words.'] },
    control: { why: 'The model answers in time.', given: { isSlow: false }, mustFail: ['slow'] },
  }),

  trial({
    id: 'session/bad-title-config',
    claim:
      'No titles come from a config with a limit of 0 or a provider without a model, or from a plugin with no id, mode or function.',
    source,
    needs: ['model-titles'],
    given: { alone: { model: 'cheap' } as object },
    async act(desk, { alone }) {
      const refused = await returned(
        desk,
        ['sessionTitle'],
        `const sound = { id: 'mine', automatic: 'first-prompt', generate() {} }
        return Promise.all([{ id: '' }, { automatic: 'never' }, { generate: 1 }].map((flaw) =>
          code(() => ctx.sessionTitle.register({ ...sound, ...flaw })())))`,
      )
      const zeros = ['maxInputBytes', 'maxOutputTokens', 'timeoutMs'].map((key) => ({ [key]: 0 }))
      return { refused, loaded: await loading(desk, TITLER, [{}, ...zeros, alone, { provider: 'a', model: '' }]) }
    },
    expected: { refused: Array(3).fill('error'), loaded: [{}] },
    control: {
      why: 'The model has a provider.',
      given: { alone: { provider: 'a', model: 'b' } },
      mustFail: ['loaded'],
    },
  }),

  trial({
    id: 'session/title-request-logged',
    claim:
      'The model is asked for a title of five words or ten CJK characters. The request is logged, and the title names its model.',
    source,
    needs: ['model-titles'],
    given: { config: {} },
    async act(desk, { config }) {
      await desk.run('First words.')
      await desk.mount(TITLER, { provider: desk.route.provider, model: 'cheap', ...config })
      await desk.plugin(
        [],
        `ctx.on('session/event', ({ id }, { type, data }) => void (type === 'session/title-llm-request' && note(id, data)))`,
      )
      desk.dsh.model.script({ replies: ['Done.'], side: { title: ({ system }) => `${system.match(/\d+/g)}` } })
      const { title, source: from } = await desk.ask('sessionTitle.refresh', desk.session)
      return {
        targets: title,
        model: from.model.model,
        logged: desk
          .noted<Data>()
          .map(({ route, messages }) => [route.model, JSON.stringify(messages).includes('First')]),
      }
    },
    expected: { targets: '5,10', model: 'cheap', logged: [['cheap', true]] },
    control: { why: 'Fewer words are asked for.', given: { config: { targetWords: 3 } }, mustFail: ['targets'] },
  }),
]
