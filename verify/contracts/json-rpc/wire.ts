import type { Dsh } from '../../../kit/testing/dsh.ts'
import type { Child } from '../../../kit/process/child.ts'
import { type JsonObject, readJsonLines } from '../../support/automation/json-lines.ts'

/** DSH's JSON-RPC server on bare pipes, with no client library between. */
export class Wire {
  readonly process: Child

  constructor(dsh: Dsh) {
    this.process = dsh.spawn(dsh.command('sdk'), { stdin: true })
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
