import { symlinkSync } from 'node:fs'
import { notesOf } from '../../support/core/notes.ts'
import { call } from '../../support/trials/desk.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { adapterTrial } from '../model/boot.ts'
import { catalogues, load, skill, skillTrial } from './boot.ts'

const source = 'packages/skill/skill-filesystem/README.md'
const PROVIDER = 'dsh-skill-filesystem'

export default [
  adapterTrial({
    id: 'skills/roots-configured',
    claim:
      "Each folder of skills can be set, and a skill tells where it is from. `includeDefaultRoots: false` leaves out the project's and the user's.",
    source,
    given: { includeDefaultRoots: false },
    async act(desk, { includeDefaultRoots }) {
      const folders = ['.dsh/skills', '.agents/skills', 'custom', 'home/skills', 'agents/skills', 'bundled']
      desk.write({ '.git': '' })
      for (const [index, folder] of folders.entries()) desk.write({ [`${folder}/a.md`]: skill(`s${index}`) })
      const roots = {
        dshHome: desk.at('home'),
        agentsHome: desk.at('agents'),
        customSkillDirs: [desk.at('custom')],
        bundledSkillDir: desk.at('bundled'),
      }
      async function listed(config: object): Promise<string[]> {
        await desk.mount(PROVIDER, { ...roots, watch: false, ...config })
        const found = (await desk.ask('skills.list', { cwd: desk.path })) as Data[]
        return found.map((each) => `${each.name} ${each.source} ${each.provider}`)
      }
      await desk.mount('dsh-skill')
      return { all: await listed({}), own: await listed({ includeDefaultRoots, providerName: 'mine' }) }
    },
    expected: {
      all: ['project-dsh', 'project-agents', 'custom', 'user-dsh', 'user-agents', 'bundled'].map(
        (from, index) => `s${index} ${from} filesystem`,
      ),
      own: ['s2 custom mine', 's5 bundled mine'],
    },
    control: { why: 'The default folders stay.', given: { includeDefaultRoots: true }, mustFail: ['own'] },
  }),

  adapterTrial({
    id: 'skills/watch-settings',
    claim:
      'By default the skills of 128 projects are watched, through links, and read once still for 200 ms. A limit of 0 or a fraction is refused.',
    source,
    given: { config: {}, low: 0 },
    async act(desk, { config, low }) {
      const body = `note('defaults', Config(${JSON.stringify(config)}))`
      await desk.plugin([], body, `import { Config } from '@deepseek-ai/${PROVIDER}'`)
      await desk.mount('dsh-skill')
      const each = (value: number): object[] =>
        ['watchStabilityThresholdMs', 'watchPollIntervalMs', 'watchMaxProjects'].map((key) => ({ [key]: value }))
      return {
        defaults: notesOf(desk.dsh)('defaults').at(-1),
        sound: await desk.accepts(PROVIDER, each(1)),
        unsound: await desk.accepts(PROVIDER, [...each(low), ...each(1.5), { providerName: '' }]),
      }
    },
    expected: {
      defaults: {
        providerName: 'filesystem',
        includeDefaultRoots: true,
        customSkillDirs: [],
        watch: true,
        watchUsePolling: false,
        watchStabilityThresholdMs: 200,
        watchPollIntervalMs: 100,
        watchMaxProjects: 128,
        watchFollowSymlinks: true,
      },
      sound: Array(3).fill(true),
      unsound: Array(7).fill(false),
    },
    control: {
      why: 'Watching is off, and the limits are 1.',
      given: { config: { watch: false }, low: 1 },
      mustFail: ['defaults', 'unsound'],
    },
  }),

  skillTrial({
    id: 'skills/unreadable-left-out',
    claim: 'A skill file that is binary, a folder or a broken link is left out. A link to a sound file loads.',
    source,
    given: { target: 'gone.md' },
    async act(desk, { target }) {
      desk.write({
        '.dsh/skills/binary.md': Buffer.concat([Buffer.from(skill('binary')), Buffer.from([0, 255, 254])]),
        '.dsh/skills/folder/SKILL.md/a.md': skill('folder'),
        '.dsh/skills/plain.md': skill('plain'),
        'linked.md': skill('linked'),
        'other.md': skill('other'),
      })
      symlinkSync(desk.at('linked.md'), desk.at('.dsh/skills/linked.md'))
      symlinkSync(desk.at(target), desk.at('.dsh/skills/broken.md'))
      return { listed: catalogues(await desk.turn()) }
    },
    expected: { listed: [['linked: About', 'plain: About']] },
    control: { why: 'The link is mended.', given: { target: 'other.md' }, mustFail: ['listed'] },
  }),

  // This makes the watcher fire, so its id sorts last in its boot.
  skillTrial({
    id: 'skills/written-in-folder',
    claim: 'A SKILL.md that the model writes in a new folder, or renames with `edit`, can be loaded by its next call.',
    source,
    given: { file_path: '.dsh/skills/fresh/SKILL.md' },
    async act(desk, { file_path }) {
      desk.write({ '.dsh/skills/a.md': skill('a') })
      const write = call('write', { file_path, content: skill('fresh') })
      const rename = call('edit', { file_path, old_string: 'name: fresh', new_string: 'name: newer' })
      return { outcomes: await desk.outcomes(load('fresh'), write, load('fresh'), rename, load('newer')) }
    },
    expected: { outcomes: ['error', 'ok', 'ok', 'ok', 'ok'] },
    control: { why: 'It has another name.', given: { file_path: '.dsh/skills/fresh/a.md' }, mustFail: ['outcomes'] },
  }),
]
