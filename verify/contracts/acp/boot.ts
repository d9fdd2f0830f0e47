import type { AcpDriver, Dsh } from 'dsh-kit'
import type { ModelRequest, Reply } from 'dsh-kit/mock-llm'
import { rejectionOf } from '../../support/core/outcomes.ts'
import { insert, markersRow } from '../../support/core/rows.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { trialsOn } from '../../support/trials/trials.ts'

export const INVALID_PARAMS = -32602
export const PROVIDER = 'deepseek-official'

/** A client with a folder of its own, on a connection that it shares. */
export class Editor {
  readonly dsh: Dsh
  readonly acp: AcpDriver
  readonly cwd: string

  constructor(dsh: Dsh, acp: AcpDriver, name: string) {
    this.dsh = dsh
    this.acp = acp
    dsh.workspace.write(`${name}/notes.txt`, '')
    this.cwd = dsh.workspace.at(name)
  }

  /** Calls a method of the official client. */
  call(method: string, params: object): Promise<Data> {
    const { connection, process } = this.acp
    return process.during(`an answer to ${method}`, Reflect.get(connection, method).call(connection, params))
  }

  /** The code with which the call is refused, or `ok`. */
  async codeOf(method: string, params: object): Promise<number | string> {
    const error = await rejectionOf(this.call(method, params))
    return error ? (error.code ?? error.message) : 'ok'
  }

  async open(more: object = {}): Promise<string> {
    return (await this.call('newSession', { cwd: this.cwd, mcpServers: [], ...more })).sessionId
  }

  /** A turn with these replies, and then `Done.`. Gives its last request. */
  async turn(sessionId: string, replies: Reply[] = [], prompt: object[] = [text('Go.')]): Promise<ModelRequest> {
    const left = [...replies]
    this.dsh.model.script(() => left.shift() ?? 'Done.')
    await this.call('prompt', { sessionId, prompt })
    return this.dsh.model.requests.at(-1) as ModelRequest
  }

  updatesOf(session: string): Data[] {
    return this.acp.updates.filter(({ sessionId }) => sessionId === session).map(({ update }) => update)
  }
}

export function text(words: string): object {
  return { type: 'text', text: words }
}

export const editorTrial = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['attachment-local', 'token-meter'],
    adapterConfig: {
      models: [
        { id: 'seeing', name: 'Seeing', description: 'Sees.', inputModalities: ['text', 'image'], contextWindow: 9000 },
        { id: 'blind', name: 'Blind' },
      ],
    },
    patches: [
      insert(markersRow('look')),
      [{ id: 'acp', config: { provider: PROVIDER, model: 'seeing', sessionListPageSize: 2 } }],
    ],
  },
  async start({ dsh }) {
    const acp = await dsh.acp()
    return (name) => new Editor(dsh, acp, name)
  },
})
