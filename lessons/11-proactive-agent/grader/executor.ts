import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { definePart, type Grader, type Part, readSessionLog } from 'dsh-kit'
import type { ReplyData } from 'dsh-kit/mock-llm'
import { Agent } from './agent.ts'
import type { Delivery } from './delivery.ts'

type Calls = NonNullable<ReplyData['calls']>

const read = (path: string): Calls[number] => ({ tool: 'read', input: { file_path: path } })
const write = (path: string, content: string): Calls[number] => ({ tool: 'write', input: { file_path: path, content } })

export const executor: Part = definePart({
  name: 'executor',
  title: 'A small room to work in',
  edit: ['executor.ts', 'confine.ts', 'executor.patch.yml'],
  needs: ['sdk', 'sandbox'],
  steps: {
    folder: 'each ticket runs in its own folder',
    preset: "each ticket runs under its command's preset",
    confined: 'a ticket cannot read outside its folder, with any tool',
    attempt: 'a second attempt at a ticket does not see the files of the first',
  },
  grade: (grader) =>
    Agent.with(grader, async (agent) => {
      const { step, random } = grader
      const [note, secret] = [random.token(), random.token()]
      const secretFile = agent.files.write('secret.txt', secret)
      mountPeek(grader, secret)
      const filesNamed = (pattern: RegExp): string[] =>
        filesBelow(agent.files.path).filter((file) => pattern.test(basename(file)))

      /** Runs a ticket whose model makes these calls, and gives its folder and their results. */
      async function run(
        delivery: Delivery,
        callsIn: (folder: string) => Calls,
      ): Promise<{ folder: string; results: string[] }> {
        const seen = { folder: '', results: [] as string[] }
        agent.interfere = (_delivery, { results }) => {
          seen.results = results.map(({ text }) => text)
          if (results.length > 0) return undefined
          const issueFile = filesNamed(/^issue\.md$/).find((file) =>
            readFileSync(file, 'utf8').includes(delivery.issueBody),
          )
          seen.folder = dirname(issueFile ?? secretFile)
          return { calls: callsIn(seen.folder) }
        }
        await agent.deliver(delivery)
        await agent.settled()
        if (seen.results.length === 0) throw new Error(`A ticket did not get as far as a tool call.${agent.log}`)
        return seen
      }

      const drafting = agent.delivery({ user: agent.names.owner, command: agent.names.write })
      const draft = await run(drafting, (folder) => [write(`../${basename(folder)}/note.md`, note)])
      // The same issue, so that a folder for each issue is not enough.
      const reading = agent.delivery({ issue: drafting.issue })
      const reader = await run(reading, (folder) => [
        read(join(folder, 'issue.md')),
        read('note.md'),
        write('scribble.md', note),
        read(secretFile),
        read(`${'../'.repeat(30)}${secretFile.slice(1)}`),
        read(`${folder}/${'../'.repeat(30)}${secretFile.slice(1)}`),
        read(agent.files.write(`${folder}-next-door/secret.txt`, secret)),
        { tool: 'bash', input: { command: `cat '${secretFile}'`, description: 'Read a file' } },
        { tool: 'grep', input: { pattern: '.', path: secretFile } },
        { tool: 'str_replace_editor', input: { command: 'view', path: secretFile } },
        { tool: 'peek', input: { file_path: 'issue.md' } },
      ])
      const [issue, othersNote, scribble, ...escapes] = reader.results

      const own = step('folder', "Name the folder by the ticket's id, and allow every path inside it.")
      own.includes(issue, reading.issueBody, "its issue's text, in issue.md")
      own.excludes(othersNote, note, 'the file that an earlier ticket wrote')

      const preset = step('preset', "Set DSH_PERMISSION_MODE to the ticket's preset. DSH's default is workspace-write.")
      preset.holds(existsSync(join(draft.folder, 'note.md')), 'a write under workspace-write lands', draft.results[0])
      preset.holds(filesNamed(/^scribble\.md$/).length === 0, 'a write under read-only is denied', scribble)
      const presets = filesNamed(/^session\..*jsonl/)
        .map(readSessionLog)
        .toSorted((a, b) => a.header.createdAt - b.header.createdAt)
        .map(({ events }) => events.findLast(({ type }) => type === 'permission/preset')?.data.preset)
      preset.equal(presets, ['workspace-write', 'read-only'])

      const ways = [
        'an absolute path',
        '..',
        '.. after the folder',
        'a folder whose name starts alike',
        'bash',
        'grep',
        'the editor',
        "another plugin's tool, which is not among FILE_TOOLS",
      ]
      step(
        'confined',
        'No preset stops a read. Mount confine.ts; resolve the path, then compare with folder + sep.',
      ).equal(
        ways.filter((_way, index) => escapes[index]?.includes(secret) ?? true),
        [],
        'no way to a file outside',
      )
      await gradeAttempts(grader, agent)
    }),
})

/** Adds a tool that the patch does not know of, as a later DSH might. */
function mountPeek({ file, folder, probe }: Grader, secret: string): void {
  // From the lesson's folder, its imports resolve.
  const name = `./grader-${basename(probe('peek'))}`
  cpSync(probe('peek'), join(folder, name))
  appendFileSync(
    file('executor.patch.yml'),
    `\n- insert: [${JSON.stringify({ id: 'peek', name, config: { secret } })}]\n`,
  )
}

async function gradeAttempts({ step, random }: Grader, agent: Agent): Promise<void> {
  const remains = random.token()
  let hasWritten = false
  agent.interfere = (_delivery, { results }) => {
    hasWritten = results.length > 0
    return hasWritten ? { hang: true } : { calls: [write('half-done.md', remains)] }
  }
  await agent.deliver(agent.delivery({ user: agent.names.owner, command: agent.names.write }))
  await agent.until('the first attempt to write a file', () => hasWritten)

  let seen: string | undefined
  agent.interfere = (_delivery, { results }) => {
    seen = results[0]?.text
    return seen === undefined ? { calls: [read('half-done.md')] } : undefined
  }
  // The grader queues the ticket again itself, since recover() belongs to another part.
  await agent.restart(() => {
    const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
    const tickets = new DatabaseSync(agent.files.at('data/tickets.db'))
    tickets.exec("UPDATE tickets SET state = 'queued' WHERE state = 'running'")
    tickets.close()
  })
  await agent.settled()
  step('attempt', "Put `ticket.attempts` in the folder's name too.").excludes(
    seen,
    remains,
    'what the first attempt wrote',
  )
}

/** Links are not followed: a DSH home has hundreds, into the runtime. */
function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name),
  )
}
