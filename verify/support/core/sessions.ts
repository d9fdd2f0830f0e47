import type { Dsh, Run, WarmDriver } from 'dsh-kit'
import type { ModelRequest, Reply, ScriptInput } from 'dsh-kit/mock-llm'
import { ofType } from './events.ts'
import { type Notes, notesOf } from './notes.ts'

/** These steps, and then an answer that ends the turn. */
export function thenDone(...steps: Reply[]): ScriptInput {
  return [...steps, 'Done.']
}

/** Plays each script in a session of its own, one after another in one process. The task is the script's name. */
export async function sessionEach<Name extends string>(
  dsh: Dsh,
  scripts: Record<Name, ScriptInput>,
  driver?: WarmDriver,
): Promise<Record<Name, Run> & { notes: Notes }> {
  const warm = driver ?? (await dsh.warm())
  const runs = {} as Record<Name, Run>
  for (const name of Object.keys(scripts) as Name[]) {
    dsh.model.script(scripts[name])
    runs[name] = await warm.run(name)
  }
  return { ...runs, notes: notesOf(dsh) }
}

/** The tool results as they arrived at the model, in order. */
export function toldModel({ requests }: Run): string[] {
  return requests.flatMap(({ results }) => results.map(({ text }) => text))
}

export function offered(request: ModelRequest | undefined): string[] | undefined {
  return request?.tools.map(({ name }) => name)
}

/** The text of a request's messages, without its system prompt. */
export function historyText(request: ModelRequest | undefined): string | undefined {
  return request?.messages.map(({ text }) => text).join('\n')
}

/** One field of the data of each event of this type. */
export function logged({ events }: Pick<Run, 'events'>, type: string, field: string): unknown[] {
  return ofType(events, type).map(({ data }) => data[field])
}

/** For each request, the words of its history that are marked as `@@word`. */
export function marks({ requests }: Run): string[] {
  return requests.map(
    (request) =>
      historyText(request)
        ?.match(/(?<=@@)\w+/g)
        ?.join(' ') ?? '',
  )
}
