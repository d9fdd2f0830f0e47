import { defineLesson } from 'dsh-kit'
import { colleague, stop } from '../../08-agents/grader/continuable.ts'
import { delegate } from './grader/delegate.ts'

export default defineLesson({
  title: 'Several agents',
  parts: [delegate, colleague, stop],
  demo: { task: 'Plan the crossing.', script: 'model.yaml', patches: ['cordis.patch.yml'] },
})
