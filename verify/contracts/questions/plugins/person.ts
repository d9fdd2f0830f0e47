// Stands where the user does: answers questions, and sees what the web app would show.
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-goal'
import type {} from '@deepseek-ai/dsh-plan-mode'
import { UserQuestionError } from '@deepseek-ai/dsh-user-questions'
import { codeOf } from '../../../support/core/outcomes.ts'
import { note } from '../../../support/core/plugins/note.ts'
import { offerCommands, shown } from '../../../support/core/plugins/commands.ts'

export const inject = ['commands', 'goals', 'planMode', 'userQuestions']

type Request = Parameters<Context['userQuestions']['ask']>[0]

export function apply(ctx: Context): void {
  let leave: (() => unknown) | undefined

  offerCommands(ctx, {
    /** Takes a list with the answers to each request, or `dismiss`. With none, nobody is there. */
    async answer({ id }, json) {
      await leave?.()
      const replies = JSON.parse(json)
      leave =
        replies.length === 0
          ? undefined
          : attend(ctx, async ({ questions }) => {
              note(id, questions)
              const answers = replies.shift()
              if (answers === 'dismiss') throw new UserQuestionError('dismissed', 'ASK_CANCELLED')
              return { answers }
            })
    },
    ask(agent, json) {
      const { isAborted, ...fields } = JSON.parse(json)
      const questions = [{ id: 'a', question: 'Sail?', options: [{ label: 'Yes' }], ...fields }]
      return codeOf(() => ctx.userQuestions.ask({ agent, questions, signal: isAborted && AbortSignal.abort() }))
    },
    'plan-after-call': (agent, switches) =>
      agent.ctx.on('tools/result', () => {
        for (const word of switches.split(' ')) note(agent.id, ctx.planMode.set(agent, word === 'on'))
      }),
    'goal-state': (agent) => ctx.goals.get(agent),
    shown: (agent, key) => shown(ctx, agent, key),
  })
}

/** DSH 0.1 has one provider; later releases ask through an event. */
function attend(ctx: Context, ask: (request: Request) => Promise<{ answers: never[] }>): () => unknown {
  if (Reflect.has(ctx.userQuestions, 'registerProvider')) return ctx.userQuestions.registerProvider({ ask })
  return ctx.on('user-questions/request' as never, ask as never, { global: true })
}
