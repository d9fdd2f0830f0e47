import { rmSync } from 'node:fs'
import { defineContract } from 'dsh-kit'
import { Client } from './client.ts'
import { sidebarOf } from './registry.ts'

export default defineContract({
  id: 'web/first-start',
  claim:
    'At its first start the web app makes a workspace of each folder that has stored sessions and still exists. The folder with the newest session comes first, as does the newest session in it.',
  source: 'packages/workspace/workspace/README.md',
  needs: ['web'],
  given: { folders: ['north', 'south', 'gone', 'west', 'south'] },
  async run({ dsh, line, given, check }) {
    dsh.model.script(() => 'Noted.')
    const warm = await dsh.warm({ profile: 'bare' })
    for (const [index, cwd] of given.folders.entries()) {
      dsh.workspace.write(`${cwd}/file`, '')
      await warm.run('Word one.', { sessionId: `session-${index}`, cwd })
    }
    await warm.close()
    rmSync(dsh.workspace.at('gone'), { recursive: true })
    const { items } = await sidebarOf(new Client(dsh, await dsh.web(), line, 'first-start'))
    check('workspaces').equal(
      items.map(({ title, sessionIds }) => [title, ...sessionIds].join(' ')),
      ['south session-4 session-1', 'west session-3', 'north session-0'],
    )
  },
  control: {
    why: 'The last session is elsewhere.',
    given: { folders: ['north', 'south', 'gone', 'west', 'north'] },
    mustFail: ['workspaces'],
  },
})
