import type { Run } from 'dsh-kit'
import { ofType, textOf } from '../../support/core/events.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { type Call, call, Desk } from '../../support/trials/desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const skill = (name: string, description = 'About', more = ''): string =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n@@${name}\n`

export const load = (name: string): Call => call('skill', { name })

/** The skills `rank-1` to `rank-<last>`, each described by where it is. */
export function ranks(folder: string, last: number, from: string): Record<string, string> {
  const names = Array.from({ length: last }, (_, index) => `rank-${index + 1}`)
  return Object.fromEntries(names.map((name) => [`${folder}/${name}.md`, skill(name, from)]))
}

/** The lists that a turn sent to the model, each as its `name: description` lines. */
export function catalogues({ events }: Run, wanted = /^(?!rank-)/): string[][] {
  return ofType(events, 'user/message')
    .filter(({ data }) => data.source.kind === 'skill-catalog')
    .map(({ data }) => [...textOf(data.content).matchAll(/^- `(.+?)`(: .*)/gm)])
    .map((lines) => lines.map(([, name, rest]) => `${name}${rest}`).filter((entry) => wanted.test(entry)))
}

export const skillTrial = trialsOn({
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.skills, 'commands', 'sandbox-policy', 'fs-sandbox', 'tool-fs'],
    patches: [insert(pluginRow('skills/library'))],
  }),
  async start({ dsh }) {
    const inHome = {
      ...ranks('custom', 4, 'custom'),
      ...ranks('skills', 5, 'home'),
      ...ranks('bundled', 7, 'bundled'),
      'skills/.system/SKILL.md': skill('rank-8'),
    }
    for (const [file, text] of Object.entries(inHome)) dsh.home.write(file, text)
    for (const [file, text] of Object.entries(ranks('.agents/skills', 6, 'user'))) dsh.userHome.write(file, text)
    const warm = await dsh.warm({
      patches: [[{ id: 'skill-filesystem', config: { customSkillDirs: [dsh.home.at('custom')] } }]],
      env: { DSH_BUNDLED_SKILL_DIR: dsh.home.at('bundled') },
    })
    return (name) => {
      const project = new Desk(dsh, warm, name)
      project.write({ '.git': '' })
      return project
    }
  },
})
