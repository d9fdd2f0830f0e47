import type { Dsh, Line } from 'dsh-kit'
import { type JsonObject, readJsonLines } from './json-lines.ts'

/** One of DSH's JSON-RPC servers on bare pipes, with no client library between. */
export class Wire {
  readonly process: ReturnType<Dsh['spawn']>

  constructor(dsh: Dsh, server: 'sdk' | 'acp' = 'sdk') {
    this.process = dsh.spawn(dsh.command(server), { stdin: true })
  }

  get frames(): JsonObject[] {
    return readJsonLines(this.process.stdout).objects
  }

  write(bytes: string | Uint8Array): void {
    this.process.raw.stdin.write(bytes)
  }

  call(id: string | number, method: string, params?: object): Promise<JsonObject> {
    this.write(request(id, method, params))
    return this.answerTo(id)
  }

  /** Waits for the first frame that meets the test. */
  first(what: string, test: (frame: JsonObject) => boolean): Promise<JsonObject> {
    return this.process.until(what, () => this.frames.find(test))
  }

  answerTo(id: string | number): Promise<JsonObject> {
    // An id of the wrong type is for a check to report, and should not hold up the scene.
    return this.first(`the answer to request ${id}`, (frame) => String(frame.id) === String(id))
  }
}

export function request(id: string | number | undefined, method: string, params?: object): string {
  return `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`
}

export function promptParams(sessionId: string, text: string): object {
  return { sessionId, contentBlocks: [{ type: 'text', text }] }
}

/** What `initialize` takes, for the stock adapter. */
export function helloParams(dsh: Dsh, line: Line): object {
  return { cwd: dsh.workspace.path, ...line.adapters[line.stockWire].selection }
}
