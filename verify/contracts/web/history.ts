import { existsSync } from 'node:fs'
import { callTool, until } from 'dsh-kit'
import { ofType } from '../../support/core/events.ts'
import { appTrial as trial } from './boot.ts'
import { codeOf, spelt, wordsIn, wordsSent } from './client.ts'

const source = 'packages/api/session-controller/README.md'

export default [
  trial({
    id: 'web/new-session',
    claim: {
      '0.2':
        "Creating a session makes its folder. A blank session's id gives that session, a started one's gives a new one, and with another folder it is refused.",
      '0.1':
        "Creating a session makes its folder. A session's id gives that session, started or not, and with another folder it is refused.",
    },
    source,
    given: { elsewhere: '/other' },
    async act(client, { elsewhere }) {
      const cwd = `${client.folder}/new/deep`
      const isSame = async (): Promise<boolean> => (await client.open({ cwd })).sessionId === client.sessionId
      const same = [await isSame(), await isSame()]
      await client.say('Word one.')
      return {
        folder: existsSync(cwd),
        same: [...same, await isSame()],
        refused: [
          await codeOf(client.open({ cwd: cwd + elsewhere })),
          await codeOf(client.neighbour('a').open({ workspaceId: 'unknown' })),
          await codeOf(client.neighbour('b').open({ workspaceId: 'unknown', cwd })),
        ],
      }
    },
    expected: (line) => ({
      folder: true,
      same: [true, true, line.pick({ '0.2': false, '0.1': true })],
      refused: ['session/conflict', 'workspace/not-found', 'gateway/bad-request'].map((code) => spelt(line, code)),
    }),
    control: { why: 'The folder is the same.', given: { elsewhere: '' }, mustFail: ['refused'] },
  }),

  trial({
    id: 'web/session-list',
    claim:
      'Sessions are listed by their last prompt, newest first, each with its folder and whether it is blank. Renaming one does not move it.',
    source,
    given: { spokenTo: 'b' },
    async act(client, { spokenTo }) {
      for (const name of ['a', 'b', 'c']) {
        await client.neighbour(name).open({ cwd: client.folder })
        const opened = Date.now()
        await until('the clock to move', () => Date.now() > opened)
      }
      await client.neighbour(spokenTo).say('Word one.')
      await client.neighbour('a').session('rename', { title: 'Tides' })
      const own = (await client.list()).filter(({ cwd }) => cwd === client.folder)
      return { listed: own.map(({ sessionId, blank }) => [sessionId.at(-1), blank]) }
    },
    expected: {
      listed: [
        ['b', false],
        ['c', true],
        ['a', true],
      ],
    },
    control: { why: 'Another is spoken to.', given: { spokenTo: 'c' }, mustFail: ['listed'] },
  }),

  trial({
    id: 'web/rename',
    claim: "A session takes the user's title, trimmed, and keeps it through its next turn. A blank title is refused.",
    source,
    given: { second: ' ' },
    async act(client, { second }) {
      await client.open()
      const { title } = await client.session<{ title: string }>('rename', { title: '  Tide tables ' })
      const blank = await codeOf(client.session('rename', { title: second }))
      await client.say('Word one.')
      return { blank, titles: [title, (await client.projections()).values.title] }
    },
    expected: (line) => ({
      blank: spelt(line, 'session/title-invalid', 'title-invalid'),
      titles: ['Tide tables', 'Tide tables'],
    }),
    control: { why: 'The second title is sound.', given: { second: 'Other' }, mustFail: ['blank', 'titles'] },
  }),

  trial({
    id: 'web/fork-point',
    claim:
      'A fork at the end of an earlier turn has the history up to there, and names its source and its folder. A session with no finished turn cannot be forked.',
    source,
    given: { turn: 0 },
    async act(client, { turn }) {
      await client.open()
      const refused = [await codeOf(client.fork()), await codeOf(client.neighbour('unknown').fork())]
      const events = await client.say('Word one.', 'Word two.')
      const fork = await client.fork({ atSeq: ofType(events, 'turn/end')[turn]?.seq })
      await fork.say('Word three.')
      const { parentSessionId, cwd } = (await fork.summary()) ?? {}
      return { refused, sent: wordsSent(client).at(-1), names: [parentSessionId, cwd === client.folder] }
    },
    expected: (line) => ({
      refused: [spelt(line, 'session/fork-unavailable', 'fork-unavailable'), spelt(line, 'session/not-found')],
      sent: 'one three',
      names: ['session-web-fork-point', true],
    }),
    control: { why: 'The fork is at the last turn.', given: { turn: 1 }, mustFail: ['sent'] },
  }),

  trial({
    id: 'web/history-pages',
    claim:
      'History comes newest first, 50 messages to a page unless asked otherwise, and the pages join up with no event lost or repeated.',
    source,
    given: { overlap: 0 },
    async act(client, { overlap }) {
      await client.open({ cwd: client.folder, agentPreset: 'minimal' })
      const held = Promise.withResolvers<string>()
      client.script(() => held.promise)
      await client.prompt('Word one.')
      await until('the first request', () => client.requests.length)
      for (let count = 0; count < 50; count++) await client.prompt('More.', { mode: 'steer' })
      held.resolve('Noted.')
      const all = await client.idle()
      const pages = [await client.page({})]
      for (const maxMessages of [1, 100])
        pages.push(await client.page({ maxMessages, beforeSeq: Number(pages.at(-1)?.events[0]?.seq) + overlap }))
      const joined = pages.toReversed().flatMap(({ events }) => events.map(({ seq }) => seq))
      return {
        messages: pages
          .slice(0, 2)
          .map(({ events }) => events.filter(({ type }) => /^(user|assistant)\/message$/.test(type)).length),
        more: pages.map(({ hasMore }) => hasMore),
        oldest: pages.map(({ events }) => wordsIn(events)),
        whole: joined.length === all.length && joined.every((seq, index) => seq === index),
        none: await codeOf(client.page({ maxMessages: 0 })),
      }
    },
    expected: (line) => ({
      messages: [50, 1],
      more: [true, true, false],
      oldest: [[], [], ['one']],
      whole: true,
      none: spelt(line, 'gateway/bad-request'),
    }),
    control: { why: 'Each page is asked for one event too late.', given: { overlap: 1 }, mustFail: ['whole'] },
  }),

  trial({
    id: 'web/turn-outline',
    claim:
      "The outline has each turn's first prompt in at most 50 characters and its last answer in at most 120, on one line.",
    source: 'packages/session/session-turn-outline/README.md',
    needs: ['web', 'turn-outline'],
    given: { extra: 1 },
    async act(client, { extra }) {
      await client.open()
      const looking = callTool('read', { file_path: 'none' }, { text: 'Looking.' })
      client.script('a'.repeat(119), 'b'.repeat(119 + extra), looking, 'Found\n it.')
      const events = await client.say('p'.repeat(49), 'q'.repeat(49 + extra), ' Two\n\nlines ')
      const outline = (await client.projections()).values.turnOutline as Record<string, unknown>[]
      return {
        turns: outline.map(({ turn, prompt, response }) => [turn, prompt, response]),
        starts: outline.map(({ seq }) => events[Number(seq)]?.type),
      }
    },
    expected: {
      turns: [
        [1, 'p'.repeat(49), 'a'.repeat(119)],
        [2, `${'q'.repeat(49)}…`, `${'b'.repeat(119)}…`],
        [3, 'Two lines', 'Found it.'],
      ],
      starts: Array(3).fill('turn/start'),
    },
    control: { why: 'Nothing is too long.', given: { extra: 0 }, mustFail: ['turns'] },
  }),

  trial({
    id: 'web/skill-list',
    claim:
      "The page is offered the skills of the session's project that a user may call, and told which the model may.",
    source,
    given: { hidden: 'user-invocable: false' },
    async act(client, { hidden }) {
      const skills = { 'kit-both': '', 'kit-manual': 'disable-model-invocation: true', 'kit-hidden': hidden }
      client.write({ '.git/HEAD': '' })
      for (const [name, flag] of Object.entries(skills))
        client.write({
          [`.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: About.\n${flag}\n---\nDo.`,
        })
      await client.open()
      const request = { sessionId: client.sessionId }
      type Listed = { skills: { name: string; description: string; modelInvocable: boolean }[] }
      const listed = await client.ask<Listed>(['skills/list', { request }], ['skill.list', request])
      const own = listed.skills.filter(({ name }) => name.startsWith('kit-'))
      return { skills: own.map(({ name, description, modelInvocable }) => `${name} ${description} ${modelInvocable}`) }
    },
    expected: { skills: ['kit-both About. true', 'kit-manual About. false'] },
    control: { why: 'No skill is hidden.', given: { hidden: '' }, mustFail: ['skills'] },
  }),

  trial({
    id: 'web/subagent-sessions',
    claim:
      "A subagent's session is listed under its parent, and cannot be prompted, renamed or taken over as an ordinary one.",
    source,
    given: { aimsAtChild: true },
    async act(client, { aimsAtChild }) {
      await client.open()
      client.script(callTool('subagent', { description: 'Help', prompt: 'Child task' }))
      await client.say('Word one.')
      const summary = await until('the child', async () =>
        (await client.list()).find(({ parentSessionId }) => parentSessionId === client.sessionId),
      )
      const target = aimsAtChild ? client.on(summary.sessionId) : client
      const answers = [
        await codeOf(target.prompt('Word two.')),
        await codeOf(target.session('rename', { title: 'Mine' })),
        await codeOf(target.open({ cwd: client.folder })),
      ]
      // The child's report starts a turn, which must not take another trial's replies.
      await until('the report', () =>
        client.requests.some(({ messages }) => /Background subagent/.test(JSON.stringify(messages))),
      )
      await client.idle()
      return { origin: summary.origin, answers }
    },
    expected: (line) => ({
      origin: 'subagent',
      answers: Array(3).fill(spelt(line, 'session/agent-busy', 'agent-busy')),
    }),
    control: { why: 'The calls go to the parent.', given: { aimsAtChild: false }, mustFail: ['answers'] },
  }),
]
