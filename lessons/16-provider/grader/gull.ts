// A Gull that answers as the grader says, and a DSH that reaches it through the learner's provider.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Grader, Run, WarmDriver } from 'dsh-kit'

/** An error status, or the lines of an answer. A function among them is awaited before the next line. */
export type Answer = number | (object | (() => Promise<unknown>))[]

export interface Gull {
  warm: WarmDriver
  /** One turn, in which Gull gives these answers. Also gives how many requests it got. */
  turn(...answers: Answer[]): Promise<Run & { asked: number }>
}

export const text = (piece: string): object => ({ type: 'text', text: piece })
export const done = (why: string, tokens = { in: 1, out: 1 }): object => ({ type: 'done', why, tokens })

export async function withGull(grader: Grader, work: (gull: Gull) => Promise<void>, models?: object[]): Promise<void> {
  let answers: Answer[] = []
  let asked = 0
  const server = createServer(async (request, response) => {
    if (request.url === '/models') return void response.end(JSON.stringify(models ?? []))
    // Past the last answer, one that is wrong for every step and that nothing retries.
    const answer = answers[asked++] ?? [text('one request too many'), done('end')]
    if (typeof answer === 'number') return void response.writeHead(answer).end()
    for (const line of answer) {
      if (typeof line === 'function') await line()
      else response.write(`${JSON.stringify(line)}\n`)
    }
    response.end()
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  try {
    const dsh = await grader.open({
      profile: 'bare',
      plugins: [{ use: grader.probe('observer'), config: { listsModels: models !== undefined } }],
      patches: [grader.file('cordis.patch.yml')],
      env: { GULL_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}` },
    })
    const warm = await dsh.warm()
    await work({
      warm,
      async turn(...given) {
        ;[answers, asked] = [given, 0]
        return { ...(await warm.run('Go.')), asked }
      },
    })
  } finally {
    server.close().closeAllConnections()
  }
}
