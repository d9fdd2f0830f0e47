import { rmSync, symlinkSync } from 'node:fs'
import { until } from 'dsh-kit'
import { call, Desk } from '../../support/trials/desk.ts'
import { catalogues, load, ranks, skill, skillTrial as trial } from './boot.ts'

const source = 'packages/skill/skill-filesystem/README.md'
const TIME_TO_NOTICE_MS = 20_000

export default [
  trial({
    id: 'skills/precedence',
    claim:
      "Of skills with one name the first wins: the project's `.dsh`, its `.agents`, a plugin's, a custom folder, the home, `~/.agents`, the bundled.",
    source,
    given: { inDsh: 1 },
    async act(desk, { inDsh }) {
      desk.write({ ...ranks('.dsh/skills', inDsh, 'dsh'), ...ranks('.agents/skills', 2, 'agents') })
      return { listed: catalogues(await desk.turn(), /^rank-/).flat() }
    },
    expected: {
      listed: ['dsh', 'agents', 'plugin', 'custom', 'home', 'user', 'bundled'].map(
        (from, index) => `rank-${index + 1}: ${from}`,
      ),
    },
    control: { why: '`.dsh` has no skill.', given: { inDsh: 0 }, mustFail: ['listed'] },
  }),

  trial({
    id: 'skills/project-root',
    claim:
      "A session's project skills are those beside the nearest `.git` above it, through links too, and no other project's.",
    source,
    given: { marker: 'inner/.git' },
    async act(desk, { marker }) {
      desk.write({
        [marker]: '',
        '.dsh/skills/a.md': skill('outer'),
        'inner/.dsh/skills/a.md': skill('inner'),
        'inner/src/.dsh/skills/a.md': skill('below'),
        'elsewhere/SKILL.md': skill('linked'),
      })
      symlinkSync(desk.at('elsewhere'), desk.at('inner/.dsh/skills/link'))
      const below = new Desk(desk.dsh, desk.warm, `${desk.name}/inner/src`, `${desk.sessionId}-below`)
      return { outer: catalogues(await desk.turn()), inner: catalogues(await below.turn()) }
    },
    expected: { outer: [['outer: About']], inner: [['inner: About', 'linked: About']] },
    control: { why: 'The inner folder is no project.', given: { marker: 'inner/other' }, mustFail: ['inner'] },
  }),

  trial({
    id: 'skills/front-matter',
    claim:
      'A skill with a bad name, no description, broken YAML or a doubtful invocation field is left out, and the others still load.',
    source,
    given: { closing: 'yes' },
    async act(desk, { closing }) {
      const closed = (name: string, value: string): string =>
        skill(name, 'About', `disable-model-invocation: ${value}\n`)
      const texts = [
        skill('Bad_Name'),
        skill('mute', '""'),
        skill('broken', '[unclosed'),
        skill('legacy', 'About', 'disableModelInvocation: true\n'),
        closed('doubtful', 'maybe'),
        closed('closed-by-word', closing),
        closed('closed-by-number', '1'),
        closed('open', '"Off"'),
        skill('crlf').replaceAll('\n', '\r\n'),
      ]
      desk.write({
        ...Object.fromEntries(texts.map((text, index) => [`.dsh/skills/${index}.md`, text])),
        '.dsh/skills/notes.txt': skill('not-markdown'),
        '.dsh/skills/too/deep/SKILL.md': skill('too-deep'),
      })
      return { listed: catalogues(await desk.turn()) }
    },
    expected: { listed: [['crlf: About', 'open: About']] },
    control: { why: 'One skill is opened.', given: { closing: 'no' }, mustFail: ['listed'] },
  }),

  // The last two make the watcher fire, so their ids sort after the others of this boot.
  trial({
    id: 'skills/watched',
    claim: 'When a skill is added, changed or removed on disk, an open session is sent the whole new list.',
    source,
    given: { description: 'New' },
    async act(desk, { description }) {
      desk.write({ '.dsh/skills/a/SKILL.md': skill('a') })
      await desk.turn()
      const changes = [
        () => desk.write({ '.dsh/skills/b.md': skill('b') }),
        () => desk.write({ '.dsh/skills/a/SKILL.md': skill('a', description) }),
        () => rmSync(desk.at('.dsh/skills/b.md')),
      ]
      const lists = []
      for (const change of changes) {
        change()
        const sent = until('a new list', async () => catalogues(await desk.turn())[0], TIME_TO_NOTICE_MS)
        lists.push(await sent.catch(() => 'none'))
      }
      return { lists }
    },
    expected: { lists: [['a: About', 'b: About'], ['a: New', 'b: About'], ['a: New']] },
    control: { why: 'The change is another.', given: { description: 'Old' }, mustFail: ['lists'] },
  }),

  trial({
    id: 'skills/written-by-model',
    claim: 'A skill that the model writes can be loaded by its very next call.',
    source,
    given: { file_path: '.dsh/skills/fresh.md' },
    async act(desk, { file_path }) {
      desk.write({ '.dsh/skills/a.md': skill('a') })
      return {
        outcomes: await desk.outcomes(
          load('fresh'),
          call('write', { file_path, content: skill('fresh') }),
          load('fresh'),
        ),
      }
    },
    expected: { outcomes: ['error', 'ok', 'ok'] },
    control: { why: 'It is written elsewhere.', given: { file_path: 'fresh.md' }, mustFail: ['outcomes'] },
  }),
]
