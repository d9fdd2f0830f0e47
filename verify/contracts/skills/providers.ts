import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { libraryTrial as trial } from '../model/boot.ts'
import { skill } from './boot.ts'

const source = 'packages/skill/skill/README.md'

export default [
  trial({
    id: 'skills/provider-is-checked',
    claim:
      "A provider's skill with a field of the wrong form is refused. A list that calls itself incomplete is used, and asked for again.",
    source,
    given: { complete: false },
    act: actInside(async ({ ctx, services, load, outcome }, { complete }: { complete: boolean }) => {
      const registry = await ctx.plugin(((await load('skill' as never)) as Data).default)
      const invocation = { modelInvocable: true, userInvocable: true }
      const sound = { name: 'a', description: 'A', invocation, source: 'own', rank: 1, provider: 'own', locator: 1 }
      const { skills } = services as Data
      async function askedTwice(listed: unknown): Promise<unknown[]> {
        let asked = 0
        const list = async (): Promise<unknown> => ++asked && listed
        const leave = skills.registerProvider(() => ({ name: 'own', list, get: async () => undefined }))
        let names: string[] = []
        await outcome(() => skills.list({}))
        await outcome(async () => (names = (await skills.list({})).map(({ name }: Data) => name)))
        await leave()
        return [names, asked]
      }
      try {
        const faults = [
          { name: 1 },
          { name: 'A b' },
          { description: '' },
          { description: 1 },
          { invocation: {} },
          { whenToUse: 1 },
          { source: 1 },
          { rank: '1' },
          { rank: Number.NaN },
          { provider: 'other' },
          { path: 1 },
        ]
        const lists = [
          null,
          'a',
          { candidates: [sound] },
          { candidates: 'a', complete: true },
          ...faults.map((fault) => [{ ...sound, ...fault }]),
        ]
        const admitted = []
        for (const listed of lists) if (String((await askedTwice(listed))[0]) !== '') admitted.push(listed)
        return {
          admitted,
          sound: await askedTwice([sound]),
          incomplete: await askedTwice({ candidates: [sound], complete }),
        }
      } finally {
        await registry.dispose()
      }
    }),
    expected: { admitted: [], sound: [['a'], 1], incomplete: [['a'], 2] },
    control: { why: 'The list is complete.', given: { complete: true }, mustFail: ['incomplete'] },
  }),

  trial({
    id: 'skills/fields-reach-plugins',
    claim:
      "A plugin gets a skill file's `whenToUse`, `metadata` and invocation fields with its body. Files with unsound front matter are left out.",
    source: 'packages/skill/skill-filesystem/README.md',
    given: {
      texts: [
        skill('a', 'About', 'whenToUse: At sea\nmetadata: { deck: 2 }\nuser-invocable: false\n'),
        '---\nname: b\ndescription: About\nwhenToUse: ""\nmetadata: [1]\n---',
        '---\nname: open\ndescription: About\n',
        '--\nname: late\ndescription: About\n---\n',
        '---\n- list\n---\n',
        skill('legacy', 'About', 'userInvocable: true\n'),
      ],
    },
    act: actInside<Data, { texts: string[] }>(async ({ ctx, services, load, files }, { texts, folder }) => {
      for (const [at, text] of texts.entries()) files.writeFileSync(`${folder}/${at}.md`, text)
      const registry = await ctx.plugin(((await load('skill' as never)) as Data).default)
      const config = { includeDefaultRoots: false, customSkillDirs: [folder], watch: false }
      const provider = await ctx.plugin((await load('skill-filesystem' as never)) as never, config as never)
      try {
        const { skills } = services as Data
        const listed: Data[] = await skills.list({})
        const loaded: Data[] = await Promise.all(listed.map(({ name }) => skills.get(name, {})))
        return {
          listed: listed.map(({ name, whenToUse, source: from, provider: by }) => [name, whenToUse, from, by]),
          loaded: loaded.map(({ whenToUse, metadata, invocation, content }) => [
            whenToUse,
            metadata,
            invocation,
            content,
          ]),
        }
      } finally {
        await provider.dispose()
        await registry.dispose()
      }
    }),
    expected: {
      listed: [
        ['a', 'At sea', 'custom', 'filesystem'],
        ['b', null, 'custom', 'filesystem'],
      ],
      loaded: [
        ['At sea', { deck: 2 }, { modelInvocable: true, userInvocable: false }, '@@a'],
        [null, null, { modelInvocable: true, userInvocable: true }, ''],
      ],
    },
    control: { why: 'The skill has no such fields.', given: { texts: [skill('a')] }, mustFail: ['listed', 'loaded'] },
  }),
]
