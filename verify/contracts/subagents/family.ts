import { type Run, until } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { historyText } from '../../support/core/sessions.ts'
import { type Call, call, type Desk } from '../../support/trials/desk.ts'

const SETTLED = /Background subagent \S+ (finished|failed|ran out of room|was stopped)/g

export const delegate = (prompt: string, more: object = {}): Call =>
  call('subagent', { description: `${prompt} job`, prompt: `Child: ${prompt}`, ...more })

/** The id of the first child that the parent has started. */
export const childIn = (request?: ModelRequest): string =>
  /started subagent (\S+)/.exec(historyText(request) ?? '')?.[1] ?? ''

/** Scripts a desk's model and its children's apart. A child is known by its task, which starts with `Child: `. */
export class Family {
  readonly parent: ModelRequest[] = []
  readonly children: ModelRequest[] = []
  readonly #desk: Desk
  readonly #replies: Reply[] = []

  constructor(desk: Desk, child: (task: string, step: number) => Reply | Promise<Reply>) {
    this.#desk = desk
    desk.dsh.model.script(async (request) => {
      const { messages } = request
      const tasks = messages.flatMap(({ role, text }) => (role === 'user' && /^Child: (\w+)/m.exec(text)?.[1]) || [])
      const [task] = tasks
      this[task ? 'children' : 'parent'].push(request)
      const step = messages.filter(({ role }) => role === 'assistant').length
      const reply = task ? await child(task, step) : (this.#replies.shift() ?? 'Done.')
      return typeof reply === 'function' ? reply(request) : reply
    })
  }

  /** A task in which the parent gives these replies. */
  play(...replies: Reply[]): Promise<Run> {
    const { warm, sessionId, name } = this.#desk
    this.#replies.push(...replies)
    return warm.run('Go.', { sessionId, cwd: name })
  }

  /** How the parent was told that its children ended, once it has heard of so many and is idle again. */
  async notices(count: number): Promise<string[]> {
    const heard = (): string[] =>
      (this.parent.at(-1)?.messages ?? []).flatMap(({ text }) => [...text.matchAll(SETTLED)].map(([, how = '']) => how))
    await until('the children to end', () => heard().length >= count)
    // A line that is no command runs nothing, and returns once the agent is idle.
    await this.#desk.command('/idle')
    return heard()
  }

  /** The results that the children's calls had. */
  get toldChildren(): string[] {
    return this.children.flatMap(({ results }) => results.map(({ text }) => text))
  }
}
